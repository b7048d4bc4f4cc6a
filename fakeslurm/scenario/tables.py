"""What the tables of a scenario file are built from."""

from typing import Annotated

from msgspec import Meta, Struct

# Sites have such names as lab:dev and ada@example.org.
Name = Annotated[str, Meta(pattern=r"^[^\s,\x00-\x1f]{1,255}$")]
Hostlist = Annotated[
    str, Meta(title="hostlist", min_length=1, description="Such as node[1-4] or login,gpu[01-08].")
]
Size = Annotated[
    int,
    Meta(title="size", description='Such as "8000M" or "64 GB". A bare number is megabytes.', ge=1, le=2**40),
]
TimeLimit = Annotated[
    float, Meta(title="time limit", description='Such as "30m", "12:00:00" or "forever". Give the unit.')
]
SlurmVersion = Annotated[str, Meta(title="version")]
ExitCode = Annotated[int, Meta(ge=0, le=255)]
SizeOrZero = Annotated[int, Meta(title="size", description='Such as "500G".', ge=0, le=2**32 - 3)]
PartCount = Annotated[int, Meta(ge=1, le=65_533)]


class Table(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    pass
