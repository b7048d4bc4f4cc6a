"""Waiting, failing, timing out, being cancelled or refused, and a controller that restarts."""

import signal

import pytest

from fakeslurm import Cluster
from fakeslurm.releases import RELEASES
from fakeslurm.scenario import ScenarioError, parse_fault
from fakeslurm.vocabulary.states import State
from tests.faults.rig import Rig
from tests.shell import until

FAILED = "sbatch: error: Batch job submission failed: "


def rows(rig, job="1"):
    return rig.accounted(job, "-D", fields="jobid,state,exitcode")


@pytest.mark.parametrize(
    ("fault", "reason"),
    [
        ("queue-wait:delay=3h", "Priority"),
        ("queue-wait:delay=3h,reason=ReqNodeNotAvail", "ReqNodeNotAvail, UnavailableNodes:node4"),
        ("maintenance:delay=3h", "ReqNodeNotAvail, Reserved for maintenance"),
    ],
)
def test_a_job_waits_for_hours_and_then_runs(fault, reason):
    rig = Rig(fault)
    rig.submit("-J", "minute")
    rig.advance(3 * 3600 - 1)
    assert rig.queue("%T|%r") == [f"PENDING|{reason}"]
    rig.advance(1)
    assert rig.queue("%T|%r") == ["RUNNING|None"]


def test_maintenance_is_a_reservation_that_goes_again():
    rig = Rig("maintenance:delay=1h")
    rig.submit()
    assert "MAINT" in rig.output("scontrol", "show", "reservation")
    rig.heal()
    assert "MAINT" not in rig.output("scontrol", "show", "reservation")
    assert rig.truth() is State.COMPLETED


@pytest.mark.parametrize("version", RELEASES)
def test_the_later_tasks_of_an_array_wait_once_and_together(version):
    rig = Rig("queue-wait:skip=1,delay=1h", version=version)
    rig.submit("-a", "0-3")
    assert rig.accounted(fields="jobid,state") == ["1_0|COMPLETED", "1_[1-3]|PENDING"]
    rig.advance(3600)
    assert rig.accounted() == ["COMPLETED"] * 4


@pytest.mark.parametrize(
    ("fault", "expected"),
    [
        ("job-exit:at=5s,exit_code=9", ["1|FAILED|9:0", "1.batch|FAILED|9:0"]),
        ("time-limit:at=5s", ["1|TIMEOUT|0:0", "1.batch|CANCELLED|0:15"]),
        ("admin-cancel:at=5s", ["1|CANCELLED by 0|0:0", "1.batch|CANCELLED|0:15"]),
        ("never-starts", ["1|CANCELLED by 0|0:0"]),
        ("never-starts:state=deadline", ["1|DEADLINE|1:0"]),
        ("controller-restart:after=1s,duration=4s,state=false", ["1|CANCELLED|0:0", "1.batch|CANCELLED|0:0"]),
    ],
)
def test_a_job_ends_after_five_seconds_as_real_slurm_records_it(fault, expected):
    rig = Rig(fault)
    rig.submit("-J", "minute")
    rig.advance(4.9)
    assert rig.accounted()[0] in ("PENDING", "RUNNING")
    rig.advance(0.1)
    assert rows(rig) == expected


def test_a_script_gets_its_warning_before_the_time_limit(tmp_path):
    script = "trap 'echo warned; exit' USR1; touch ready; sleep 600 & wait"
    with Cluster(clock="manual", faults=["time-limit:at=1m"]) as cluster:
        cluster.command("sbatch", "-D", str(tmp_path), "--signal=B:USR1@30", "--wrap", script)
        until(lambda: (tmp_path / "ready").exists())
        cluster.advance(60)
        until(lambda: "warned" in (tmp_path / "slurm-1.out").read_text())


def test_a_fault_for_requeued_jobs_is_not_used_up_by_other_jobs():
    rig = Rig("preemption:at=1s,times=1,requeue=true", "queue-wait:only_requeued=true,times=1")
    for _ in range(2):
        rig.submit("-J", "minute")
    rig.advance(600)
    assert rig.queue() == ["1 PENDING"]


def test_a_suspended_job_goes_on_where_it_was():
    rig = Rig("suspension:at=10s,delay=1h")
    rig.submit("-J", "minute")
    rig.advance(3600)
    assert (rig.queue(), rig.accounted()) == (["1 SUSPENDED"], ["SUSPENDED"])
    rig.advance(60)
    assert rig.accounted(fields="state,elapsed") == ["COMPLETED|00:01:00"]


@pytest.mark.parametrize(
    "kind", ["controller-outage", "controller-outage:mode=timeout", "controller-restart"]
)
def test_no_job_changes_state_while_the_controller_is_away(kind):
    rig = Rig(f"{kind}{',' if ':' in kind else ':'}after=1s,duration=5m")
    rig.submit("-J", "minute", "-N", "4", "--exclusive"), rig.submit()
    rig.advance(300)
    assert rig.accounted("1,2") == ["RUNNING", "PENDING"]
    rig.advance(1)
    assert rig.accounted("1,2", fields="state,elapsed") == ["COMPLETED|00:05:01", "COMPLETED|00:00:00"]


@pytest.mark.parametrize("keys", ["commands=squeue", "times=5", "mode=auth", "probability=0.5"])
def test_jobs_go_on_when_only_some_calls_fail(keys):
    rig = Rig(f"controller-outage:after=1s,{keys}")
    rig.submit("-J", "minute")
    rig.advance(60)
    assert rig.accounted() == ["COMPLETED"]


