"""Answers fit our own OpenAPI document, and that of a real slurmrestd wherever its own answers do."""

import re

import jsonschema
import pytest

from fakeslurm.documents.versions import apis_of
from fakeslurm.releases import RELEASES
from fakeslurm.rest.endpoints import endpoints_of
from tests.documents.test_schemas import strict
from tests.rest.client import JOB, real_slurmrestd, serving
from tests.shell import until

SUBJECTS = {"node_name": "node1", "partition_name": "debug", "account_name": "root", "qos": "normal"}
SUBJECTS |= {"reservation_name": "none", "cluster_name": "fake", "name": "root"}


def tour(rest, api, folder):
    """Every endpoint that is modelled, with jobs that have ended, run and wait. Gives each answer."""
    rest.version = api.name
    scripts = {"exit 3": {}, "exec sleep 600": {"tasks": 2}, "true": {"hold": True, "array": "1-3%1"}}
    jobs = [
        rest.submit(
            **{
                "script": f"#!/bin/sh\n{line}",
                "current_working_directory": str(folder),
                "hold": False,
                "standard_output": "/dev/null",
            }
            | more
        )
        for line, more in scripts.items()
    ]
    failed, running, held = (job.body["job_id"] for job in jobs)
    until(
        lambda: [j["state"]["current"] for j in rest("GET", f"db:job/{failed}").body["jobs"]] == [["FAILED"]]
    )
    until(lambda: rest("GET", f"job/{running}").body["jobs"][0]["job_state"] == ["RUNNING"])
    bodies = {"job_submit": {"job": JOB}, "jobs": {"jobs": ["99999"]}, "nodes": {"name": ["node1"]}}
    for endpoint in sorted(endpoints_of(api, accounting=True), key=lambda each: each.method == "DELETE"):
        if endpoint.handler and endpoint.operation != "reconfigure":
            for job in (failed, running, held, 99999) if "{job_id}" in endpoint.path else [None]:
                path = endpoint.path_in(api).format(job_id=job, **SUBJECTS)
                body = bodies.get(endpoint.operation, {}) if endpoint.body else None
                yield endpoint, rest(endpoint.method, path, body)


def misfits(document, api, answers):
    """Each as the endpoint, the place in its answer and what is wrong there."""
    found = set()
    for endpoint, answer in answers:
        responses = document["paths"][endpoint.path_in(api)][endpoint.method.lower()]["responses"]
        schema = responses["200" if answer.status == 200 else "default"]["content"]["application/json"][
            "schema"
        ]
        validator = jsonschema.Draft4Validator({"allOf": [schema], "components": document["components"]})
        for error in validator.iter_errors(answer.body):
            what = (
                error.message if error.validator in ("required", "additionalProperties") else error.validator
            )
            found.add((endpoint.name, re.sub(r"\[\d+]", "", error.json_path), what))
    return found


@pytest.mark.parametrize(("release", "version"), [("24.11", "v0.0.40"), ("26.05", "v0.0.45")])
def test_answers_fit_our_own_document(work, release, version):
    api = apis_of(RELEASES[release])[version]
    with serving(slurm_version=release, clock="real") as rest:
        document = rest("GET", "/openapi/v3").body
        assert misfits(strict(document), api, tour(rest, api, work)) == set()
    assert f"/slurm/{version}/shares" not in document["paths"]


def operations(document):
    return {
        (method.upper(), path): operation["operationId"]
        for path, methods in document["paths"].items()
        for method, operation in methods.items()
        if "v0.0." in path
    }


@pytest.mark.real_slurm
@pytest.mark.parametrize("release", ["24.11", "26.05"])
def test_answers_fit_the_document_of_real_slurmrestd(work, release):
    """Real answers do not fit it everywhere either, so those places are excused."""
    apis = apis_of(RELEASES[release]).values()
    with real_slurmrestd(release) as theirs, serving(slurm_version=release, clock="real") as ours:
        document = theirs("GET", "/openapi/v3").body
        known = {
            (each.method, each.path_in(api)) for api in apis for each in endpoints_of(api, accounting=True)
        }
        assert known == operations(document).keys()
        assert operations(ours("GET", "/openapi/v3").body).items() <= operations(document).items()
        document = strict(document)
        for api in apis:
            excused = misfits(document, api, tour(theirs, api, work))
            assert misfits(document, api, tour(ours, api, work)) - excused == set(), api.name
