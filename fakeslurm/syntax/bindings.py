"""The CpuBind of a node or a partition."""

_KINDS = {
    **{kind: kind for kind in ("none", "off")},
    **{word: f"{kind}s" for kind in ("socket", "ldom", "core", "thread") for word in (kind, f"{kind}s")},
}
_VERBOSE = ("v", "verbose")


def parse_binding(text: str) -> str | None:
    """As Slurm shows it. "off" gives None, and a text with no words gives an empty one."""
    words = [word for word in text.lower().split(",") if word]
    kinds = [_KINDS.get(word, "") for word in words if word not in _VERBOSE]
    if len(kinds) > 1 or not all(kinds):
        raise ValueError("is not none, socket, ldom, core, thread or off, with or without verbose")
    return None if kinds == ["off"] else ",".join(["verbose"] * (len(words) > len(kinds)) + kinds)
