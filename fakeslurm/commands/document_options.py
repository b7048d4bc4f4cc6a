"""--json and --yaml. Only a command that is given one imports `documents`, which takes a while."""

from typing import NamedTuple

from fakeslurm.commands.options import NOT_MODELLED, OPTIONAL_VALUE, Flag
from fakeslurm.releases import changes

UNKNOWN_PARSER_STATUS = 253  # of the commands that exit with Slurm's error number
SERIALIZERS = ("json", "yaml")
JSON = Flag("json", None, OPTIONAL_VALUE, since=changes.JSON_ON_MORE_COMMANDS)
YAML = Flag("yaml", None, OPTIONAL_VALUE, since=changes.JSON_ON_MORE_COMMANDS)
# squeue, sacct and sinfo had both before, and printed other documents.
SERIALIZERS_OF_EVERY_RELEASE = (
    *(Flag(name, None, OPTIONAL_VALUE, NOT_MODELLED, until=JSON.since) for name in SERIALIZERS),
    JSON,
    YAML,
)


class Serialization(NamedTuple):
    """What the last of the two options asked for."""

    language: str
    parser: str | None = None  # an API version with any flags, or "list"
