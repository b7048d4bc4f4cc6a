"""The triggers that all kinds share, and injecting and healing."""

import pytest

from fakeslurm.commands import MODELLED
from fakeslurm.journal.records import Healed, Injected
from fakeslurm.scenario import amend, load_scenario
from tests.faults.rig import Rig

FAILS_AT_ONCE = "controller-outage:delay=0,commands=squeue"


def failures(rig, calls, command="squeue"):
    """X for each call that fails."""
    return "".join("X" if rig.run(command).status else "." for _ in range(calls))


@pytest.mark.parametrize(
    ("triggers", "expected"),
    [
        ("skip=0", "XXXXX"),
        ("times=2", "XX..."),
        ("skip=3", "...XX"),
        ("skip=1,times=2", ".XX.."),
    ],
)
def test_counting(triggers, expected):
    assert failures(Rig(f"{FAILS_AT_ONCE},{triggers}"), 5) == expected


def test_other_commands_and_help_are_not_counted():
    rig = Rig(f"{FAILS_AT_ONCE},skip=1,times=1")
    for argv in ["sinfo"], ["sacct"], ["squeue", "--help"], ["squeue", "--version"]:
        assert rig.run(*argv).status == 0
    assert failures(rig, 3) == ".X."


def test_job_name_chooses_calls_by_the_jobs_that_they_are_about():
    rig = Rig(f"{FAILS_AT_ONCE},job_name=long-b*")
    rig.submit("-J", "long-a")
    rig.submit("-J", "long-b1")
    assert [rig.run("squeue", "-j", job).status for job in "12"] == [0, 1]


def test_job_name_chooses_jobs():
    rig = Rig("job-crash:job_name=long-b*,times=1")
    for name in "long-a", "long-b1", "long-b2":
        rig.submit("-J", name)
    assert rig.queue() == ["1 RUNNING", "3 RUNNING"]


def test_after_counts_from_the_first_submission_and_duration_from_after():
    rig = Rig(f"{FAILS_AT_ONCE},after=10s,duration=5s")
    rig.advance(100)
    seen = failures(rig, 1)
    rig.submit()
    for step in 9, 1, 4, 1:
        rig.advance(step)
        seen += failures(rig, 1)
    assert seen == "..XX."


def test_after_counts_from_inject():
    rig = Rig()
    rig.submit()
    rig.advance(100)
    rig.inject(f"{FAILS_AT_ONCE},after=10s")
    assert failures(rig, 1) == "."
    rig.advance(10)
    assert failures(rig, 1) == "X"


def test_without_after_duration_runs_from_the_first_firing():
    rig, seen = Rig(f"{FAILS_AT_ONCE},duration=5s,skip=1"), ""
    for step in 100, 100, 4, 1:
        rig.advance(step)
        seen += failures(rig, 1)
    assert seen == ".XX."


def test_skip_counts_only_inside_the_window():
    rig = Rig(f"{FAILS_AT_ONCE},after=0s,skip=1")
    assert failures(rig, 2) == ".."
    rig.submit()
    assert failures(rig, 2) == ".X"


def test_speed_scales_a_blocked_call_and_not_a_window():
    rig = Rig("controller-outage:duration=5s", speed=10)
    assert rig.finish("squeue")[1] == 0.9
    rig.advance(3)
    assert rig.finish("squeue")[0].status == 1


def test_draws_depend_on_the_seed_and_on_no_other_fault():
    fault = f"{FAILS_AT_ONCE},probability=0.3"
    alone = failures(Rig(fault, seed=1), 200)
    assert 40 <= alone.count("X") <= 80
    assert failures(Rig("squeue-gap:probability=0.5", fault, seed=1), 200) == alone
    assert failures(Rig(fault, seed=2), 200) != alone


def test_times_counts_firings_and_not_draws():
    assert failures(Rig(f"{FAILS_AT_ONCE},probability=0.2,times=3"), 100).count("X") == 3


