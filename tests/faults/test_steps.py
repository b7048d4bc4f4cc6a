import re

import pytest

from tests.faults.rig import Rig


def test_noise_on_failure_spares_healthy_jobs_and_changes_no_outcome():
    rig = Rig("stepd-noise:when=failure,lines=3,times=1")
    rig.submit()
    rig.submit("-J", "fail")
    rig.advance(10)
    assert rig.log(1) == ""
    assert len(set(re.findall(r"_is_a_lwp: open\(\) /proc/(\d+)/status", rig.log(2)))) == 3
    assert rig.accounted("2", fields="state,exitcode") == ["FAILED|3:0"]


@pytest.mark.parametrize(
    "message", ["srun: got SIGCONT", "slurmstepd-n1: odd", "[2026-01-02T03:04:05.678] odd"]
)
def test_a_message_that_has_a_prefix_gets_no_second_one(message):
    rig = Rig(f'stepd-noise:message="{message}"')
    rig.submit()
    assert rig.log() == f"{message}\n"


@pytest.mark.parametrize(
    ("version", "prefix"),
    [("22.05", "slurmstepd: "), ("24.11", "slurmstepd: "), ("26.05", "[2030-01-07T12:00:00.000] ")],
)
def test_noise_starts_as_the_releases_own_lines_do(version, prefix):
    rig = Rig("stepd-noise:message=[odd]", version=version)
    rig.submit()
    assert rig.log() == f"{prefix}error: [odd]\n"


@pytest.mark.parametrize(
    ("version", "ending"), [("22.05", ""), ("24.11", ""), ("26.05", " DUE to SIGNAL Killed")]
)
def test_a_crash_leaves_the_releases_kill_line(version, ending):
    rig = Rig("job-crash:at=5s", version=version)
    rig.submit("-J", "long")
    rig.advance(5)
    assert rig.log().endswith(f" error: *** JOB 1 ON node1 CANCELLED AT 2030-01-07T12:00:05{ending} ***\n")
    assert rig.accounted("1", "-D", fields="state,exitcode") == ["FAILED|0:9", "CANCELLED|0:9"]


def test_a_job_that_ends_before_at_is_neither_struck_nor_counted():
    rig = Rig("job-crash:at=20s,times=1")
    rig.submit("-J", "fail")
    rig.submit("-J", "long")
    rig.advance(20)
    assert rig.accounted("1,2", fields="exitcode,elapsed") == ["3:0|00:00:10", "0:9|00:00:20"]


def test_speed_scales_at_with_a_scripted_run():
    rig = Rig("job-crash:at=50s", speed=10)
    rig.submit("-J", "minute")
    rig.advance(5)
    assert rig.truth() == "FAILED"


def test_an_injected_fault_reaches_jobs_that_already_run():
    rig = Rig()
    rig.submit("-J", "long")
    rig.advance(10)
    rig.inject("job-crash:at=15s")
    assert rig.truth() == "RUNNING"
    rig.advance(5)
    assert rig.truth() == "FAILED"


def test_a_healed_fault_strikes_no_more():
    rig = Rig("job-crash:at=15s")
    rig.submit("-J", "minute")
    rig.heal()
    rig.advance(60)
    assert rig.truth() == "COMPLETED"


def test_per_node_each_node_has_the_chance():
    def crashes(per, nodes):
        rig = Rig(f"job-crash:probability=0.1,per={per}")
        rig.submit("-N", nodes, "-a", "1-400")
        return len(rig.firings())

    assert 25 <= crashes("node", "1") <= 60
    assert 25 <= crashes("job", "4") <= 60
    assert 110 <= crashes("node", "4") <= 170  # 400 * (1 - 0.9**4) is 138


OOM_KILLED = (
    "error: Detected 1 oom_kill event in StepId=1.batch. Some of the step tasks have been OOM Killed."
)


@pytest.mark.parametrize(
    ("version", "line"),
    [
        (
            "22.05",
            "slurmstepd: error: Detected 1 oom-kill event(s) in StepId=1.batch. "
            "Some of your processes may have been killed by the cgroup out-of-memory handler.",
        ),
        ("24.11", f"slurmstepd: {OOM_KILLED}"),
        ("26.05", f"[2030-01-07T12:00:05.000] {OOM_KILLED}"),
    ],
)
def test_the_oom_killer_in_each_releases_words(version, line):
    rig = Rig("out-of-memory:at=5s", version=version)
    rig.submit("-J", "long")
    rig.advance(5)
    assert rig.output("squeue", "-h", "-t", "all", "-o", "%t %r") == "OOM OutOfMemory\n"
    assert (rig.log(), rig.accounted(fields="exitcode")) == (f"{line}\n", ["0:125"])


def test_without_kill_the_script_runs_to_its_end():
    rig = Rig("out-of-memory:at=5s,kill=false")
    rig.submit("-J", "minute")
    rig.advance(60)
    assert rig.accounted(fields="state,exitcode,elapsed") == ["OUT_OF_MEMORY|0:125|00:01:00"]


def test_a_job_that_ends_exactly_at_the_moment_of_a_fault_is_spared():
    for kind in "job-crash", "out-of-memory", "node-failure", "preemption":
        for at, spared in (59.9, False), (60, True):
            rig = Rig(f"{kind}:at={at}")
            rig.submit("-J", "minute")
            rig.advance(61)
            assert (rig.accounted() == ["COMPLETED"], not rig.firings()) == (spared, spared), (kind, at)
