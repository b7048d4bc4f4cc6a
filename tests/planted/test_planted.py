"""The library fails each planted bug at any pace of polling, and no correct client.

To keep within two minutes, runs that take thousands of calls are made at the slowest pace only, and the
correct clients take turns. `python -m tests.planted.matrix` runs everything.
"""

import itertools

import pytest

from fakeslurm.live.clocks.virtual import VirtualClock
from fakeslurm.scenario import library
from tests.planted.bugs import BUGS, CORRECT, HUNG, OVERLOOKED, SQUEUE
from tests.planted.running import PACES, check, errors, source

LIBRARY = [scenario.name for scenario in library()]
LONG_SCENARIOS = ("queue-wait", "requeued-for-ever")

needs_virtual_time = pytest.mark.skipif(
    bool(problem := VirtualClock.why_unusable(runs_client=True)), reason=str(problem)
)


def paces_for(scenario, finding=None):
    runs_out_of_patience = finding and scenario.startswith(("slurm-", "no-accounting"))
    is_long = scenario in LONG_SCENARIOS or finding in (HUNG, OVERLOOKED) or runs_out_of_patience
    return PACES[-1:] if is_long else PACES


def test_each_bug_changes_its_client_and_names_a_scenario_of_the_library():
    assert len({bug.name for bug in BUGS}) == len(BUGS) >= 30
    for bug in BUGS:
        assert source(bug.client, bug.edits) != source(bug.client), bug.name
        assert bug.scenario in LIBRARY, bug.name


@needs_virtual_time
@pytest.mark.parametrize("pace", PACES)
def test_taking_a_stale_row_for_success_shows_only_behind_a_failing_job(pace):
    [bug] = (bug for bug in BUGS if bug.name == "stale-row-is-success")
    assert errors(check(bug.client, pace, "accounting-lag", bug.edits)[0]) == []
    assert errors(check(bug.client, pace, "lag-hides-failure", bug.edits)[0]) == ["missed-failure"]


@needs_virtual_time
@pytest.mark.parametrize(("edits", "found"), [((), []), (("trap 'stop 130' INT TERM\n", ""), ["leaked-job"])])
def test_jobs_that_an_interrupted_client_leaves_are_a_warning(edits, found):
    result, _ = check(SQUEUE, 120, "interrupted", edits)
    assert (result.verdict, [finding.kind for finding in result.findings]) == ("pass", found)


@pytest.mark.slow
@needs_virtual_time
@pytest.mark.parametrize(
    ("bug", "pace"),
    [
        pytest.param(bug, pace, id=f"{bug.name}-{pace}")
        for bug in BUGS
        for pace in paces_for(bug.scenario, bug.finding)
    ],
)
def test_a_planted_bug_is_caught(bug, pace):
    result, output = check(bug.client, pace, bug.scenario, bug.edits)
    assert bug.finding in errors(result), output


@pytest.mark.slow
@needs_virtual_time
@pytest.mark.parametrize(
    ("client", "run"),
    [*zip(itertools.cycle(CORRECT), [(pace, name) for name in LIBRARY for pace in paces_for(name)])],
    ids=str,
)
def test_a_correct_client_is_not(client, run):
    result, output = check(client, *run)
    assert errors(result) == [], (result.findings, output)
