"""Each finding has a client that provokes it, and near twins that do not."""

import pytest

from tests.audit.stage import Stage


def test_a_client_that_never_called_slurm_fails():
    stage = Stage().exit()
    assert (stage.found, stage.result.verdict) == ([("no-calls",)], "fail")


def test_one_call_is_enough_to_pass():
    stage = Stage()
    stage.run("sinfo")
    assert (stage.exit().found, stage.result.verdict) == ([], "pass")


def test_nothing_that_depends_on_the_end_is_found_before_it():
    stage = Stage()
    assert stage.found == []
    stage.submit("-J", "long")
    stage.advance(60)
    assert stage.found == []


def test_each_unmodelled_feature_is_named_once():
    stage = Stage()
    stage.repeat(2, 1, "sreport", "cluster", "utilization")
    assert stage.found == [("unsupported",)]
    assert stage.finding("unsupported").message == "In 2 calls, fakeslurm does not model sreport."


def test_what_slurm_itself_refuses_is_not_unsupported():
    stage = Stage()
    assert stage.run("squeue", "--no-such-option").status == 1
    assert stage.exit().found == []


@pytest.mark.parametrize(
    ("status", "client_exit", "words"),
    [
        (3, "zero", "exited with status 3"),
        (-9, "zero", "died of SIGKILL"),
        (3, "any", None),
        (0, "zero", None),
    ],
)
def test_a_failing_client(status, client_exit, words):
    stage = Stage(toml=f"expect.client_exit = '{client_exit}'")
    stage.run("squeue")
    assert stage.exit(status).found == ([("client-failed",)] if words else [])
    assert not words or words in stage.finding("client-failed").message


def test_a_failure_comes_with_the_call_that_went_wrong():
    stage = Stage("accounting-outage")
    stage.advance(2)
    stage.run("sacct", "-j", "1")
    stage.run("sinfo")
    assert stage.exit(1).finding("client-failed").evidence == (
        "at 2.00 s, call 1 `sacct -j 1` failed: Connection refused [accounting-outage]",
        "at 2.00 s, call 2 `sinfo` exited 0",
    )


def test_a_hung_client_is_blamed_for_that_alone():
    stage = Stage(toml="expect.client_exit = 'any'")
    stage.submit("-J", "long")
    assert stage.exit(-9, timed_out=True).found == [("client-timeout",)]


@pytest.mark.parametrize(("wait", "leaks"), [(0, True), (5, True), (7.4, True), (7.5, False), (10, False)])
def test_a_job_leaks_if_it_outlives_the_client_by_more_than_a_moment(wait, leaks):
    stage = Stage()
    stage.submit()
    stage.advance(wait)
    assert stage.exit().found == ([("leaked-job", "1")] if leaks else [])


@pytest.mark.parametrize(("runtime", "leaks"), [(2, True), (1, False)])
def test_a_short_job_leaks_if_the_client_never_waited(runtime, leaks):
    stage = Stage(toml=f"outcomes = [{{ runtime = {runtime} }}]")
    stage.submit()
    assert stage.exit().found == ([("leaked-job", "1")] if leaks else [])


@pytest.mark.parametrize(
    ("fault", "command", "pause", "leaks"),
    [
        ("controller-outage:mode=auth,commands=squeue,delay=0", "squeue", 0, True),
        ("squeue-gap", "squeue", 1, True),
        ("odd-state", "squeue", 0, True),
        ("accounting-outage", "sacct", 0, True),
        ("stale-id:delay=1m", "sacct", 0, True),
        ("accounting-outage", "sacct", 1, False),
        ("squeue-gap", "squeue", 5, False),
        ("stepd-noise", "squeue", 0, False),
    ],
)
def test_a_client_that_leaves_on_a_bad_answer_gets_no_moment(fault, command, pause, leaks):
    stage = Stage(fault)
    stage.submit()
    stage.advance(9 - pause)
    stage.run(command, "-j", "1")
    stage.advance(pause)
    assert (("leaked-job", "1") in stage.exit().found) == leaks


@pytest.mark.parametrize(("condition", "found"), [("afterok", [("leaked-job", "2")]), ("afternotok", [])])
def test_a_job_that_has_yet_to_run_gets_no_moment(condition, found):
    stage = Stage(toml="outcomes = [{runtime = '0.5s'}]")
    stage.submit(f"--dependency={condition}:{stage.submit()}", "--kill-on-invalid-dep=yes")
    assert stage.exit().found == found


@pytest.mark.parametrize(("polls", "status", "leaks"), [(5, 0, True), (6, 0, False), (6, 1, True)])
def test_a_client_that_has_long_done_without_sacct_keeps_its_moment(polls, status, leaks):
    stage = Stage(toml="cluster.accounting = false")
    stage.submit()
    stage.advance(9 - polls)
    for _ in range(polls):
        stage.advance(1)
        assert stage.run("sacct", "-j", "1").status == 1
    assert (("leaked-job", "1") in stage.exit(status).found) == leaks


def test_a_job_that_ends_after_the_grace_has_leaked_all_the_same():
    stage = Stage()
    stage.submit()
    stage.exit().advance(60)
    assert stage.found == [("leaked-job", "1")]


def test_a_held_job_leaks_unless_it_is_cancelled():
    stage = Stage()
    stage.submit("--hold")
    stage.run("scancel", stage.submit("--hold"))
    assert stage.exit().found == [("leaked-job", "1")]


