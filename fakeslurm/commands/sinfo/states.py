"""The words for a node's state, and the states that --states can ask for."""

from collections.abc import Callable
from dataclasses import dataclass

from fakeslurm.commands.node_view import Base, Mark, Status
from fakeslurm.commands.options import Dated
from fakeslurm.releases import NEW, Release

SHORT_WORDS = {
    "allocated": "alloc",
    "allocated+": "alloc+",
    "completing": "comp",
    "drained": "drain",
    "draining": "drng",
    "failing": "failg",
    "mixed": "mix",
}

Test = Callable[[Status], object]


def _has_work(status: Status) -> bool:
    return status.base in (Base.ALLOCATED, Base.MIXED)


def _word(status: Status) -> str:
    completing = Mark.COMPLETING in status.marks
    if Mark.DRAIN in status.marks:
        return "draining" if completing or _has_work(status) else "drained"
    if Mark.FAIL in status.marks:
        return "failing" if completing or status.base is Base.ALLOCATED else "fail"
    if completing and status.base is not Base.ALLOCATED:
        return "completing"
    if completing and Mark.NOT_RESPONDING not in status.marks:
        return "allocated+"
    return status.base.name.lower()


def state_word(status: Status, *, short: bool = False) -> str:
    word = _word(status)
    return (SHORT_WORDS.get(word, word) if short else word) + "*" * (Mark.NOT_RESPONDING in status.marks)


@dataclass(frozen=True, slots=True)
class Choice(Dated):
    """A state that no node of ours is ever in has no test."""

    word: str
    short: str = ""
    test: Test = lambda status: False


def _marked(mark: Mark) -> Test:
    return lambda status: mark in status.marks


# An abbreviation stands for the first that it fits.
CHOICES = (
    Choice("unknown", "unk"),
    Choice("down", test=lambda status: status.base is Base.DOWN),
    Choice("idle", test=lambda status: status.base is Base.IDLE),
    Choice("allocated", test=lambda status: status.cpus),
    Choice("?"),
    Choice("mixed", test=lambda status: status.base is Base.MIXED),
    Choice("future", "futr"),
    Choice("drain", test=_marked(Mark.DRAIN)),
    Choice("drained", test=lambda status: Mark.DRAIN in status.marks and not _has_work(status)),
    Choice("draining", "drng", lambda status: Mark.DRAIN in status.marks and _has_work(status)),
    Choice("no_respond", test=_marked(Mark.NOT_RESPONDING)),
    Choice("reserved", "resv"),
    Choice("planned", "plnd", since=NEW),
    Choice("blocked", since=NEW),
    Choice("perfctrs", "npc", until=NEW),
    Choice("cloud"),
    Choice("completing", test=_marked(Mark.COMPLETING)),
    Choice("powering_down"),
    Choice("powered_down"),
    Choice("power_down"),
    Choice("powering_up"),
    Choice("fail", test=_marked(Mark.FAIL)),
    Choice("maint"),
    Choice("reboot", "reboot_requested"),
    Choice("reboot^", "reboot_issued"),
    Choice("unknown", until=NEW),
)


def state_words(release: Release) -> list[str]:
    return [choice.word for choice in CHOICES if choice.exists_in(release)]


def test_for(text: str, release: Release) -> Test | None:
    text = text.lower()
    for choice in CHOICES:
        if choice.exists_in(release) and (choice.word.startswith(text) or choice.short.startswith(text)):
            return choice.test
    return None
