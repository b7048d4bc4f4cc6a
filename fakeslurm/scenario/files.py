"""Scenarios in and out: files, the library, and the command line's changes."""

import io
import os
import re
import warnings
from pathlib import Path
from typing import Any

from msgspec.structs import asdict, replace

from fakeslurm.faults import Fault, why_futile
from fakeslurm.faults.keys import plain
from fakeslurm.faults.tokens import need_rest
from fakeslurm.scenario.errors import ScenarioError, shown, unknown
from fakeslurm.scenario.format import ClusterSettings, Scenario, ScenarioFile
from fakeslurm.scenario.hardware import site_of
from fakeslurm.scenario.partitions import remarks_on_partitions
from fakeslurm.scenario.reading import read_fault, read_table
from fakeslurm.scenario.time_limits import add_units
from fakeslurm.syntax.choices import choose

MAX_FILE_BYTES = 4 << 20


def load_scenario(name_or_path: str | os.PathLike[str] | None) -> Scenario:
    """A name in the library comes before a file of that name, which ./NAME gets."""
    if name_or_path is None:
        return Scenario()
    name = os.fspath(name_or_path)
    if isinstance(name_or_path, str):
        if name in (paths := _library_paths() | library_site_paths()):
            return load_file(paths[name], name)
        if name == "default":
            return Scenario()
        if os.sep not in name and not name.endswith(".toml") and not os.path.exists(name):
            raise ScenarioError(unknown("scenario", name, paths))
    is_plain_word = os.sep not in name and "." not in name
    return load_file(Path(name), os.path.join(os.curdir, name) if is_plain_word else name)


def read_start(path: str | Path, size: int, name: str) -> bytes:
    try:
        with open(path, "rb") as file:
            return file.read(size)
    except OSError as error:
        raise ScenarioError(f"{name}: {error.strerror}") from None
    except ValueError as error:  # a NUL in the path
        raise ScenarioError(f"{name}: {error}") from None


def load_file(path: Path, name: str, data: bytes | None = None) -> Scenario:
    """Give `data` if it has been read already, since a pipe can be read only once."""
    import tomllib  # the default cluster starts sooner without it

    if data is None:
        data = read_start(os.path.expanduser(path), MAX_FILE_BYTES + 1, name)
    try:
        if len(data) > MAX_FILE_BYTES:
            raise ValueError(f"a scenario file can have at most {MAX_FILE_BYTES >> 20} MB")
        text = io.TextIOWrapper(io.BytesIO(data), encoding="utf-8-sig").read()
        definition = tomllib.loads(text)
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise ScenarioError(f"{name}: line {line} is not UTF-8; save the file as UTF-8") from None
    except tomllib.TOMLDecodeError as error:
        raise ScenarioError(f"{name}: {_syntax_problem(str(error), text)}") from None
    except RecursionError:
        raise ScenarioError(f"{name}: its values are nested too deeply") from None
    except ValueError as error:
        raise ScenarioError(f"{name}: {error}") from None
    remarks = [] if text.strip() else ["the file is empty, so it stands for the default cluster"]
    scenario = _read(definition, name, remarks)
    for remark in remarks:
        warnings.warn(f"{name}: {remark}", stacklevel=4)  # the line that made the Cluster
    return replace(scenario, path=os.path.expanduser(path))


def _restated(definition: dict[str, Any], cluster: ClusterSettings) -> frozenset[str]:
    table = definition.get(choose("cluster", definition) or "", ())
    written = (choose(key, cluster.__struct_fields__) for key in table)
    return frozenset(filter(None, written)).difference(plain(cluster))


def _syntax_problem(message: str, text: str) -> str:
    """tomllib's message, and advice on the slips that people make most."""
    place = re.search(r" \(at line ([0-9]+), column [0-9]+\)", message)
    lines = text.split("\n")
    number = int(place[1]) if place else len(lines)
    line, advice = lines[number - 1].strip(), ""
    if re.search("[\u2018\u2019\u201c\u201d]", line):
        advice = "; use straight quotes"
    elif line.startswith("```"):
        advice = "; remove the ``` lines around the text"
    elif "\u00a0" in lines[number - 1]:
        advice = "; it holds a no-break space"
    elif bare := re.fullmatch(r"(\w+) *= *([^\"'\[{ ][^\"#]{0,60})(?:#.*)?", line):
        is_repeat = "overwrite" in message
        advice = "" if is_repeat else f'; text needs quotes, as in {bare[1]} = "{bare[2].strip()}"'
    return f"line {number}: not valid TOML: {message.partition(' (at ')[0][:200]}{advice}"


def from_definition(definition: dict[str, Any], name: str) -> Scenario:
    """From what a program made, as `to_definition` does, where a bare time limit is surely seconds."""
    return _read(definition, name, None)


def _read(definition: dict[str, Any], name: str, remarks: list[str] | None) -> Scenario:
    try:
        if (number := definition.get("format", 1)) not in (1, "1"):
            raise ScenarioError(f"format: this fakeslurm reads format 1, not {shown(number)}")
        content = read_table(ScenarioFile, definition, remarks=remarks)
        site_of(content)
        if remarks is not None:
            remarks += remarks_on_partitions(content.cluster)
    except ScenarioError as error:
        raise ScenarioError(f"{name}: {error}") from None
    return Scenario(name=name, restated=_restated(definition, content.cluster), **asdict(content))


def to_definition(scenario: Scenario) -> dict[str, Any]:
    """What a file would hold, without the defaults. Durations are seconds, or "forever"."""
    content = ScenarioFile(**{key: getattr(scenario, key) for key in ScenarioFile.__struct_fields__})
    return {"format": scenario.format, **plain(content)}


def to_toml(scenario: Scenario) -> str:
    import tomli_w

    definition = to_definition(scenario)
    for key in sorted(scenario.restated):  # these beat a site's settings, so they must stay written
        if (value := getattr(scenario.cluster, key)) is not None:
            definition.setdefault("cluster", {})[key] = plain(value)
    add_units(scenario, definition)
    return tomli_w.dumps(definition)


def parse_fault(text: str, /, **keys: object) -> Fault:
    """Read KIND or KIND:key=value,key=value. `keys` are further ones, as Python values."""
    try:
        return read_fault(text, **keys)
    except ScenarioError as error:
        raise ScenarioError(f"fault {shown(text)}: {error}") from None


def usable_fault(text: str, keys: dict[str, object], *, accounting: bool) -> Fault:
    """As `parse_fault`, for a fault that is added to a cluster and so must be able to fire on it."""
    fault = parse_fault(text, **keys)
    if reason := why_futile(fault, accounting=accounting):
        raise ScenarioError(f"fault {shown(text)} can never fire: {reason}")
    return fault


def library(*, with_rest: bool = False) -> list[Scenario]:
    scenarios = [load_file(path, name) for name, path in _library_paths().items()]
    return [each for each in scenarios if with_rest or not need_rest(each.faults)]


def library_text(name: str) -> str:
    paths = _library_paths() | library_site_paths()
    if name not in paths:
        raise ScenarioError(unknown("scenario", name, paths))
    return paths[name].read_text(encoding="utf-8")


def library_site_paths() -> dict[str, Path]:
    """These stand apart, as `check` would otherwise run every client on them."""
    return _library_paths("sites")


def _library_paths(part: str = "") -> dict[str, Path]:
    """A wheel has the library inside this package, and a checkout at its top."""
    package = Path(__file__).parent
    folder = package / "library" if (package / "library").is_dir() else package.parents[1] / "scenarios"
    return dict(sorted((path.stem, path) for path in (folder / part).glob("*.toml")))
