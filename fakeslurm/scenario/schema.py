"""The JSON Schema of scenario files, for editors."""

import inspect
import json
from typing import Any

import msgspec

from fakeslurm.releases import RELEASES
from fakeslurm.scenario.format import ScenarioFile

# By the title of a type: how it may be written, where that is not how it is stored.
_WRITTEN_AS: dict[str, dict[str, Any]] = {
    "duration": {"type": ["string", "number"], "minimum": 0},
    "time limit": {"type": ["string", "number"], "minimum": 0, "multipleOf": 60},
    "size": {"type": ["string", "integer"]},
    "probability": {"type": ["number", "string"]},
    "hostlist": {"type": ["string", "array"]},
    "list": {"type": ["string", "array"]},
    "version": {"enum": list(RELEASES)},
}


def json_schema() -> dict[str, Any]:
    stored = msgspec.json.encode(msgspec.json.schema(ScenarioFile))
    written = json.loads(stored, object_hook=_as_written)
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **written}


def _as_written(node: dict[str, Any]) -> dict[str, Any]:
    """TOML has no null: an optional key is one that is left out."""
    if node.get("default", ...) is None or (isinstance(node.get("default"), dict) and "$ref" in node):
        del node["default"]
    if isinstance(node.get("description"), str):  # early releases of msgspec keep a docstring's indent
        node["description"] = inspect.cleandoc(node["description"])
    if {"type": "null"} in node.get("anyOf", ()):
        node |= next(option for option in node.pop("anyOf") if option != {"type": "null"})
    return node | _WRITTEN_AS.get(str(node.get("title")), {})
