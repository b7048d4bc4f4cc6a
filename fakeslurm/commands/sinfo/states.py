"""The words for a node's state, and the states that --states can ask for."""

from collections.abc import Callable

from fakeslurm.commands.options import Dated
from fakeslurm.releases import Release, changes
from fakeslurm.vocabulary.node_states import NodeFlag, NodeState, NodeStatus

SHORT_WORDS = {
    "allocated": "alloc",
    "allocated+": "alloc+",
    "completing": "comp",
    "drained": "drain",
    "draining": "drng",
    "failing": "failg",
    "mixed": "mix",
    "planned": "plnd",
    "reserved": "resv",
}

_IDLE_WORDS = {NodeFlag.MAINTENANCE: "maint", NodeFlag.RESERVED: "reserved", NodeFlag.PLANNED: "planned"}

Test = Callable[[NodeStatus], object]


def has_work(status: NodeStatus) -> bool:
    return status.state in (NodeState.ALLOCATED, NodeState.MIXED)


def _word(status: NodeStatus) -> str:
    completing = NodeFlag.COMPLETING in status.flags
    if NodeFlag.DRAIN in status.flags:
        return "draining" if completing or has_work(status) else "drained"
    if NodeFlag.FAIL in status.flags:
        return "failing" if completing or status.state is NodeState.ALLOCATED else "fail"
    if completing and status.state is not NodeState.ALLOCATED:
        return "completing"
    if completing and NodeFlag.NOT_RESPONDING not in status.flags:
        return "allocated+"
    if status.state is NodeState.IDLE:
        for flag, word in _IDLE_WORDS.items():
            if flag in status.flags:
                return word
    return status.state.name.lower()


def state_word(status: NodeStatus, *, short: bool = False) -> str:
    word = _word(status)
    return (SHORT_WORDS.get(word, word) if short else word) + _mark(status, word)


def _mark(status: NodeStatus, word: str) -> str:
    if NodeFlag.MAINTENANCE in status.flags and word != "maint":
        return "$"
    if NodeFlag.NOT_RESPONDING in status.flags:
        return "*"
    return "-" if NodeFlag.PLANNED in status.flags and word == "mixed" else ""


class Choice(Dated, frozen=True):
    """A state that no node of ours is ever in has no test."""

    word: str
    short: str = ""
    test: Test = lambda status: False


def _flagged(flag: NodeFlag) -> Test:
    return lambda status: flag in status.flags


def negation(test: Test) -> Test:
    return lambda status: not test(status)


# An abbreviation stands for the first that it fits.
CHOICES = (
    Choice("unknown", "unk"),
    Choice("down", test=lambda status: status.state is NodeState.DOWN),
    Choice("idle", test=lambda status: status.state is NodeState.IDLE),
    Choice("allocated", test=lambda status: status.cpus),
    Choice("?"),
    Choice("mixed", test=lambda status: status.state is NodeState.MIXED),
    Choice("future", "futr"),
    Choice("drain", test=_flagged(NodeFlag.DRAIN)),
    Choice("drained", test=lambda status: NodeFlag.DRAIN in status.flags and not has_work(status)),
    Choice("draining", "drng", lambda status: NodeFlag.DRAIN in status.flags and has_work(status)),
    Choice("no_respond", test=_flagged(NodeFlag.NOT_RESPONDING)),
    Choice("reserved", "resv", _flagged(NodeFlag.RESERVED)),
    Choice("planned", "plnd", _flagged(NodeFlag.PLANNED), since=changes.SINFO_PLANNED_AND_BLOCKED),
    Choice("blocked", since=changes.SINFO_PLANNED_AND_BLOCKED),
    Choice("perfctrs", "npc", until=changes.PERFORMANCE_COUNTERS_GONE),
    Choice("cloud"),
    Choice("completing", test=_flagged(NodeFlag.COMPLETING)),
    Choice("powering_down"),
    Choice("powered_down"),
    Choice("power_down"),
    Choice("powering_up"),
    Choice("power_up", since=changes.SINFO_STATE_TABLE_COMPLETED),
    Choice("inval", since=changes.SINFO_STATE_TABLE_COMPLETED),
    Choice("fail", test=_flagged(NodeFlag.FAIL)),
    Choice("maint", test=_flagged(NodeFlag.MAINTENANCE)),
    Choice("reboot", "reboot_requested"),
    Choice("reboot^", "reboot_issued"),
    Choice("unknown", until=changes.PERFORMANCE_COUNTERS_GONE),
    Choice("external", since=changes.SINFO_STATE_TABLE_COMPLETED),
    Choice("dynamic_future", since=changes.SINFO_STATE_TABLE_COMPLETED),
    Choice("dynamic_norm", since=changes.SINFO_STATE_TABLE_COMPLETED),
)


def state_words(release: Release) -> list[str]:
    unlisted = "?" if release.has(changes.SINFO_STATE_TABLE_COMPLETED) else None
    return [choice.word for choice in CHOICES if choice.exists_in(release) and choice.word != unlisted]


def test_for(text: str, release: Release) -> Test | None:
    text = text.lower()
    for choice in CHOICES:
        if choice.exists_in(release) and (choice.word.startswith(text) or choice.short.startswith(text)):
            return choice.test
    return None
