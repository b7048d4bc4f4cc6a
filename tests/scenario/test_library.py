"""What every scenario of the library promises, and the three that follow their reports closely."""

import pytest
from msgspec.structs import replace

from fakeslurm.faults import KINDS
from fakeslurm.journal.records import Changed, Submitted
from fakeslurm.live.clocks.wall import WallClock
from fakeslurm.scenario import library, load_scenario
from fakeslurm.scenario.format import Outcome
from tests.faults.rig import Rig
from tests.shell import ROOT

LIBRARY = {scenario.name: scenario for scenario in library()}
FIXED_NAMES = {
    *("healthy", "accounting-lag", "accounting-outage", "port-exhaustion", "controller-timeout"),
    *("lost-reply", "squeue-gap", "stepd-noise", "many-users"),
}
NO_OUTCOME = {"interrupted", "requeued-for-ever"}
# The faults that one job of a client in memory does not meet: they need more jobs or calls, files or luck.
UNMET = {
    "cancel-fails-in-clean-up": {2},
    "job-crash": {1, 2},
    **{name: {1} for name in ("interrupted", "late-files", "later-job-fails", "later-jobs-wait")},
}


def rig_for(name, runtime, exit_code=0):
    """`runtime` is real seconds, as a real script's is."""
    scenario = load_scenario(name)
    outcome = Outcome(runtime=runtime * scenario.cluster.speed, exit_code=exit_code)
    return Rig(scenario=replace(scenario, outcomes=(outcome,)))


def test_the_fixed_names_and_every_kind_are_there():
    assert len(LIBRARY) >= 25
    assert set(LIBRARY) >= FIXED_NAMES
    assert {fault.kind for scenario in library(with_rest=True) for fault in scenario.faults} == set(KINDS)


def test_the_manual_lists_each_scenario_and_each_kind():
    scenarios, faults = ((ROOT / "docs" / page).read_text() for page in ("scenarios.md", "faults.md"))
    rows = [f"| `{each.name}` | {each.description} |" for each in library(with_rest=True)]
    assert [row for row in rows if row not in scenarios] == []
    assert [kind for kind in KINDS if f"### {kind}\n" not in faults] == []


@pytest.mark.parametrize("scenario", LIBRARY.values(), ids=LIBRARY)
def test_each_is_described_and_suits_any_client(scenario):
    assert scenario.description and "\n" not in scenario.description
    assert scenario.source.startswith("https://")
    jobs = sum(group.jobs for group in scenario.workload)
    assert jobs and (scenario.name in NO_OUTCOME or sum(scenario.expect.states.values()) == jobs)
    assert not scenario.outcomes
    assert not any(fault.job_name for fault in scenario.faults)


@pytest.mark.parametrize("name", [name for name, scenario in LIBRARY.items() if scenario.faults])
def test_on_the_real_clock_one_eight_second_job_meets_every_fault_within_two_minutes(name):
    rig = rig_for(name, 8)
    rig.clock.patience = WallClock.patience
    began = rig.clock.now
    while not any(isinstance(record, Submitted) for record in rig.journal):
        rig.finish("sbatch", "--wrap", "true")
    while True:
        queue, _ = rig.finish("squeue", "-h", "-j", "1,2")
        row, _ = rig.finish("sacct", "-nXP", "-j", "1,2", "-o", "jobname,state")
        truth = next((record.state for record in rig.journal[::-1] if isinstance(record, Changed)), "PENDING")
        is_accounted = row.stdout.split()[:1] == [f"wrap|{truth}"] or not rig.cluster.site.accounting
        if (queue.status, queue.stdout) == (0, "") and is_accounted:
            break
        rig.advance(1)
        assert rig.clock.now - began < 120
    rig.finish("scancel", "1"), rig.finish("sacctmgr", "show", "qos")
    never_fired = set(range(1, len(LIBRARY[name].faults) + 1)) - {firing.fault for firing in rig.firings()}
    assert never_fired == UNMET.get(name, set())


def test_aiida_ten_of_ten_failed_jobs_are_still_running():
    rig = rig_for("accounting-lag", 28, exit_code=9)
    jobs = ",".join(rig.submit() for _ in range(10))
    rig.advance(28)
    assert rig.queue() == []
    assert rig.accounted(jobs, fields="state,exitcode,end") == ["RUNNING|0:0|Unknown"] * 10
    rig.advance(30)
    rows = ["10|FAILED|9:0", "10.batch|FAILED|9:0", "10.extern|COMPLETED|0:0"]
    assert rig.accounted("10", "-D", fields="jobid,state,exitcode") == rows


@pytest.mark.parametrize(("calls_per_second", "fails"), [(20, True), (2, False)])
def test_reframe_the_ports_part_fast_pollers_from_slow_ones(calls_per_second, fails):
    assert LIBRARY["port-exhaustion"].workload[0].clients == 45
    rig, statuses = rig_for("port-exhaustion", 8), set()
    for _ in range(60):
        statuses.add(rig.run("sacct").status)
        rig.advance(1 / calls_per_second)
    assert (1 in statuses) == fails


def test_e3sm_a_few_jobs_crash_more_of_the_large_ones_and_all_are_noisy():
    rig, crashed = rig_for("job-crash", 60), []
    groups = LIBRARY["job-crash"].workload
    for group in groups:
        jobs = [int(rig.submit("-N", str(group.nodes))) for _ in range(group.count)]
        while rig.cluster.controller.unfinished:
            rig.advance(60)
        assert all("_is_a_lwp" in rig.log(job) for job in jobs)
        crashed.append(sum("CANCELLED AT" in rig.log(job) for job in jobs))
    assert 0 < crashed[0] < crashed[1]
    assert 0.05 <= sum(crashed) / sum(group.count for group in groups) <= 0.1
