"""The values of --cpu-bind and --mem-bind."""

import re
from collections.abc import Mapping
from typing import Any, NamedTuple

# Each word, and what it sets.
Words = Mapping[str, Mapping[str, Any]]

_SHARED_WORDS: Words = {
    **{word: {"verbose": False} for word in ("q", "quiet")},
    **{word: {"verbose": True} for word in ("v", "verbose")},
    **{word: {"kind": "none"} for word in ("no", "none")},
    "rank": {"kind": "rank"},
}
_CPU_WORDS: Words = {
    **_SHARED_WORDS,
    "rank_ldom": {"kind": "rank_ldom"},
    **{kind + s: {"kind": f"{kind}s"} for kind in ("socket", "core", "thread", "ldom") for s in ("", "s")},
}
_MEMORY_WORDS: Words = {
    **_SHARED_WORDS,
    "local": {"kind": "local"},
    **{word: {"prefer": True} for word in ("p", "prefer")},
}
_SORTING_WORDS: Words = {"sort": {"sort": True}, "nosort": {"sort": False}}
_SEPARATOR = re.compile(
    r",(?!$|[0-9]|[0-9a-fA-F]+(?:\*|,|$))"
)  # not a last comma, nor one in a list of masks
_REPEATED = re.compile(r"([^,*]+)\*([0-9]{1,3})(?=,|$)")


class TaskBinding(NamedTuple):
    kind: str = ""  # such as "local", or "map_mem:"
    listed: str = ""  # what follows a kind that ends in a colon
    verbose: bool = False
    prefer: bool = False
    sort: bool = False

    @property
    def verbosity(self) -> str:
        return "verbose" if self.verbose else "quiet"

    def spelt(self, *flags: str) -> str:
        """Those of `flags` that are set, and then the kind."""
        words = [flag for flag in flags if getattr(self, flag)]
        return ",".join(filter(None, (*words, self.kind + self.listed)))


NO_BINDING = TaskBinding()


def split_binding(text: str) -> list[str]:
    return _SEPARATOR.split(text)


def parse_cpu_binding(text: str) -> TaskBinding:
    """Raises ValueError with the item that is wrong."""
    return _parse(text, _CPU_WORDS, "cpu|ldom") if text else NO_BINDING


def parse_memory_binding(text: str, *, can_sort: bool) -> TaskBinding:
    """Raises ValueError with the item that is wrong."""
    return _parse(text, {**_MEMORY_WORDS, **_SORTING_WORDS} if can_sort else _MEMORY_WORDS, "mem")


def _parse(text: str, words: Words, targets: str) -> TaskBinding:
    """A later item wins."""
    fields: dict[str, Any] = {}
    for item in split_binding(text):
        if match := re.fullmatch(f"(map|mask)_?({targets})[:=](.*)", item, re.IGNORECASE | re.DOTALL):
            fields |= {"kind": f"{match[1]}_{match[2]}:".lower(), "listed": _written_out(match[3])}
        elif meaning := words.get(item.lower()):
            fields |= {**meaning, "listed": ""} if "kind" in meaning else meaning
        else:
            raise ValueError(item)
    return TaskBinding(**fields)


def _written_out(listed: str) -> str:
    """0xA*2,0x1 becomes A,A,1."""
    return _REPEATED.sub(lambda item: ",".join([item[1]] * int(item[2])), listed.replace("0x", ""))