def test_a_call_with_several_requests_counts_once():
    rig = Rig("controller-outage:commands=scancel,delay=0,times=1")
    rig.submit("-H")
    rig.submit("-H")
    assert rig.run("scancel", "1", "2").status != 0
    assert rig.queue() == ["1 PENDING", "2 PENDING"]
    assert rig.run("scancel", "1", "2").status == 0


def test_each_round_of_iterate_is_a_call():
    rig = Rig("squeue-gap:times=1")
    rig.submit("-H")
    watcher = rig.run("squeue", "-h", "-i", "5", "-o", "%i")
    rig.advance(5)
    assert watcher.stdout == "\n1\n\n"


@pytest.mark.parametrize("order", [1, -1])
def test_a_failed_call_uses_up_no_other_fault_in_whatever_order_they_are_given(order):
    rig = Rig(*["lost-reply", "controller-outage:times=1", "slow-command:delay=1s"][::order])
    (down, waited), (lost, _) = (rig.finish("sbatch", "-H", "--wrap", "true") for _ in range(2))
    assert ("connect failure" in down.stderr, waited) == (True, 10)
    assert "Socket timed out" in lost.stderr
    assert list(rig.cluster.controller.jobs) == [1]


def test_healing_lets_a_blocked_call_through_but_not_past_another_fault():
    rig = Rig("controller-outage:mode=auth,delay=forever", "slow-command:delay=10s")
    call = rig.run("sbatch", "-H", "--wrap", "true")
    rig.advance(4)
    rig.heal("controller-outage")
    rig.advance(5.9)
    assert call.status is None
    rig.advance(0.2)
    assert (call.stdout, call.stderr, call.status) == ("Submitted batch job 1\n", "", 0)


def test_heal_by_id_by_kind_and_all():
    rig = Rig("squeue-gap", "lost-reply", "squeue-gap:times=3", "stale-id")
    rig.run("squeue")
    assert rig.injector.active()[2] == (3, "squeue-gap", "squeue-gap:times=3", 1, 1)
    assert [[f.id for f in rig.injector.heal(which)] for which in ("2", "squeue-gap", None, None)] == [
        [2],
        [1, 3],
        [4],
        [],
    ]
    assert [r.fault for r in rig.journal if isinstance(r, Injected)] == [1, 2, 3, 4]
    assert [r.fault for r in rig.journal if isinstance(r, Healed)] == [2, 1, 3, 4]
    assert rig.cluster.seams == []


@pytest.mark.parametrize("which", [7, "stale-id", "nonsense"])
def test_healing_what_is_not_there_is_an_error_and_changes_nothing(which):
    rig = Rig("lost-reply")
    with pytest.raises(ValueError, match=r"active: 1 \(lost-reply\)"):
        rig.heal(which)
    assert len(rig.injector.active()) == 1


def test_two_clusters_of_one_scenario_count_apart():
    scenario = amend(load_scenario(None), faults=[f"{FAILS_AT_ONCE},times=1"])
    assert [failures(Rig(scenario=scenario), 2) for _ in range(2)] == ["X.", "X."]


def test_commands_can_name_sshare():
    rig = Rig("controller-outage:delay=0,commands=sshare")
    assert (failures(rig, 1, "sshare"), failures(rig, 1)) == ("X", ".")


@pytest.mark.parametrize("command", MODELLED)
def test_commands_can_name_any_modelled_command(command):
    outage = "accounting-outage" if command in ("sacct", "sacctmgr", "seff") else "controller-outage"
    arguments = {"sacctmgr": "show qos", "sbatch": "--wrap true", "scontrol": "show job", "sstat": "-j 1"}
    arguments |= dict.fromkeys(("salloc", "scancel", "seff", "srun"), "1")
    for fault in outage, f"{outage}:commands={command}":
        rig = Rig(fault, cluster={"priority": {"type": "multifactor"}})
        rig.finish(command, *arguments.get(command, "").split())
        assert rig.firings(), fault


def test_the_names_of_background_jobs_trigger_nothing():
    rig = Rig("controller-outage:delay=0,job_name=*", background={"users": 2, "jobs": 3})
    assert rig.run("squeue").status == 0