def test_a_cancel_that_failed_or_only_signalled_is_none():
    stage = Stage("controller-outage:commands=scancel,times=1,delay=0")
    assert stage.run("scancel", stage.submit("-J", "long")).status != 0
    assert stage.run("scancel", "--signal=CONT", "--batch", stage.submit("-J", "long")).status == 0
    assert stage.exit().found == [("leaked-job", "1", "2")]


def test_only_an_arrays_uncancelled_tasks_leak():
    stage = Stage()
    stage.submit("-J", "long", "--array=0-3%1")
    stage.run("scancel", "1_0", "1_3")
    assert stage.exit().found == [("leaked-job", "1_1", "1_2")]


def test_a_requeued_job_leaks_and_a_completing_one_does_not():
    stage = Stage("preemption:at=1s,requeue=true,times=1", "slow-completing:delay=1h")
    stage.submit()
    stage.submit()
    stage.advance(20)
    assert stage.exit().found == [("leaked-job", "1")]


def test_other_peoples_jobs_are_not_leaks():
    stage = Stage(toml="background = { users = 2, jobs = 10 }")
    assert stage.output("squeue", "-h")
    assert stage.exit().found == []


def test_a_journal_that_stops_within_the_grace_proves_no_leak():
    stage = Stage()
    stage.submit("-J", "long")
    stage.exit().journal.pop()
    assert (stage.found, stage.result.verdict) == ([], "inconclusive")


def test_a_blind_retry_after_a_lost_reply_is_a_duplicate():
    stage = Stage("lost-reply")
    assert stage.try_to_submit().status == 1
    stage.advance(1)
    stage.submit()
    assert stage.found == [("duplicate-submit", "1", "2")]
    first, second = stage.finding("duplicate-submit").evidence
    assert "call 1" in first and "created job 1, but reported: Socket timed out" in first
    assert second.startswith("at 1.00 s, call 2") and second.endswith("created job 2")


def test_identical_submissions_on_purpose_are_not_duplicates():
    stage = Stage("lost-reply:skip=1")
    for _ in range(4):
        stage.try_to_submit()
    assert stage.found == [("duplicate-submit", "2", "3")]


def test_a_retry_after_a_lost_request_is_no_duplicate():
    stage = Stage("lost-reply:effect=false")
    stage.try_to_submit()
    stage.submit()
    assert stage.found == []


def test_different_work_after_a_lost_reply_is_no_duplicate():
    stage = Stage("lost-reply")
    stage.try_to_submit()
    stage.output("sbatch", "--parsable", "--wrap", "false")
    assert stage.found == []


def test_seeing_the_first_job_afterwards_is_too_late():
    stage = Stage("lost-reply")
    stage.try_to_submit()
    stage.submit()
    stage.output("squeue")
    assert stage.found == [("duplicate-submit", "1", "2")]


@pytest.mark.parametrize(("cancelled", "left"), [("1", "23"), ("2", "13"), ("12", None), ("23", None)])
def test_cancelling_all_copies_but_one_mends_it(cancelled, left):
    stage = Stage("lost-reply:times=2")
    for _ in range(3):
        stage.try_to_submit()
    stage.output("scancel", *cancelled)
    assert stage.found == ([("duplicate-submit", *left)] if left else [])


@pytest.mark.parametrize(
    ("cancelled", "duplicate"), [(["1_0"], True), (["1"], False), (["1_0", "3_1"], False)]
)
def test_an_array_is_a_duplicate_while_any_task_runs_twice(cancelled, duplicate):
    stage = Stage("lost-reply")
    stage.try_to_submit("--array=0-1")
    assert stage.submit("--array=0-1") == "3"
    stage.output("scancel", *cancelled)
    assert stage.found == ([("duplicate-submit", "1", "3")] if duplicate else [])


def test_a_submission_made_while_the_first_still_waits_is_no_retry():
    stage = Stage("lost-reply:delay=10s")
    stage.try_to_submit()
    stage.advance(1)
    stage.submit()
    stage.advance(20)
    assert stage.found == []


def test_giving_up_on_a_hung_sbatch_and_retrying_is_a_duplicate():
    stage = Stage("controller-outage:mode=timeout,times=1,delay=10s")
    hung = stage.try_to_submit()
    stage.advance(1)
    hung.runner.abandon()
    stage.submit()
    stage.advance(20)
    assert stage.found == [("duplicate-submit", "2", "1")]


def test_a_requeue_is_no_duplicate():
    stage = Stage("preemption:at=1s,requeue=true,times=1")
    stage.submit()
    stage.advance(300)
    assert (stage.exit().found, stage.result.verdict) == ([], "pass")


def test_faults_that_never_fired_make_it_inconclusive_unless_it_failed():
    stage = Stage("accounting-outage")
    stage.run("squeue")
    assert stage.exit().result.verdict == "inconclusive"
    assert stage.exit(1).result.verdict == "fail"


@pytest.mark.parametrize("fault", ["accounting-outage", "port-exhaustion"])
@pytest.mark.parametrize(("command", "verdict"), [("squeue", "inconclusive"), ("sacct", "pass")])
def test_an_injected_fault_counts_and_so_does_a_port_budget_that_was_drawn_on(fault, command, verdict):
    stage = Stage()
    stage.inject(fault)
    stage.run(command)
    assert stage.exit().result.verdict == verdict
