"""srun's rules that need a clock, a fault or a look at the journal. Its tasks here are scripted."""

import signal

import pytest

from fakeslurm.journal.records import Called
from fakeslurm.model.running.scripted import ScriptedProcesses
from fakeslurm.site.description import Gres, NodeConfig, PartitionConfig
from tests.harness import Harness


def cluster(version="24.11", seconds=3600, **config):
    """Every task runs for that long. `launches` has what they were started with."""
    harness = Harness(version, **config)
    harness.launches = []

    def run(launch, on_exit):
        harness.launches.append(launch)

        def exit_all(_rank, status, _usage):
            for rank in range(len(launch.tasks)):
                on_exit(rank, status, None)

        return ScriptedProcesses(harness.clock, seconds, 0, exit_all)

    harness.machine.run = run
    return harness


def rows(harness):
    return harness.output("sacct", "-nP", "-o", "jobid,state,exitcode").splitlines()


def send(harness, srun, number):
    srun.runner.signal(number)
    harness.clock.advance(0)


def test_a_steps_own_time_limit_ends_the_step_and_not_the_job():
    harness = cluster()
    harness.submit("-J", "long")
    srun = harness.run("srun", "--jobid=1", "-t1", "work")
    harness.advance(59)
    assert srun.status is None
    harness.advance(1)
    assert srun.status == 128 + signal.SIGTERM
    assert srun.stderr == "srun: error: node1: task 0: Terminated\nsrun: Force Terminated StepId=1.0\n"
    assert rows(harness) == ["1|RUNNING|0:0", "1.batch|RUNNING|0:0", "1.0|TIMEOUT|0:15"]


@pytest.mark.parametrize(("version", "derived"), [("24.11", "0:15"), ("22.05", "0:0")])
def test_the_time_limit_of_sruns_own_job(version, derived):
    harness = cluster(version)
    srun = harness.run("srun", "-t1", "work")
    harness.advance(60)
    assert srun.stderr.startswith("srun: Job step aborted: Waiting up to 32 seconds")
    assert rows(harness) == ["1|TIMEOUT|0:0", "1.0|CANCELLED|0:15"]
    assert harness.output("sacct", "-nXPo", "derivedexitcode") == f"{derived}\n"


@pytest.mark.parametrize(
    ("version", "lines"),
    [
        ("24.11", ["Step created for StepId=1.1"]),
        (
            "22.05",
            [
                "Job 1 step creation temporarily disabled, retrying (Requested nodes are busy)",
                "Step created for job 1",
            ],
        ),
    ],
)
def test_a_step_waits_for_the_one_that_has_its_cpus(version, lines):
    harness = cluster(version, seconds=10)
    harness.submit("-J", "long")
    first, second = (harness.run("srun", "--jobid=1", "work") for _ in range(2))
    harness.advance(10)
    assert (first.status, second.status) == (0, None)
    harness.advance(10)
    assert (second.status, second.stderr.splitlines()) == (0, [f"srun: {line}" for line in lines])


def test_a_waiting_step_fails_when_its_job_ends():
    harness = cluster()
    harness.submit("-J", "minute")
    _, second = (harness.run("srun", "--jobid=1", "work") for _ in range(2))
    harness.advance(60)
    assert second.status == 1
    assert second.stderr.endswith(
        "Unable to create step for job 1: Job/step already completing or completed\n"
    )


def test_immediate_gives_up_after_its_seconds_with_the_chosen_status():
    harness = cluster()
    harness.submit("-J", "long", "-N4", "--exclusive")
    srun = harness.run("srun", "-I5", "work", env={"SLURM_EXIT_IMMEDIATE": "9"})
    harness.advance(4)
    assert srun.status is None
    harness.advance(1)
    assert srun.status == 9
    assert rows(harness)[-1] == "2|CANCELLED by 0|0:0"


def test_a_signal_revokes_a_pending_allocation():
    harness = cluster()
    srun = harness.run("srun", "--hold", "work")
    send(harness, srun, signal.SIGINT)
    assert (srun.status, srun.stderr.splitlines()[-1]) == (1, "srun: Job allocation 1 has been revoked")
    assert harness.output("squeue", "-h") == ""


def test_only_two_interrupts_within_a_second_end_the_step():
    harness = cluster()
    srun = harness.run("srun", "-n2", "work")
    for _ in range(2):
        harness.advance(2)
        send(harness, srun, signal.SIGINT)
    assert (
        srun.stderr
        == "srun: interrupt (one more within 1 sec to abort)\nsrun: StepId=1.0 tasks 0-1: running\n" * 2
    )
    send(harness, srun, signal.SIGINT)
    assert srun.status == 128 + signal.SIGINT
    assert rows(harness) == ["1|CANCELLED by 0|0:0", "1.0|CANCELLED by 0|0:2"]


def test_when_srun_dies_its_step_ends_and_frees_the_jobs_cpus():
    harness = cluster()
    harness.submit("-J", "long")
    harness.run("srun", "--jobid=1", "work").runner.abandon()
    assert harness.run("srun", "--jobid=1", "work").status is None
    assert rows(harness)[2:] == ["1.0|CANCELLED|0:15", "1.1|RUNNING|0:0"]


def test_a_requeued_job_starts_with_no_steps():
    harness = cluster()
    harness.submit("-J", "long")
    harness.run("srun", "--jobid=1", "work")
    harness.output("scontrol", "requeue", "1")
    harness.advance(121)
    harness.run("srun", "--jobid=1", "-I", "work")
    assert rows(harness)[-1] == "1.0|RUNNING|0:0"


def test_the_journal_has_the_job_and_no_command_line_or_exported_value():
    harness = cluster(seconds=0)
    harness.output("srun", "-n2", "--export=ALL,KEY=hush", "--exp", "hush", "work", "--password=hush")
    [call] = [entry for entry in harness.journal if isinstance(entry, Called)]
    assert (call.submitted, call.argv[:2]) == ("1", ["srun", "-n2"])
    assert "hush" not in repr(harness.journal)


@pytest.mark.parametrize(
    ("options", "seen"),
    [
        (["--gpus-per-task=2"], ["0,1", "2,3"]),
        (["-G4", "--gpu-bind=single:1"], ["0", "1"]),
        (["-G4", "--gpu-bind=map_gpu:3,1"], ["3", "1"]),
        (["-G4", "--gpu-bind=mask_gpu:0x5*2"], ["0,2", "0,2"]),
        (["-G4", "--gpu-bind=closest"], ["0,1,2,3"] * 2),
    ],
)
def test_each_task_sees_the_gpus_that_it_is_bound_to(options, seen):
    nodes = (NodeConfig("gpu1", gres=(Gres("gpu", None, 4),)),)
    harness = cluster(seconds=0, nodes=nodes, partitions=(PartitionConfig("all", ("gpu1",), default=True),))
    harness.output("srun", "-n2", *options, "work")
    assert [task.environment["CUDA_VISIBLE_DEVICES"] for task in harness.launches[0].tasks] == seen


@pytest.mark.parametrize("ranks", ["0-999999999", "0-99999999999999999999", "*", "5-1", "0,0", "\udcff"])
def test_an_absurd_multi_prog_file_is_refused_or_run_at_once(ranks):
    harness = cluster(seconds=0)
    harness.machine.files["conf"] = f"{ranks} work\n"
    assert harness.run("srun", "--multi-prog", "conf").status == (0 if ranks == "*" else 1)
