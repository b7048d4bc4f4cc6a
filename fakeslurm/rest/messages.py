"""HTTP requests and responses, and the refusals that slurmrestd gives in plain text."""

from collections.abc import Mapping
from enum import Enum
from typing import NamedTuple

from fakeslurm.releases import Release, changes

JSON = "application/json"
YAML = "application/yaml"
PLAIN = "text/plain"


class HttpRequest(NamedTuple):
    method: str
    target: str  # the path and the query, as they were sent
    headers: Mapping[str, str]  # by their names in lower case
    body: bytes = b""


class HttpResponse(NamedTuple):
    status: int
    content_type: str | None = None
    body: bytes = b""


def plain(status: int, text: str) -> HttpResponse:
    return HttpResponse(status, PLAIN, text.encode()) if text else HttpResponse(status)


_UNPARSED = 400, "Unable to parse query."


class Rejection(Enum):
    """A status and its text, and then those of the releases that reworded them."""

    NO_TOKEN = ((401, "Authentication failure"),)
    METHOD = (400, ""), (405, "Invalid HTTP method")
    PATH = (400, "Unable to parse URL path."), (404, "Invalid or unknown URL path")
    ENDPOINT = (
        (404, "Unable find requested URL. Please view /openapi/v3 for API reference."),
        (
            404,
            "Unable to find requested URL endpoint. Please query the '/openapi/v3' endpoint or visit "
            "'https://slurm.schedmd.com/rest_api.html' for the OpenAPI specification which includes a list "
            "of all possible slurmrestd endpoints.",
        ),
    )
    QUERY = _UNPARSED, (500, "Unspecified error")
    BODY = _UNPARSED, (400, "Failure during parsing")
    BODY_AND_QUERY = ((400, "Unexpected HTTP body provided when URL Query provided"),)
    CONTENT_TYPE = _UNPARSED, (415, "MIME type is unknown to any loaded plugins")
    ACCEPT = (
        (415, "Accept content type is unknown"),
        (415, "HTTP Accept header content type is unknown or unsupported"),
    )
    CHUNKED = (406, ""), (406, "Invalid HTTP Tranfser-Encoding header")

    def response(self, release: Release) -> HttpResponse:
        return plain(*self.value[-1 if release.has(changes.REST_MESSAGES_REWORDED) else 0])


class Rejected(Exception):
    """The request reaches no endpoint."""

    def __init__(self, rejection: Rejection) -> None:
        self.rejection = rejection
