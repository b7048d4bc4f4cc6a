"""Reservations, licences and backfill's plan, over longer times than a recording can wait."""

import pytest

from fakeslurm.model.control import partition_control, reservation_control
from fakeslurm.site.accounts import User
from fakeslurm.site.description import License, Outcome
from tests.harness import START, Harness

HOUR = 3600
FOREVER = (Outcome("*", runtime=10**7),)


def reserve(slurm, *words):
    slurm.output("scontrol", "create", "reservation=r", "users=root", *words)


def shown(slurm, letters, *options):
    arguments = ("-h", "-t", "all", "-S", "i", "-o", letters, *options)
    return slurm.output("squeue", *arguments, env={"SLURM_TIME_FORMAT": "%s"}).splitlines()


def starts(slurm):
    return [None if text == "N/A" else int(text) - START for text in shown(slurm, "%S", "-t", "PD")]


def test_a_job_that_would_cross_maintenance_starts_when_that_is_over():
    slurm = Harness(outcomes=FOREVER)
    reserve(slurm, "start=now+1hour", "duration=120", "nodes=ALL", "flags=maint")
    slurm.submit("-t", "61")
    slurm.clock.advance(3 * HOUR - 1)
    assert shown(slurm, "%T %r") == ["PENDING ReqNodeNotAvail, Reserved for maintenance"]
    assert starts(slurm) == [3 * HOUR]
    slurm.clock.advance(1)
    assert shown(slurm, "%T") == ["RUNNING"]
    assert slurm.output("sinfo", "-T") == "No reservations in the system\n"
    assert slurm.output("sacctmgr", "-nP", "show", "reservation", "format=name") == "r\n"


def test_a_daily_reservation_ends_its_jobs_and_comes_back_for_those_that_wait():
    slurm = Harness(outcomes=FOREVER, min_job_age=0)
    reserve(slurm, "start=now", "duration=60", "nodes=node1", "flags=daily")
    for _ in range(2):
        slurm.submit("--reservation=r", "--exclusive")
    slurm.clock.advance(HOUR)
    assert shown(slurm, "%T %r") == ["TIMEOUT TimeLimit", "PENDING Reservation"]
    slurm.clock.advance(23 * HOUR)
    assert shown(slurm, "%T %N")[1] == "RUNNING node1"


@pytest.mark.parametrize(
    ("flag", "hours"),
    [("hourly", 1), ("daily", 24), ("weekday", 24), ("weekend", 5 * 24), ("weekly", 7 * 24)],
)
def test_skip_moves_a_reservation_from_a_monday_to_its_next_occurrence(flag, hours):
    slurm = Harness()
    reserve(slurm, "start=now", "duration=10", "nodes=node1", f"flags={flag}")
    slurm.output("scontrol", "update", "reservation=r", "skip")
    assert slurm.cluster.reservations.by_name["r"].start == START + hours * HOUR


def test_a_floating_reservation_keeps_long_jobs_off_for_ever():
    slurm = Harness(outcomes=FOREVER)
    reserve(slurm, "start=now+1hour", "duration=10", "nodes=ALL", "flags=time_float")
    slurm.submit("-t", "61")
    slurm.clock.advance(10 * HOUR)
    slurm.submit("-t", "59")
    assert shown(slurm, "%T") == ["PENDING", "RUNNING"]


def test_an_unused_reservation_is_purged_its_delay_after_its_last_job():
    slurm = Harness()
    reserve(slurm, "start=now", "duration=60", "nodes=node1", "flags=purge_comp=2")
    slurm.submit("-J", "minute", "--reservation=r")
    slurm.clock.advance(179)
    assert "r" in slurm.cluster.reservations.by_name
    slurm.clock.advance(2)
    assert not slurm.cluster.reservations.by_name


def test_a_magnetic_reservation_draws_jobs_in_until_it_is_full():
    slurm = Harness(outcomes=FOREVER)
    reserve(slurm, "start=now", "duration=60", "nodes=node4", "flags=magnetic")
    for _ in range(2):
        slurm.submit("--exclusive", "-t", "5")
    assert shown(slurm, "%N %v") == ["node4 r", "node1 (null)"]


