"""salloc's rules that need a clock or a fault. Its command here ends when the test says so."""

import signal

from fakeslurm.vocabulary import wait_status
from tests.faults.rig import Rig


def end_command(slurm, salloc, status):
    salloc.runner.child_changed(status)
    slurm.advance(0)


def test_the_command_outlives_the_time_limit_and_gives_the_exit_status():
    slurm = Rig()
    salloc = slurm.run("salloc", "-t1", "work")
    slurm.advance(60)
    assert salloc.stderr.endswith("has exceeded its time limit and its allocation has been revoked.\n")
    assert salloc.status is None
    end_command(slurm, salloc, wait_status.exited(0))
    assert (salloc.status, slurm.accounted()) == (0, ["TIMEOUT"])


def test_a_killed_salloc_leaves_a_running_job_but_no_pending_one():
    slurm = Rig()
    running, pending = slurm.run("salloc", "-N4", "--exclusive", "work"), slurm.run("salloc", "work")
    running.runner.abandon()
    pending.runner.abandon()
    assert slurm.queue() == ["1 RUNNING"]


def test_a_command_that_stops_is_given_up():
    slurm = Rig()
    salloc = slurm.run("salloc", "work")
    end_command(slurm, salloc, signal.SIGSTOP << 8 | 0x7F)
    assert (salloc.status, slurm.queue()) == (1, [])


def test_an_outage_fails_the_request():
    salloc, _ = Rig("controller-outage").finish("salloc", "work")
    assert salloc.status == 1
    assert salloc.stderr.splitlines()[-1].startswith("salloc: error: Job submit/allocate failed: ")


def test_an_outage_at_the_end_keeps_the_exit_status_and_does_not_leak_the_job():
    slurm = Rig()
    salloc = slurm.run("salloc", "work")
    slurm.inject("controller-outage")
    end_command(slurm, salloc, wait_status.exited(3))
    slurm.advance(600)
    slurm.heal()
    assert "salloc: error: Unable to clean up job allocation 1: " in salloc.stderr
    assert (salloc.status, slurm.accounted()) == (3, ["FAILED"])


def test_a_lost_node_revokes_the_job():
    slurm = Rig()
    salloc = slurm.run("salloc", "work")
    slurm.output("scontrol", "update", "nodename=node1", "state=down", "reason=broken")
    assert salloc.stderr.endswith("salloc: Job allocation 1 has been revoked.\n")
    assert slurm.accounted() == ["NODE_FAIL"]
