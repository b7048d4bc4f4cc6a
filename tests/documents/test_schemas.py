"""The tables that write the documents also describe them, in every version."""

import json

import jsonschema
import pytest

from fakeslurm.commands.sacctmgr.documents import DOCUMENTS
from fakeslurm.documents import (
    accounted_jobs,
    job_states,
    jobs,
    nodes,
    partitions,
    reservations,
    sinfo,
    steps,
)
from fakeslurm.documents.shapes import Schemas
from fakeslurm.documents.versions import apis_of
from fakeslurm.releases import RELEASES
from tests.faults.rig import Rig

COMMANDS = {
    "squeue -t all": jobs.JOBS,
    "squeue --only-job-state": job_states.JOB_STATES,
    "squeue --steps": steps.STEPS,
    "sacct": accounted_jobs.ACCOUNTED_JOBS,
    "sinfo": sinfo.SINFO,
    "scontrol show nodes": nodes.NODES,
    "scontrol show partitions": partitions.PARTITIONS,
    "scontrol show reservations": reservations.RESERVATIONS,
    "scontrol show licenses": reservations.LICENSES,
    **{f"sacctmgr -s list {name}": document for name, document in DOCUMENTS.items() if name != "wckeys"},
}


def strict(schema):
    """In JSON Schema's own words, and with no keys allowed but those listed."""
    if not isinstance(schema, dict):
        return [*map(strict, schema)] if isinstance(schema, list) else schema
    schema = {key: strict(value) for key, value in schema.items()}
    if schema.get("type") == "object" and schema.get("properties"):
        schema.setdefault("additionalProperties", False)
    return {"anyOf": [schema, {"type": "null"}]} if schema.pop("nullable", False) else schema


@pytest.mark.parametrize(
    "api",
    [api for release in RELEASES.values() for api in apis_of(release).values()],
    ids=lambda api: f"{api.release.name}-{api.name}",
)
def test_each_document_fits_its_schema(api):
    rig = Rig(version=api.release.name, cluster={"licenses": "matlab:2"})
    rig.submit("-J", "long", "-L", "matlab")
    rig.submit("-J", "minute")
    rig.submit("--hold", "--array=1-2")
    rig.output(
        "scontrol", "create", "reservation", "start=now+1day", "duration=5", "users=root", "nodes=node4"
    )
    rig.advance(61)
    for command, document in COMMANDS.items():
        schemas = Schemas(api)
        schema = {"allOf": [document.schema(schemas)], "components": {"schemas": schemas.components}}
        written = json.loads(rig.output(*command.split(), f"--json={api.name}"))
        assert next(iter(written.values())), command
        jsonschema.Draft4Validator(strict(schema)).validate(written)
