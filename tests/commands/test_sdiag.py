"""sdiag's figures that depend on the clock, or on faults."""

import re

from tests.faults.rig import Rig


def figure(slurm, label):
    return int(re.search(rf"{label}[^\n]*?: *([0-9]+)", slurm.output("sdiag"))[1])


def test_pending_and_running_jobs_are_counted_every_thirty_seconds():
    slurm = Rig()
    slurm.submit("-J", "long")
    slurm.submit("-H", "-a", "1-3")
    slurm.advance(29)
    assert (figure(slurm, "Jobs running"), figure(slurm, "Jobs pending")) == (0, 0)
    slurm.advance(2)
    slurm.output("scancel", "1", "2")
    assert (figure(slurm, "Jobs running"), figure(slurm, "Jobs pending")) == (1, 3)
    slurm.advance(30)
    assert (figure(slurm, "Jobs running"), figure(slurm, "Jobs pending")) == (0, 0)


def test_midnight_clears_the_totals_of_jobs_and_keeps_those_of_requests():
    slurm = Rig()
    slurm.submit()
    assert figure(slurm, "Jobs submitted") == 1
    slurm.advance(12 * 3600)
    assert (figure(slurm, "Jobs submitted"), figure(slurm, "REQUEST_SUBMIT_BATCH_JOB")) == (0, 1)


def test_a_request_that_never_arrives_is_not_counted():
    slurm = Rig("controller-outage")
    assert slurm.finish("squeue")[0].status == 1
    slurm.heal()
    slurm.output("squeue")
    assert figure(slurm, "REQUEST_JOB_INFO") == 1


def test_updates_that_accounting_lacks_are_in_the_agents_queue():
    slurm = Rig("accounting-lag")
    slurm.submit()
    assert figure(slurm, "DBD Agent queue size") > 0
    slurm.heal()
    assert figure(slurm, "DBD Agent queue size") == 0
