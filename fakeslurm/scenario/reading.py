"""Turns what a person wrote into the format's classes, or says which key is wrong and why.

The classes' own annotations drive it. msgspec checks the bounds; this adds the leniency and the advice.
"""

import re
from collections.abc import Callable, Iterable
from functools import cache
from types import UnionType
from typing import Annotated, Any, Literal, TypeVar, Union, get_args, get_origin

import msgspec
from msgspec import Meta, Struct

from fakeslurm.faults import KINDS, AnyFault, Fault, notation
from fakeslurm.faults.keys import BadKey, Count
from fakeslurm.releases import RELEASES
from fakeslurm.scenario import quantities, time_limits
from fakeslurm.scenario.errors import ScenarioError, shown, unknown
from fakeslurm.scenario.format import Background, ClusterSettings, Expect, ScenarioFile
from fakeslurm.syntax.choices import choose
from fakeslurm.vocabulary.states import state_named

S = TypeVar("S", bound=Struct)
_TRUTH = {"true": True, "yes": True, "on": True, "1": True}
_TRUTH |= {"false": False, "no": False, "off": False, "0": False}


class Misread(ScenarioError):
    """A problem, and the keys that lead to it."""

    def __init__(self, path: str, problem: str) -> None:
        super().__init__(f"{path}: {problem}" if path else problem)
        self.path, self.problem = path, problem


def read_table(
    table_type: type[S], value: object, path: str = "", *, owner: str = "", remarks: list[str] | None = None
) -> S:
    """Give `remarks` for what a person wrote: it collects what they should be told of how it was read."""
    fields = _fields(table_type)
    if not isinstance(value, dict):
        raise Misread(path, f"expected a table such as {{ {next(iter(fields))} = ... }}, not {shown(value)}")
    keys: dict[str, Any] = {}
    for written, item in value.items():
        key = written if written in fields else _choose(written, fields)
        if key is None:
            raise Misread(
                path, _unknown_key(f"{owner} key".lstrip(), written, fields, in_file=bool(path or not owner))
            )
        if key in keys:
            raise Misread(path, f"{key} is given twice")
        if item is not None:
            keys[key] = read(fields[key].type, item, _join(path, key), remarks)
    for key, field in fields.items():
        if field.required and key not in keys:
            raise Misread(path, f"the key {key} is missing")
    try:
        return table_type(**keys)
    except BadKey as error:
        raise Misread(_join(path, error.key), error.problem) from None


def _unknown_key(what: str, key: object, keys: Iterable[str], *, in_file: bool) -> str:
    """In TOML a key easily lands in the wrong table."""
    homes = {
        ScenarioFile: "at the top of the file, before any [table]",
        ClusterSettings: "under [cluster]",
        Background: "under [background]",
        Expect: "under [expect]",
    }
    for table, home in homes.items():
        if in_file and _choose(key, _fields(table)) and not _choose(key, ["name", "nodes"]):
            return f"unknown {what} {shown(key)}; it belongs {home}"
    return unknown(what, key, keys)


def read_fault(value: object, path: str = "", /, **more: object) -> Fault:
    """From a table, or from the notation of --fault."""
    if isinstance(value, str):
        try:
            kind, keys = notation.split(value)
        except ValueError as error:
            raise Misread(path, str(error)) from None
        if "kind" in keys | more:
            raise Misread(path, "kind is given twice")
        value = {"kind": kind, **keys, **more}
    if not isinstance(value, dict):
        raise Misread(path, f"expected a table, not {shown(value)}")
    kind_key = next((key for key in value if _choose(key, ["kind"])), None)
    if kind_key is None:
        raise Misread(path, f"the key kind is missing; choose from {', '.join(KINDS)}")
    name = _choose(value[kind_key], KINDS)
    if name is None:
        raise Misread(_join(path, "kind") if path else "", unknown("fault kind", value[kind_key], KINDS))
    return read_table(KINDS[name], {k: v for k, v in value.items() if k != kind_key}, path, owner=name)


def read(annotation: Any, value: object, path: str, remarks: list[str] | None = None) -> Any:
    if annotation == AnyFault:
        return read_fault(value, path)
    if get_origin(annotation) in (Union, UnionType):  # optional
        return read(get_args(annotation)[0], value, path, remarks)
    if isinstance(annotation, type) and issubclass(annotation, Struct):
        return read_table(annotation, value, path, remarks=remarks)
    base, meta = get_args(annotation)[:2] if get_origin(annotation) is Annotated else (annotation, Meta())
    if get_origin(base) is tuple:
        return _read_list(get_args(base)[0], meta, value, path, remarks)
    try:
        if meta.title == "time limit" and remarks is not None and (remark := time_limits.remark_on(value)):
            remarks.append(f"{path}: {remark}")
        if meta.title:
            value = _READERS[meta.title](value)
        elif meta.pattern and isinstance(value, str):
            value = value.strip()
        return _checked(_read_plain(base, value), annotation, meta)
    except ScenarioError as error:
        raise Misread(path, str(error)) from None