def test_a_restart_without_state_forgets_every_job_and_counts_on():
    rig = Rig("controller-restart:state=false")
    rig.submit(), rig.submit("-J", "long", "-N", "4", "--exclusive"), rig.submit("-a", "0-1")
    booted = rig.output("scontrol", "show", "config")
    rig.advance(31)
    assert rig.output("squeue", "-h", "-t", "all") == ""
    assert rig.accounted("1,2,3") == ["COMPLETED", "CANCELLED", "CANCELLED"]
    assert rig.submit("-N", "4") == "4" and rig.truth(4) is State.COMPLETED
    boot_line = next(line for line in booted.splitlines() if line.startswith("BOOT_TIME"))
    assert boot_line not in rig.output("scontrol", "show", "config")


def test_a_restart_cannot_spare_some_calls():
    with pytest.raises(ScenarioError, match="use controller-outage"):
        parse_fault("controller-restart:commands=squeue")


@pytest.mark.parametrize(
    ("error", "words"),
    [
        ("unexpected", "Unexpected message received"),
        ("reset", "Connection reset by peer"),
        ("zero-bytes", "Zero Bytes were transmitted or received"),
    ],
)
def test_a_lost_reply_has_other_wordings(error, words):
    rig = Rig(f"lost-reply:error={error}")
    result = rig.run("sbatch", "--wrap", "true")
    assert (result.status, result.stdout, result.stderr) == (1, "", f"{FAILED}{words}\n")
    assert rig.accounted() == ["COMPLETED"]


def test_an_unsaved_script_leaves_no_job_and_skips_its_id():
    rig = Rig("submit-refusal:reason=unsaved")
    result = rig.run("sbatch", "--wrap", "true")
    assert (result.status, result.stderr) == (1, f"{FAILED}I/O error writing script/environment to file\n")
    assert (rig.accounted(), rig.submit()) == ([], "2")


def test_other_jobs_of_the_users_fill_the_submit_limit():
    rig = Rig("submit-refusal")
    result = rig.run("sbatch", "--wrap", "true")
    assert result.stderr.startswith(f"sbatch: error: QOSMaxSubmitJobPerUserLimit\n{FAILED}Job violates")
    assert (result.status, rig.submit()) == (1, "1")


@pytest.mark.parametrize("version", RELEASES)
def test_with_a_full_job_table_sbatch_complains_sleeps_and_succeeds(version):
    result, seconds = Rig("submit-refusal:reason=table-full", version=version).finish(
        "sbatch", "--wrap", "true"
    )
    assert (result.status, result.stdout, seconds) == (0, "Submitted batch job 1\n", 15)
    assert result.stderr.startswith("sbatch: error: ") and result.stderr.endswith("sleeping and retrying\n")


@pytest.mark.parametrize(
    "argv",
    [
        "sbatch --wrap true",
        "squeue",
        "sacct",
        "scancel 9",
        "scontrol show job",
        "sinfo",
        "sacctmgr show qos",
        "srun true",
        "sshare",
    ],
)
def test_a_command_cannot_read_its_configuration(argv):
    rig, command = Rig("config-error"), argv.split()[0]
    result = rig.run(*argv.split())
    assert (result.status, result.stdout) == (1, "")
    assert result.stderr == (
        f"{command}: error: Invalid user for SlurmUser slurm, ignored\n"
        f"{command}: fatal: Unable to process configuration file\n"
    )
    assert not rig.cluster.controller.jobs


@pytest.mark.parametrize("entity", ["associations", "user", "account"])
def test_sacctmgr_lists_nothing(entity):
    rig = Rig("hidden-accounts:times=1")
    assert rig.output("sacctmgr", "-nP", "show", entity) == ""
    assert "root" in rig.output("sacctmgr", "-nP", "show", entity)


def test_the_client_is_signalled_once():
    rig, signals = Rig("client-interrupt:at=5s,signal=term"), []
    rig.cluster.signal_client = signals.append
    rig.submit("-J", "minute"), rig.submit("-J", "minute")
    rig.advance(60)
    assert signals == [signal.SIGTERM]


def test_the_new_files_that_a_script_names_show_late(tmp_path):
    (tmp_path / "input").write_text("in\n")
    script = 'o="out-$SLURM_JOB_ID"; cat input > "$o.txt"; echo aside > "$(echo unnamed | tr u U)"'
    with Cluster(clock="manual", faults=["late-files:delay=30s"]) as cluster:
        cluster.command("sbatch", "--wait", "-D", str(tmp_path), "--wrap", script)
        assert sorted(path.name for path in tmp_path.glob("[!.]*")) == ["Unnamed", "input", "slurm-1.out"]
        cluster.advance(30)
        assert (tmp_path / "out-1.txt").read_text() == "in\n"


def test_a_late_file_shows_for_the_next_job_and_when_the_cluster_stops(tmp_path):
    with Cluster(clock="manual", faults=["late-files:delay=1h"]) as cluster:
        for script in "echo 1 > first", "cp first second":
            cluster.command("sbatch", "--wait", "-D", str(tmp_path), "--wrap", script)
        assert not (tmp_path / "second").exists()
    assert (tmp_path / "second").read_text() == "1\n"
