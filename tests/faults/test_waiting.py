"""With `min_calls`, a fault waits for the client: a slow poller meets what a fast one does."""

import math

import pytest

from fakeslurm.faults.waiting import FRUITLESS_ROUNDS, LONGEST_SILENCE
from fakeslurm.vocabulary.states import State
from tests.faults.rig import Rig

PACES = [1, 30, 120, 600]


def patient(*faults, patience=math.inf):
    rig = Rig(*faults)
    rig.clock.patience = patience
    return rig


def poll(rig, pace, *argv, until=""):
    """Each answer, from one pause after now, up to the first that is `until`."""
    answers = []
    while answers[-1:] != [until]:
        rig.advance(pace)
        result, _ = rig.finish(*argv)
        answers.append("error" if result.status else result.stdout.strip())
        assert len(answers) < 500
    return answers


SQUEUE = ("squeue", "-h", "-t", "all", "-o", "%T")
SACCT = ("sacct", "-nXP", "-j", "1", "-o", "state")


@pytest.mark.parametrize("pace", PACES)
@pytest.mark.parametrize(
    ("fault", "command", "answer"),
    [
        ("squeue-gap:times=3,min_calls=3", SQUEUE, ""),
        ("controller-outage:duration=1s,delay=0,min_calls=3", SQUEUE, "error"),
        ("odd-state:delay=1s,min_calls=3", SQUEUE, "CONFIGURING"),
        ("odd-state:state=RD,delay=1s,min_calls=3", SQUEUE, "RESV_DEL_HOLD"),
        ("queue-wait:delay=1s,min_calls=3", SQUEUE, "PENDING"),
        ("maintenance:delay=1s,min_calls=3", SACCT, "PENDING"),
        ("suspension:delay=1s,min_calls=3", SACCT, "SUSPENDED"),
    ],
)
def test_three_polls_meet_the_trouble_while_the_job_lives(fault, command, answer, pace):
    rig = patient(fault)
    rig.submit("-J", "fail")
    for _ in range(3):
        rig.advance(pace)
        result, _ = rig.finish(*command)
        assert ("error" if result.status else result.stdout.strip()) == answer
        assert rig.truth() in (State.PENDING, State.RUNNING, State.SUSPENDED)
    assert answer not in poll(rig, pace, *SACCT, until="FAILED")


@pytest.mark.parametrize("pace", PACES)
def test_a_lag_begins_when_the_client_first_meets_it(pace):
    rig = patient("accounting-lag:events=end,delay=20s,min_calls=3")
    rig.submit()
    rig.advance(pace)
    assert rig.accounted() == ["RUNNING"]
    assert poll(rig, 6, *SACCT, until="COMPLETED") == ["RUNNING"] * 3 + ["COMPLETED"]


@pytest.mark.parametrize("pace", PACES[1:])
def test_an_accounting_outage_lasts_for_its_calls_and_holds_no_job(pace):
    rig = patient("accounting-outage:duration=20s,min_calls=3")
    rig.submit()
    assert rig.truth() is State.COMPLETED
    assert poll(rig, pace, *SACCT, until="COMPLETED") == ["error"] * 3 + ["COMPLETED"]


def test_a_late_file_is_late_from_when_the_client_hears_of_the_end():
    rig = patient("late-output:delay=10s,min_calls=1")
    rig.submit()
    rig.advance(120)
    rig.queue()
    rig.advance(9)
    assert rig.log() is None
    rig.advance(1)
    assert rig.log() == ""


def test_a_job_does_not_wait_for_a_call_that_the_client_never_makes():
    rig = patient("squeue-gap:times=2,min_calls=2")
    rig.submit()
    assert poll(rig, 30, *SACCT, until="COMPLETED") == ["RUNNING"] * FRUITLESS_ROUNDS + ["COMPLETED"]


@pytest.mark.parametrize(("patience", "wait"), [(math.inf, LONGEST_SILENCE), (35, 35)])
def test_a_job_does_not_wait_for_a_client_that_never_polls(patience, wait):
    rig = patient("squeue-gap:min_calls=2", patience=patience)
    rig.submit()
    rig.advance(wait - 1)
    assert rig.truth() is State.RUNNING
    rig.advance(1)
    assert rig.truth() is State.COMPLETED


def test_the_real_clock_cuts_hours_short():
    rig = patient("queue-wait:delay=3h,min_calls=2", patience=35)
    rig.submit()
    assert poll(rig, 10, *SQUEUE, until="COMPLETED") == ["PENDING"] * 3 + ["COMPLETED"]


def test_a_virtual_clock_that_is_held_cuts_them_short_too():
    rig = patient("queue-wait:delay=3h,min_calls=2")
    rig.submit()
    rig.clock.wall_time = 36
    rig.advance(36)
    assert rig.truth() is State.COMPLETED


def test_a_wait_that_is_costly_lets_the_client_oversleep_and_ends_well_before_its_time_limit():
    rig, seen = patient("queue-wait:delay=3h,min_calls=2"), []
    rig.clock.timeout = 300
    rig.submit()
    for rig.clock.wall_time in 10, 75, 150:
        rig.advance(1000)
        rig.queue()
        seen.append((rig.truth(), rig.clock.stride))
    assert seen == [(State.PENDING, 0), (State.PENDING, 30), (State.COMPLETED, 0)]


def test_a_manual_clock_leaves_the_pace_to_the_test():
    rig = Rig("queue-wait:delay=1h,min_calls=2", "squeue-gap:min_calls=2")
    rig.submit()
    rig.advance(3600)
    assert rig.truth() is State.COMPLETED


def test_the_wait_costs_a_job_none_of_its_time_limit():
    rig = patient("squeue-gap:times=1,min_calls=1")
    rig.submit("-J", "long", "-t", "1")
    for _ in range(2):
        rig.advance(120)
        rig.queue()
    rig.advance(59)
    assert rig.truth() is State.RUNNING
    rig.advance(1)
    assert rig.truth() is State.TIMEOUT


def test_a_timed_fault_counts_from_the_start_of_a_script_that_waited():
    rig = patient("squeue-gap:times=1,min_calls=1", "out-of-memory:at=5s")
    rig.submit("-J", "minute")
    for _ in range(2):
        rig.advance(120)
        rig.queue()
    rig.advance(4)
    assert rig.truth() is State.RUNNING
    rig.advance(1)
    assert rig.truth() is State.OUT_OF_MEMORY


def test_healing_and_cancelling_end_the_wait():
    rig = patient("squeue-gap:min_calls=2")
    rig.submit(), rig.submit()
    rig.run("scancel", "2")
    rig.heal()
    assert (rig.truth(1), rig.truth(2)) == (State.COMPLETED, State.CANCELLED)


def test_odd_states_follow_one_another():
    rig = patient("odd-state:then=SI+stage_out,delay=0,min_calls=1")
    rig.submit()
    assert poll(rig, 120, *SQUEUE, until="COMPLETED") == [
        "CONFIGURING",
        "SIGNALING",
        "STAGE_OUT",
        "COMPLETED",
    ]
