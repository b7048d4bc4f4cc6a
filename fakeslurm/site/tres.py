"""The names of trackable resources."""

ALWAYS_TRACKED = (
    "cpu",
    "mem",
    "energy",
    "node",
    "billing",
    "fs/disk",
    "vmem",
    "pages",
)  # in the order of ids
TRACKED_WITH_GPUS = ("gres/gpumem", "gres/gpuutil")

_KINDS_WITH_NAMES = ("gres", "license", "fs", "bb", "ic")


def is_resource(text: str) -> bool:
    kind, _, name = text.partition("/")
    return text in ALWAYS_TRACKED or (kind in _KINDS_WITH_NAMES and bool(name))
