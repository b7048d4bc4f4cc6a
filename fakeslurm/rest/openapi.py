"""The OpenAPI document of what is modelled, made from the tables that read requests and write answers."""

import re
from functools import cache

from fakeslurm.documents.encoding import to_json
from fakeslurm.documents.shapes import Json, Schema, Schemas
from fakeslurm.documents.versions import apis_of
from fakeslurm.releases import Release
from fakeslurm.rest.endpoints import Endpoint, endpoints_of
from fakeslurm.rest.messages import JSON

_SECURITY_SCHEMES = {
    "user": {"type": "apiKey", "in": "header", "name": "X-SLURM-USER-NAME"},
    "token": {"type": "apiKey", "in": "header", "name": "X-SLURM-USER-TOKEN"},
    "bearerAuth": {"type": "http", "scheme": "bearer", "bearerFormat": "JWT"},
}


@cache
def openapi_text(release: Release, *, accounting: bool) -> bytes:
    paths: dict[str, dict[str, Json]] = {}
    components: dict[str, Schema] = {}
    for api in apis_of(release).values():
        schemas = Schemas(api)
        for endpoint in endpoints_of(api, accounting=accounting):
            if endpoint.handler:
                paths.setdefault(endpoint.path_in(api), {})[endpoint.method.lower()] = _operation(
                    endpoint, schemas
                )
        components |= schemas.components
    plugins = ["openapi/slurmctld", *["openapi/slurmdbd"] * accounting]
    major, minor = release.name.split(".")
    return to_json(
        {
            "tags": [{"name": name} for name in sorted({path.split("/")[1] for path in paths})],
            "paths": paths,
            "components": {"schemas": components, "securitySchemes": _SECURITY_SCHEMES},
            "info": {
                "title": "Slurm REST API",
                "description": "The part of slurmrestd's API that fakeslurm models",
                "version": f"Slurm-{release.full_name}",
                "x-slurm": {
                    "data_parsers": [{"plugin": name, "flags": ["NONE"]} for name in apis_of(release)],
                    "openapi": plugins,
                    "version": {"major": major, "micro": str(release.patch), "minor": minor},
                    "release": release.full_name,
                },
            },
            "servers": [{"url": "/"}],
            "security": [{"user": [], "token": []}, {"token": []}, {"bearerAuth": []}],
            "openapi": "3.0.3",
        }
    )


def _operation(endpoint: Endpoint, schemas: Schemas) -> Json:
    tag, version = endpoint.path.partition("/")[0], schemas.api.name.replace(".", "")
    in_path = [_parameter(name, "path") for name in re.findall("{(.*)}", endpoint.path)]
    in_query = (
        [_parameter(name, "query") for name in endpoint.query.kinds(schemas.api)] if endpoint.query else []
    )
    answer = {
        "description": endpoint.operation.replace("_", " "),
        "content": _content(endpoint.document.schema(schemas)),
    }
    return {
        "tags": [tag],
        "operationId": f"{tag}_{version}_{endpoint.method.lower()}_{endpoint.operation}",
        "parameters": in_path + in_query,
        **({"requestBody": {"content": _content(endpoint.body.schema(schemas))}} if endpoint.body else {}),
        "responses": {"200": answer, "default": answer},
    }


def _parameter(name: str, place: str) -> Json:
    return {"in": place, "name": name, "required": place == "path", "schema": {"type": "string"}}


def _content(schema: Schema) -> Json:
    return {JSON: {"schema": schema}}
