import contextlib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fakeslurm.faults import KINDS
from fakeslurm.faults.notation import describe
from fakeslurm.scenario import ScenarioError, from_definition, library, parse_fault

QUICK = settings(max_examples=150, deadline=None, derandomize=True, database=None)


def test_lists_durations_and_quotes():
    lag = parse_fault("accounting-lag: events = start+end, stale-reads=3,after=1m,")
    assert (lag.events, lag.stale_reads, lag.after) == (("start", "end"), 3, 60)
    noise = parse_fault("""submit-noise:stdout="a, b=""c"": d+e",stderr=' it, too '""")
    assert (noise.stdout, noise.stderr) == ('a, b="c": d+e', " it, too ")
    assert parse_fault("submit-noise:stderr=sbatch: don't use C++").stderr == "sbatch: don't use C++"


def test_python_values_mean_the_same():
    keys = {"events": ["end"], "delay": 90, "probability": 0.5, "times": None}
    assert parse_fault("accounting-lag", **keys) == parse_fault(
        "accounting-lag:events=end,delay=90s,probability=.5"
    )


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "unknown fault kind ''; choose from accounting-lag, "),
        ("lost_replay", "unknown fault kind 'lost_replay'; did you mean 'lost-reply'?"),
        ("lost-reply,times=2", "a colon must follow the kind"),
        ("lost-reply:time=2", "unknown lost-reply key 'time'; did you mean 'times'?"),
        ("lost-reply:times", "expected key=value, not 'times'"),
        ("lost-reply:times=1,times=2", "times is given twice"),
        ("lost-reply:times=1.5", "times: expected a whole number, not 1.5"),
        ("lost-reply:times=-1", "times: must be from 0 to"),
        ("lost-reply:effect=perhaps", "effect: expected true or false, not 'perhaps'"),
        ("lost-reply:commands=", "commands: cannot be empty"),
        ("lost-reply:commands=sacct", "commands: unknown value 'sacct'; choose from salloc, sbatch, "),
        ("lost-reply:commands=sbatch,scancel", "write a list as a+b"),
        ("job-crash:commands=sbatch", "unknown job-crash key 'commands'"),
        ("job-crash:probability=2", "probability: must be from 0 to 1, not 2"),
        ("squeue-gap:delay=1s", "unknown squeue-gap key 'delay'"),
        ("accounting-outage:commands=squeue", "choose from sacct, sacctmgr"),
        ("accounting-outage:mode=hang", "mode: unknown value 'hang'; did you mean 'hung'?"),
        ("accounting-lag:delay=1s,stale_reads=1", "either delay or stale_reads"),
        ("odd-state:state=two words", "state: 'two words' is not a name"),
        ('submit-noise:stdout="open', "the quotes around the value of stdout do not close"),
        ("submit-noise:stdout=\udcff", "bytes that are not UTF-8"),
    ],
    ids=ascii,
)
def test_a_mistake_names_the_fault_and_the_cause(text, message):
    with pytest.raises(ScenarioError) as error:
        parse_fault(text)
    assert str(error.value).startswith(f"fault {text!r}: ")
    assert message in str(error.value)


def test_a_description_reads_back():
    for fault in [*map(parse_fault, KINDS), *(fault for each in library() for fault in each.faults)]:
        assert parse_fault(describe(fault)) == fault


@QUICK
@given(st.text(st.characters(codec="utf-8", exclude_characters="\0")), st.floats(0, 10**9))
def test_any_text_and_duration_read_back(text, seconds):
    fault = parse_fault("submit-noise", stdout=text, after=seconds)
    assert parse_fault(describe(fault)) == fault


WORDS = ["kind", "delay", "times", "names", "nodes", "memory", "states", "events", "array", "speed", *KINDS]
VALUES = st.recursive(
    st.sampled_from(WORDS)
    | st.text("019.,:-e[]sG ")
    | st.integers()
    | st.floats()
    | st.booleans()
    | st.dates(),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(WORDS), inner, max_size=3),
    max_leaves=5,
)


@QUICK
@given(st.sampled_from(["cluster", "faults", "workload", "expect", "format", "seed"]), VALUES)
def test_nonsense_is_read_or_refused_and_never_crashes(table, value):
    with contextlib.suppress(ScenarioError):
        assert from_definition({table: value}, "nonsense").name == "nonsense"
