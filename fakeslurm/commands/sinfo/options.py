"""sinfo's options, and what a command line asks for."""

from msgspec import Struct, field

from fakeslurm.commands.document_options import SERIALIZERS, SERIALIZERS_OF_EVERY_RELEASE, Serialization
from fakeslurm.commands.invocation import Invocation
from fakeslurm.commands.options import ACCEPTED, NOT_MODELLED, VALUE, Flag, OptionTable, comma_list
from fakeslurm.commands.sinfo.fields import FIELDS
from fakeslurm.commands.sinfo.states import Test, negation, state_words, test_for
from fakeslurm.commands.viewing import print_choices, refuse_long_with_format
from fakeslurm.releases import changes
from fakeslurm.syntax import hostlist
from fakeslurm.syntax.integers import as_int32, integer_or_zero
from fakeslurm.vocabulary.node_states import NodeFlag, NodeStatus

STATES_WITH_REASONS = "down,fail,drain"
# The options that make a variable count for nothing, besides its own.
OVERRIDING = {"format": {"Format", "summarize", "Node", "list-reasons"}, "partition": {"all"}}

# In Slurm's order, which shows when an abbreviation is ambiguous.
OPTIONS = OptionTable(
    Flag("autocomplete", None, VALUE, NOT_MODELLED, since=changes.AUTOCOMPLETE_OPTION),
    Flag("all", "a", variables=("SINFO_ALL",)),
    Flag("dead", "d"),
    Flag("exact", "e"),
    Flag("federation", support=ACCEPTED, variables=("SINFO_FEDERATION",)),
    Flag("future", "F", support=ACCEPTED, variables=("SINFO_FUTURE",), since=changes.SINFO_FUTURE_OPTION),
    Flag("help"),
    Flag("helpformat", since=changes.OPTIONS_LIST_FIELDS_AND_STATES),
    Flag("helpFormat", since=changes.OPTIONS_LIST_FIELDS_AND_STATES),
    Flag("helpstate", since=changes.OPTIONS_LIST_FIELDS_AND_STATES),
    Flag("hide", support=ACCEPTED),
    Flag("iterate", "i", VALUE),
    Flag("local", support=ACCEPTED, variables=("SINFO_LOCAL",)),
    Flag("long", "l"),
    Flag("cluster", "M", VALUE, alias_of="clusters"),
    Flag("clusters", "M", VALUE, variables=("SLURM_CLUSTERS",)),
    Flag("nodes", "n", VALUE),
    Flag("noconvert", support=ACCEPTED),
    Flag("noheader", "h"),
    Flag("Node", "N"),
    Flag("format", "o", VALUE, variables=("SINFO_FORMAT",)),
    Flag("Format", "O", VALUE),
    Flag("partition", "p", VALUE, variables=("SINFO_PARTITION",)),
    Flag("responding", "r"),
    Flag("list-reasons", "R"),
    Flag("summarize", "s"),
    Flag("sort", "S", VALUE, variables=("SINFO_SORT",)),
    Flag("states", "t", VALUE),
    Flag("reservation", "T"),
    Flag("usage"),
    Flag("verbose", "v"),
    Flag("version", "V"),
    *SERIALIZERS_OF_EVERY_RELEASE,
)


class Query(Struct):
    given: dict[str, str] = field(default_factory=dict)  # the last value of each option; "" for a switch
    format: str | None = None
    states: list[Test] | None = None
    needs_all_states: bool = False
    nodes: tuple[str, ...] | None = None
    iterate: int = 0
    serialization: Serialization | None = None

    def wants(self, status: NodeStatus) -> bool:
        silent = NodeFlag.NOT_RESPONDING in status.flags
        if ("dead" in self.given and not silent) or ("responding" in self.given and silent):
            return False
        if self.states is None:
            return True
        combine = all if self.needs_all_states else any
        return combine(test(status) for test in self.states)


def read_query(call: Invocation) -> Query:
    query = Query()
    given = query.given
    for name, value in OPTIONS.scan(call, call.args):
        if name in SERIALIZERS:
            query.serialization = Serialization(name, value)
        elif name:  # operands are ignored
            _apply(call, query, name, value or "")
    refuse_long_with_format(call, given)
    if "all" in given and "partition" in given:
        call.fail("Conflicting options, -a and -p, specified. Please choose one or the other.")
    for name, value in OPTIONS.from_environment(call):
        if name not in given and not given.keys() & OVERRIDING.get(name, set()):
            _apply(call, query, name, value)
    if "list-reasons" in given and query.states is None:
        _apply(call, query, "states", STATES_WITH_REASONS)
    return query


def _apply(call: Invocation, query: Query, name: str, text: str) -> None:
    match name:
        case "format" | "Format":
            query.format = text
        case "states":
            joined = text.replace("+", "&") if call.release.has(changes.SINFO_STATE_OPERATORS) else text
            query.states, query.needs_all_states = _read_states(call, joined), "&" in joined
        case "nodes":
            try:
                query.nodes = tuple(hostlist.expand(text, release=call.release))
            except ValueError:
                call.fail(f"'{text}' invalid entry for --nodes")
        case "iterate":
            query.iterate = as_int32(integer_or_zero(text))
            if query.iterate <= 0:
                call.fail(f"Error: invalid entry for --iterate={text}")
        case "helpstate" | "helpformat" | "helpFormat":
            print_choices(call, name, state_words(call.release), FIELDS)
    query.given[name] = text


def _read_states(call: Invocation, text: str) -> list[Test] | None:
    if text.lower() == "all":
        return None
    tests = []
    for word in comma_list(text.replace("&", ",")):
        negated = word.startswith("~") and call.release.has(changes.SINFO_STATE_OPERATORS)
        word = word[negated:]
        if not (test := test_for(word, call.release)):
            call.error(f'Bad state string: "{word}"')
            call.fail(f"valid states: {','.join(state_words(call.release))}")
        tests.append(negation(test) if negated else test)
    return tests
