"""A document as YAML, in which Slurm tags every value with its type."""

from collections.abc import Iterator

import yaml

from fakeslurm.documents.shapes import Json

_TAG = "tag:yaml.org,2002:"


def to_yaml(document: Json) -> str:
    events = [
        yaml.StreamStartEvent(),
        yaml.DocumentStartEvent(explicit=True, version=(1, 1)),
        *_events(document),
        yaml.DocumentEndEvent(explicit=True),
        yaml.StreamEndEvent(),
    ]
    text: str = yaml.emit(events, Dumper=yaml.CSafeDumper)  # libyaml, which Slurm uses too
    return text


def _events(value: Json) -> Iterator[yaml.Event]:
    if isinstance(value, dict):
        yield yaml.MappingStartEvent(None, f"{_TAG}map", implicit=False)
        for key, each in value.items():
            yield _scalar(key)
            yield from _events(each)
        yield yaml.MappingEndEvent()
    elif isinstance(value, list):
        yield yaml.SequenceStartEvent(None, f"{_TAG}seq", implicit=False)
        for each in value:
            yield from _events(each)
        yield yaml.SequenceEndEvent()
    else:
        yield _scalar(value)


def _scalar(value: Json) -> yaml.ScalarEvent:
    match value:
        case str():
            kind, text = "str", value.encode(errors="replace").decode()
        case bool():
            kind, text = "bool", str(value).lower()
        case int():
            kind, text = "int", str(value)
        case float():
            kind, text = "float", f"{value:f}"
        case _:
            kind, text = "null", "null"
    return yaml.ScalarEvent(None, _TAG + kind, (False, False), text)