def test_jobs_get_a_licence_one_after_another_in_the_order_of_their_priority():
    slurm = Harness(licenses=(License("matlab", 2),), min_job_age=0)
    slurm.submit("-J", "minute", "-L", "matlab", "--array=1-5")
    slurm.submit("-J", "minute", "-L", "matlab:2")
    slurm.clock.advance(HOUR)
    assert sorted(int(text) - START for text in shown(slurm, "%S")) == [0, 0, 60, 60, 120, 180]
    assert "Used=0" in slurm.output("scontrol", "show", "lic")


def test_the_plan_lines_jobs_up_and_ends_at_a_day():
    slurm = Harness(outcomes=FOREVER)
    for _ in range(5):
        slurm.submit("-N4", "--exclusive", "-t", "10:00:00")
    assert starts(slurm) == [None] * 4
    slurm.clock.advance(15)
    assert starts(slurm) == [10 * HOUR, 20 * HOUR, None, None]


def test_the_plan_gives_a_small_job_the_first_cpus_that_come_free():
    slurm = Harness(outcomes=FOREVER)
    for minutes in 50, 20, 90, 70:
        slurm.submit("-N4", "-t", str(minutes))
    slurm.submit("-c2", "-t", "5")
    slurm.clock.advance(15)
    assert starts(slurm) == [50 * 60]


def test_a_held_job_leaves_the_plan_and_its_nodes_at_once():
    slurm = Harness(outcomes=FOREVER)
    slurm.submit("--exclusive", "-t", "60")
    slurm.submit("-N4", "-t", "60")
    slurm.clock.advance(15)
    assert slurm.output("sinfo", "-h", "-pbatch", "-tplanned", "-o%N") == "node[2-4]\n"
    slurm.output("scontrol", "hold", "2")
    assert starts(slurm) == [None]
    assert not slurm.output("sinfo", "-h", "-pbatch", "-tplanned", "-o%N").strip()


def test_without_backfill_nothing_is_planned_and_no_job_passes_another():
    slurm = Harness(outcomes=FOREVER, backfill=False)
    for options in ("--exclusive", "-t60"), ("-N4", "-t60"), ("-t1",):
        slurm.submit(*options)
    slurm.clock.advance(600)
    assert starts(slurm) == [None, None]


def test_a_plan_that_takes_too_much_effort_leaves_the_last_jobs_out(monkeypatch):
    monkeypatch.setattr("fakeslurm.model.scheduling.plan.MOST_EFFORT", 10)
    slurm = Harness(outcomes=FOREVER)
    for _ in range(10):
        slurm.submit("-N4", "--exclusive", "-t", "10")
    slurm.clock.advance(15)
    expected = starts(slurm)
    assert (expected[0], expected[-1]) == (600, None)


def test_a_start_at_the_end_of_the_calendar_is_not_modelled():
    words = ("reservation=r", "users=root", "nodes=ALL", "start=9999-12-31", "duration=5", "flags=daily")
    assert "does not model" in Harness().run("scontrol", "create", *words).stderr


@pytest.mark.parametrize(("groups", "is_admitted"), [(("lab",), True), ((), False)])
def test_a_reservation_and_a_partition_agree_on_the_caller_s_groups(groups, is_admitted):
    slurm = Harness(
        users=[User(None, "me", "lab"), User(2000, "lab", "lab")], caller="me", caller_groups=groups
    )
    asked = {"start": START, "duration": HOUR, "nodes": "node1", "groups": ("lab",)}
    reservation_control.create(slurm.cluster, "r", asked)
    partition_control.update(slurm.cluster, "debug", {"settings": {"allow_groups": ("lab",)}})
    slurm.run("sbatch", "-J", "long", "--reservation=r", "--wrap=x")
    slurm.run("sbatch", "-J", "long", "--partition=debug", "--wrap=x")
    assert shown(slurm, "%T", "-t", "R") == ["RUNNING"] * 2 * is_admitted
