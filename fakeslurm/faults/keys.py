"""The types of the values in faults and scenario files.

A `title` marks a type that people write in more ways than one; `scenario.reading` knows each.
"""

from typing import Annotated

from msgspec import Meta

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
    if seconds == float("inf"):
        return "forever"
    for unit, length in ("h", 3600), ("m", 60):
        if seconds and seconds % length == 0:
            return f"{int(seconds // length)}{unit}"
    return f"{int(seconds) if seconds == int(seconds) else seconds}s"
