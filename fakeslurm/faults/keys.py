"""The values in faults and scenario files: their types, and how they are written out.

A `title` marks a type that people write in more ways than one; `scenario.reading` knows each.
"""

import math
from typing import Annotated, Any

from msgspec import Meta, Struct

Duration = Annotated[
    float,
    Meta(title="duration", description='Such as "90s", "1h30m" or "forever". A bare number is seconds.'),
]
Count = Annotated[int, Meta(ge=0, le=10**9)]
Probability = Annotated[float, Meta(title="probability", ge=0, le=1)]
Text = Annotated[str, Meta(max_length=10_000)]
Glob = Annotated[str, Meta(min_length=1, max_length=1024, description="A shell pattern such as cp2k*.")]


class BadKey(ValueError):
    """A value that is wrong in the light of the others. Whoever reads the file adds where it stands."""

    def __init__(self, key: str, problem: str) -> None:
        super().__init__(f"{key}: {problem}")
        self.key = key
        self.problem = problem


def format_duration(seconds: float) -> str:
    if seconds == math.inf:
        return "forever"
    for unit, length in ("h", 3600), ("m", 60):
        if seconds and seconds % length == 0:
            return f"{int(seconds // length)}{unit}"
    return f"{int(seconds) if seconds == int(seconds) else seconds}s"


def plain(value: object) -> Any:
    """Structs as dicts without their defaults, and lists, for JSON and TOML."""
    if isinstance(value, Struct):
        config = value.__struct_config__
        names, defaults = value.__struct_fields__, value.__struct_defaults__
        default_of = dict(zip(reversed(names), reversed(defaults), strict=False))
        default_of["times"] = None  # a journal's reader cannot know that lost-reply's is 1
        keys = {config.tag_field: config.tag} if config.tag_field else {}
        return keys | {
            name: plain(item) for name in names if (item := getattr(value, name)) != default_of.get(name, ...)
        }
    if isinstance(value, tuple):
        return [plain(item) for item in value]
    if isinstance(value, float):
        return "forever" if value == math.inf else int(value) if value.is_integer() else value
    return value
