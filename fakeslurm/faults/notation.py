"""KIND:key=value,key=value, as --fault takes it. Lists use +, and a quoted value may hold commas."""

import re
from typing import get_args

import msgspec

from fakeslurm.faults.base import Fault
from fakeslurm.faults.keys import Duration, format_duration

_PAIR = re.compile(
    r"""(?P<key>[^=,]*)=
        (?: \s*"(?P<double>(?:[^"]|"")*+)"\s* | \s*'(?P<single>[^']*)'\s* | (?!\s*["'])(?P<bare>[^,]*) )
        (?:,\s*|\Z)""",
    re.VERBOSE,
)


def split(text: str) -> tuple[str, dict[str, str]]:
    """The kind and the keys, still as text."""
    kind, _, rest = text.partition(":")
    if "=" in kind:
        raise ValueError("a colon must follow the kind, as in KIND:key=value,key=value")
    keys: dict[str, str] = {}
    position = 0 if rest.strip() else len(rest)
    while position < len(rest):
        pair = _PAIR.match(rest, position)
        if not pair:
            raise ValueError(_what_is_wrong(rest[position:]))
        key = pair["key"].strip()
        if key in keys:
            raise ValueError(f"{key} is given twice; write a list as a+b")
        if pair["double"] is not None:
            keys[key] = pair["double"].replace('""', '"')
        else:
            keys[key] = pair["bare"].strip() if pair["single"] is None else pair["single"]
        position = pair.end()
    return kind.strip(), keys


def _what_is_wrong(rest: str) -> str:
    piece = rest.partition(",")[0].strip()
    if "=" in piece:
        return f"the quotes around the value of {piece.partition('=')[0].strip()} do not close at its end"
    return f"expected key=value, not {piece[:80]!r}; write a list as a+b, and quote a value that holds commas"


def describe(fault: Fault) -> str:
    """The inverse of `split`."""
    durations = {f.name for f in msgspec.structs.fields(fault) if Duration in (f.type, *get_args(f.type))}
    pairs = [
        f"{key}={format_duration(getattr(fault, key)) if key in durations else _written(value)}"
        for key, value in fault.definition().items()
        if key != "kind"
    ]
    return f"{fault.kind}:{','.join(pairs)}" if pairs else fault.kind


def _written(value: object) -> str:
    if isinstance(value, list):
        return "+".join(value)
    if isinstance(value, str):
        return value if re.fullmatch(r"[^\s,\"']+", value) else '"' + value.replace('"', '""') + '"'
    return str(value).lower()
