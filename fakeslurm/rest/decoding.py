"""From a request's text to plain values: its path, its token, and its query or body."""

import json
import re
from urllib.parse import unquote, unquote_plus

from fakeslurm.documents.shapes import Json
from fakeslurm.rest.messages import JSON, YAML, HttpRequest, Rejected, Rejection

MAX_DEPTH = 50
MAX_VALUES = 50_000  # ours: each one can cost a warning, while every other caller waits

FORM = "application/x-www-form-urlencoded"
YAML_TYPES = (YAML, "application/x-yaml", "text/yaml")
_JSON_TYPES = (JSON, "application/jsonrequest")
# Slurm wants any other character escaped, even a comma or a colon.
_PATH = re.compile(r"(?:[\w.~/-]|%[0-9A-Fa-f]{2})*+", re.ASCII)
_FORM_WORD = re.compile(r"(?:[\w.~+-]|%[0-9A-Fa-f]{2})*+", re.ASCII)
# A string that is never closed matches too, or a search through it would start again at each quote.
_STRING = r""""(?:[^"\\]++|\\.)*+"?"""
_LOOSE_PART = re.compile(
    rf"""({_STRING})|'((?:[^'\\]++|\\.)*+)'?|/\*.*?(?:\*/|\Z)|//[^\n]*+|,(?=\s*+[\]}}])""", re.DOTALL
)
_SURROGATE = re.compile("[\ud800-\udfff]")
_DECODER = json.JSONDecoder(strict=False)


def token_of(request: HttpRequest) -> str:
    """slurmrestd wants exactly one, and leaves it to the daemons to look at it."""
    token, authorization = request.headers.get("x-slurm-user-token"), request.headers.get("authorization")
    if token is not None and authorization is None:
        return token
    if token is None and authorization and authorization.startswith("Bearer "):
        return authorization.removeprefix("Bearer ")
    raise Rejected(Rejection.NO_TOKEN)


def path_of(request: HttpRequest) -> list[str]:
    path = request.target.partition("?")[0]
    segments = [unquote(each) for each in path.split("/") if each not in ("", ".")]
    if not _PATH.fullmatch(path) or ".." in segments or "%00" in path:
        raise Rejected(Rejection.PATH)
    return segments


def answer_type(request: HttpRequest) -> str:
    """The first that the client accepts and Slurm can write."""
    for item in request.headers.get("accept", "*/*").lower().split(","):
        accepted = item.partition(";")[0].strip()
        if accepted in ("*/*", "*", *_JSON_TYPES):
            return JSON
        if accepted in YAML_TYPES:
            return YAML
    raise Rejected(Rejection.ACCEPT)


def content_type(request: HttpRequest) -> str:
    return request.headers.get("content-type", FORM).lower() if request.body else FORM


def values_of(request: HttpRequest) -> Json:
    """To an endpoint, a query and a body are the same thing."""
    query, text = request.target.partition("?")[2], request.body.decode(errors="replace")
    if query and text:
        raise Rejected(Rejection.BODY_AND_QUERY)
    if content_type(request) == FORM:
        return _form(query or text)
    if content_type(request) not in _JSON_TYPES:
        raise Rejected(Rejection.CONTENT_TYPE)
    try:
        return _json(text)
    except (ValueError, RecursionError):
        raise Rejected(Rejection.BODY) from None


def _form(text: str) -> dict[str, Json]:
    """A key alone is true, an empty value is null, and a key that is repeated has a list."""
    items = re.split("[&;]", text, maxsplit=MAX_VALUES)
    found: dict[str, list[Json]] = {}
    for item in filter(None, items):
        key, equals, value = item.partition("=")
        if not (key and _FORM_WORD.fullmatch(key) and _FORM_WORD.fullmatch(value)) or "%00" in item:
            raise Rejected(Rejection.QUERY)
        found.setdefault(unquote_plus(key), []).append((unquote_plus(value) or None) if equals else True)
    return {key: values if len(values) > 1 else values[0] for key, values in found.items()}


def _json(text: str) -> Json:
    """Slurm's parser lets single quotes, comments, a last comma and anything after the value pass."""
    outline, parts = _LOOSE_PART.subn("", text, count=2 * MAX_VALUES)
    if parts == 2 * MAX_VALUES or outline.count(",") > MAX_VALUES:
        raise ValueError("too many values")
    value, _ = _DECODER.raw_decode(_LOOSE_PART.sub(_strictly, text).lstrip())
    if not isinstance(value, dict | list | str):
        raise ValueError("a bare word")
    return _as_c_holds_it(value, MAX_DEPTH)


def _strictly(part: re.Match[str]) -> str:
    if part[2] is None:
        return part[1] or ""
    return '"' + part[2].replace('\\"', '"').replace('"', '\\"') + '"'


def _as_c_holds_it(value: Json, depth: int) -> Json:
    if isinstance(value, str):
        return _SURROGATE.sub("\ufffd", value.partition("\0")[0])
    if isinstance(value, int) and not isinstance(value, bool):
        return max(-(2**63), min(value, 2**63 - 1))
    if not isinstance(value, dict | list):
        return value
    if not depth:
        raise ValueError("nested too deeply")
    if isinstance(value, list):
        return [_as_c_holds_it(each, depth - 1) for each in value]
    return {_as_c_holds_it(key, 0): _as_c_holds_it(each, depth - 1) for key, each in value.items()}