def _read_list(
    item_type: Any, meta: Meta, value: object, path: str, remarks: list[str] | None
) -> tuple[Any, ...]:
    """One item stands for a list of one, and words can be joined by + or commas."""
    of_words = get_origin(item_type) in (Literal, Annotated)
    if isinstance(value, str) and of_words:
        value = re.findall(r"[^+,\s]+" if get_origin(item_type) is Literal else r"[^,\s]+", value)
    items = list(value) if isinstance(value, list | tuple) else [value]
    if len(items) < (meta.min_length or 0):
        raise Misread(path, "cannot be empty")
    if meta.max_length and len(items) > meta.max_length:
        raise Misread(path, f"has more than {meta.max_length} entries")
    return tuple(
        read(item_type, item, path if of_words else f"{path}[{index}]", remarks)
        for index, item in enumerate(items)
    )


def _read_plain(base: Any, value: object) -> object:
    if get_origin(base) is Literal:
        choices = {str(choice): choice for choice in get_args(base)}
        if (choice := _choose(value, choices)) is None:
            raise ScenarioError(unknown("value", value, choices))
        return choices[choice]
    if base is bool:
        if (word := _choose(value, _TRUTH)) is None:
            raise ScenarioError(f"expected true or false, not {shown(value)}")
        return _TRUTH[word]
    if base is str:
        return _read_text(value)
    if base not in (int, float):
        return value
    if isinstance(value, str):
        is_exact = re.fullmatch(r"\s*[+-]?[0-9]{1,30}\s*", value)
        value = int(value.strip()) if is_exact else quantities.parse_number(value, whole=base is int)
    if isinstance(value, bool) or not isinstance(value, int | float):
        raise ScenarioError(f"expected a number, not {shown(value)}")
    if base is int and isinstance(value, float):
        if not value.is_integer():
            raise ScenarioError(f"expected a whole number, not {shown(value)}")
        return int(value)
    return value


def _read_text(value: object) -> str:
    if isinstance(value, int) and not isinstance(value, bool):
        return shown(value)
    if not isinstance(value, str):
        raise ScenarioError(f"expected text in quotes, not {shown(value)}")
    if re.search("[\0\ud800-\udfff]", value):
        raise ScenarioError("holds a NUL, or bytes that are not UTF-8")
    return value


def _checked(value: object, annotation: Any, meta: Meta) -> object:
    try:
        return msgspec.convert(value, annotation)
    except msgspec.ValidationError:
        if meta.pattern:
            raise ScenarioError(
                f"{shown(value)} is not a name: one short word, without blanks or commas"
            ) from None
        if isinstance(value, str):
            limit = f"is longer than {meta.max_length} characters"
            raise ScenarioError(limit if value else "cannot be empty") from None
        unit = " megabytes" if meta.title == "size" else ""
        raise ScenarioError(f"must be from {meta.ge} to {meta.le}{unit}, not {shown(value)}") from None


def _choose(word: object, choices: Iterable[str]) -> str | None:
    return choose(word if isinstance(word, str) else shown(word), choices)


def _version(value: object) -> str:
    names = {spelling: name for name, version in RELEASES.items() for spelling in (name, version.full_name)}
    if (spelling := _choose(value, names)) is None:
        raise ScenarioError(f"unknown Slurm version {shown(value)}; choose from {', '.join(RELEASES)}")
    return names[spelling]


def _joined(value: object) -> object:
    return ",".join(map(_read_text, value)) if isinstance(value, list | tuple) else value


def _array(value: object) -> object:
    if isinstance(value, int):
        raise ScenarioError(f'{shown(value)} is ambiguous: write the indices in quotes, such as "0-9"')
    return value


def _states(value: object) -> dict[str, object]:
    if not isinstance(value, dict):
        raise ScenarioError(f"expected a table such as {{ COMPLETED = 2 }}, not {shown(value)}")
    states = {state_named(str(k).replace("-", "_")) or k: read(Count, n, k) for k, n in value.items()}
    if len(states) < len(value):
        raise ScenarioError("a state is given twice")
    return states


def _settings(value: object) -> dict[str, str]:
    if not isinstance(value, dict):
        raise ScenarioError(f"expected a table such as {{ ReturnToService = 1 }}, not {shown(value)}")
    return {name: _read_text(text) for name, text in value.items()}


_READERS: dict[str, Callable[[object], object]] = {
    "duration": quantities.parse_duration,
    "time limit": quantities.parse_duration,
    "size": quantities.parse_size,
    "probability": quantities.parse_probability,
    "version": _version,
    "hostlist": _joined,
    "list": _joined,
    "array": _array,
    "states": _states,
    "settings": _settings,
}


@cache
def _fields(table_type: type[Struct]) -> dict[str, msgspec.structs.FieldInfo]:
    return {field.name: field for field in msgspec.structs.fields(table_type)}


def _join(path: str, key: str) -> str:
    return f"{path}.{key}" if path else key
