"""`pass` means tested: each trouble with a client that never meets it, and one that does."""

import pytest

from tests.audit.stage import Stage

SQUEUE, SACCT, SINFO = ["squeue", "-j", "1"], ["sacct", "-j", "1"], ["sinfo"]


def polling(look, *faults, toml="", first=0):
    """One job, and a look every second from `first` until the job is long over."""
    stage = Stage(*faults, toml=toml)
    stage.submit()
    stage.advance(first)
    stage.repeat(15, 1, *look)
    return stage.exit().result


@pytest.mark.parametrize(
    ("faults", "toml", "blind", "seeing", "reason"),
    [
        (["accounting-lag:events=end"], "", SQUEUE, SACCT, "never asked sacct"),
        (["accounting-lag:events=submit,stale_reads=1"], "", SQUEUE, ["sacct", "--name=wrap"], "sacct"),
        (["accounting-lag"], "", ["sacct", "-j", "99"], ["sacct"], "never asked sacct about a job"),
        (["stale-id"], "", SQUEUE, SACCT, "never asked sacct"),
        (["accounting-outage"], "", SQUEUE, SACCT, "never called sacct"),
        (["accounting-outage:mode=empty"], "", ["sacct", "-j", "99"], SACCT, "no row to leave out"),
        (["squeue-gap"], "", ["squeue", "--name=other"], SQUEUE, "no live job to leave out"),
        (["odd-state"], "", SACCT, SQUEUE, "odd state"),
        (["slow-completing"], "", SACCT, SQUEUE, "COMPLETING"),
        ([], "cluster.accounting = false", SQUEUE, SACCT, "never called sacct"),
        ([], "cluster.accounting = false", SINFO, ["scontrol", "show", "config"], "never called sacct"),
        ([], "cluster.min_job_age = '2s'", SACCT, SQUEUE, "purged"),
        ([], "background = { users = 2, jobs = 10 }", [*SQUEUE, "-o%i"], ["squeue"], "other users"),
    ],
)
def test_trouble_counts_only_if_the_client_met_it(faults, toml, blind, seeing, reason):
    result = polling(blind, *faults, toml=toml)
    assert result.verdict == "inconclusive"
    assert reason in result.reason
    assert polling(seeing, *faults, toml=toml).verdict == "pass"


@pytest.mark.parametrize(
    ("first", "then", "verdict"),
    [(0, None, "fail"), (8, None, "inconclusive"), (8, SQUEUE, "pass"), (8, SACCT, "pass")],
)
def test_leaving_on_a_failure_that_outlasted_the_job_is_no_pass(first, then, verdict):
    stage = Stage("controller-outage:mode=auth,commands=squeue,times=1")
    stage.submit()
    stage.advance(first)
    query = stage.run(*SQUEUE)
    stage.advance(4)
    assert query.status == 1
    if then:
        stage.output(*then)
    assert stage.exit().result.verdict == verdict


def test_a_lag_that_was_over_before_the_client_asked_tested_nothing():
    assert polling(SACCT, "accounting-lag:delay=5s", first=60).verdict == "inconclusive"


@pytest.mark.parametrize(("jobs", "verdict"), [(2, "inconclusive"), (3, "pass")])
def test_a_submit_limit_must_be_reached(jobs, verdict):
    stage = Stage(toml="cluster.max_submit_jobs = 2")
    for _ in range(jobs):
        while stage.try_to_submit().status:
            stage.advance(5)
    stage.advance(20)
    assert stage.exit().result.verdict == verdict


@pytest.mark.parametrize(("first", "verdict"), [(0, "inconclusive"), (30, "pass")])
def test_late_output_must_be_waited_for(first, verdict):
    assert polling(SQUEUE, "late-output:delay=20s", first=first).verdict == verdict


def test_noise_does_not_stand_in_for_a_crash_that_never_came():
    assert polling(SQUEUE, "stepd-noise").verdict == "pass"
    assert polling(SQUEUE, "stepd-noise", "job-crash:at=1h").verdict == "inconclusive"
