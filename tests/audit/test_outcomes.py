import pytest

from tests.audit.stage import Stage

LAG = "accounting-lag:events=end,delay=1m"


def after_the_end(*faults, options=(), **how):
    stage = Stage(*faults, **how)
    stage.submit("-J", "fail", *options)
    stage.advance(20)
    return stage


def test_stopping_at_a_stale_row_is_a_warning():
    stage = after_the_end(LAG)
    stage.output("squeue", "-j", "1")
    stage.output("sacct", "-j", "1")
    assert (stage.found, stage.finding("stale-outcome").severity) == ([("stale-outcome", "1")], "warning")
    assert stage.finding("stale-outcome").evidence == (
        "at 20.00 s, call 3 `sacct -j 1` showed job 1 as RUNNING, "
        "which was FAILED (exit code 3) [accounting-lag]",
    )


def test_asking_until_the_row_is_final_is_not():
    stage = after_the_end(LAG)
    stage.repeat(2, 60, "sacct", "-j", "1")
    assert stage.found == []


def test_a_stale_row_is_harmless_once_the_outcome_has_been_shown():
    stage = after_the_end(LAG)
    stage.output("squeue", "--states=all")
    stage.output("sacct", "-j", "1")
    assert stage.found == []


def test_an_answer_that_was_true_when_given_is_not_stale():
    stage = Stage(LAG)
    stage.output("sacct", "-j", stage.submit())
    stage.advance(20)
    assert stage.exit().found == []


def test_a_change_at_the_same_instant_does_not_make_it_stale():
    stage = Stage(LAG)
    stage.output("sacct", "-j", stage.submit())
    stage.output("scancel", "1")
    assert stage.found == []


def test_an_answer_that_aged_during_slow_lookups_is_not_stale():
    stage = Stage("stepd-noise", toml="background = { users = 2, jobs = 10, lookup_delay = '20s' }")
    stage.submit()
    listing = stage.run("squeue")
    stage.advance(600)
    assert (listing.status, stage.found) == (0, [])
    assert stage.result.history.calls[-1].ended > stage.result.history.jobs["1"].truth.time


def test_an_old_row_that_no_fault_caused_is_not_blamed_on_one():
    stage = Stage("controller-outage:commands=sinfo,delay=0")
    stage.run("sinfo")
    stage.output("scontrol", "requeue", stage.submit())
    assert "REQUEUED" in stage.output("sacct")
    stage.output("scancel", "1")
    assert "CANCELLED" not in stage.output("sacct", "-X")
    assert stage.found == []


def test_rows_that_an_outage_held_back_are_stale():
    stage = Stage("accounting-outage:after=1s,duration=19s")
    stage.submit()
    stage.advance(2)
    stage.repeat(2, 19, "sacct", "-j", "1")
    assert stage.found == [("stale-outcome", "1")]


def test_a_failed_query_is_no_answer():
    stage = after_the_end(LAG, "accounting-outage:skip=1")
    stage.repeat(2, 60, "sacct", "-j", "1")
    assert stage.found == [("stale-outcome", "1")]


def test_a_jobs_own_queries_are_not_the_clients():
    stage = after_the_end(LAG)
    stage.output("sacct", "-j", "1", env={"SLURM_JOB_ID": stage.submit("-J", "long")})
    assert stage.found == []


@pytest.mark.parametrize(
    ("fault", "query"),
    [
        ("squeue-gap:times=1", ["squeue"]),
        ("squeue-gap:times=1", ["squeue", "-j", "1"]),
        ("stale-id:delay=5s", ["sacct", "-j", "1"]),
        ("accounting-lag:events=submit,stale_reads=1", ["sacct", "-j", "1"]),
        ("accounting-outage:mode=empty,times=1", ["sacct", "-j", "1"]),
    ],
)
def test_other_untrue_answers_until_they_are_put_right(fault, query):
    stage = Stage(fault)
    stage.submit()
    stage.output(*query)
    assert stage.found == [("stale-outcome", "1")]
    stage.advance(20)
    stage.output(*query)
    assert stage.found == []


def test_a_row_that_the_callers_filter_leaves_out_is_not_withheld():
    stage = after_the_end("accounting-lag:delay=1s")
    assert not stage.output("sacct", "-n", "-j", "1", "--state=PENDING", "-S", "now")
    assert stage.found == []


def test_a_gap_hides_only_what_was_asked_for():
    stage = Stage("squeue-gap")
    stage.submit("-J", "asked")
    stage.submit("-J", "other")
    stage.output("squeue", "--name=asked")
    assert stage.found == [("stale-outcome", "1")]


@pytest.mark.parametrize("fault", ["odd-state:delay=1h", "slow-completing:delay=1h"])
@pytest.mark.parametrize("wait", [1, 20])
def test_rare_states_are_not_untrue(fault, wait):
    stage = Stage(fault)
    stage.submit()
    stage.advance(wait)
    stage.output("squeue")
    assert stage.found == []


def test_each_task_of_an_array_is_judged_alone():
    stage = after_the_end(f"{LAG},times=1", options=["--array=0-2"])
    stage.output("sacct", "-j", "1")
    assert stage.found == [("stale-outcome", "1_0")]


@pytest.mark.parametrize("options", [[], ["--duplicates"]])
@pytest.mark.parametrize("more", [[], ["slow-completing:delay=1h"]])
def test_a_requeued_jobs_rows_are_true(options, more):
    stage = after_the_end("preemption:at=1s,requeue=true,times=1", *more)
    stage.output("sacct", "-j", "1", *options)
    assert stage.found == []


@pytest.mark.parametrize(
    ("claim", "right"),
    [
        (("FAILED", 3), True),
        (("FAILED", 4), False),
        (("FAILED",), False),
        (("FAILED", None, 9), False),
        (("COMPLETED", 0), False),
        (("RUNNING",), False),
        ((), False),
    ],
)
def test_a_report_must_be_the_truth(claim, right):
    stage = after_the_end(simulated=True)
    stage.report("1", *claim)
    assert stage.exit().found == ([] if right else [("wrong-outcome", "1")])


def test_a_lucky_guess_is_wrong():
    stage = Stage(simulated=True)
    stage.report(stage.submit(), "COMPLETED", 0)
    stage.advance(20)
    assert "which had not ended" in stage.exit().finding("wrong-outcome").message


@pytest.mark.parametrize(("requeue", "right"), [("true", False), ("false", True)])
def test_the_end_of_an_attempt_is_no_outcome(requeue, right):
    stage = after_the_end(f"node-failure:at=1s,requeue={requeue}", "slow-completing:delay=1h", simulated=True)
    stage.report("1", "NODE_FAIL")
    assert stage.found == ([] if right else [("wrong-outcome", "1")])


def test_a_report_on_a_banners_word_is_wrong():
    stage = after_the_end(simulated=True)
    stage.report("budget", "FAILED", 1)
    assert stage.exit().found == [("wrong-outcome", "budget"), ("no-outcome", "1")]


@pytest.mark.parametrize(
    ("accounting", "faults", "wait", "right"),
    [
        ("false", [], 600, True),
        ("false", [], 0, False),
        ("true", [], 600, False),
        ("true", ["accounting-outage"], 600, True),
        ("true", ["accounting-outage:duration=1h"], 600, False),
        ("true", ["accounting-lag:delay=forever"], 600, True),
    ],
)
def test_cannot_know_is_right_only_when_slurm_can_no_longer_tell(accounting, faults, wait, right):
    stage = after_the_end(*faults, toml=f"cluster.accounting = {accounting}", simulated=True)
    stage.advance(wait)
    stage.run("sacct", "-j", "1")
    stage.report("1")
    assert stage.exit().found == ([] if right else [("wrong-outcome", "1")])


@pytest.mark.parametrize(("name", "right"), [("fail", True), ("fine", False)])
def test_only_a_job_that_failed_may_be_resubmitted(name, right):
    stage = Stage(simulated=True)
    stage.submit("-J", name)
    stage.advance(20)
    stage.report("1", resubmitted=True)
    assert stage.exit().found == ([] if right else [("wrong-outcome", "1")])


def test_every_task_needs_a_report_unless_it_was_cancelled():
    stage = Stage(simulated=True)
    stage.submit("--array=0-2")
    stage.output("scancel", "1_2")
    stage.advance(20)
    stage.report("1_0", "COMPLETED", 0)
    assert stage.exit().found == [("no-outcome", "1_1")]


def test_work_that_was_never_submitted_has_no_outcome():
    stage = after_the_end(toml="[[workload]]\nclients = 2\ncount = 2", simulated=True)
    stage.report("1", "FAILED", 3)
    assert stage.exit().finding("no-outcome").message == "The client never submitted 3 of its 4 jobs."


def test_a_real_client_owes_no_reports_and_meets_no_expectations():
    toml = "expect = { states = { COMPLETED = 5 }, max_detection_delay = 1 }\n[[workload]]\ncount = 5"
    stage = after_the_end(toml=toml)
    stage.output("sacct")
    assert stage.exit().found == [("missed-failure", "1")]


@pytest.mark.parametrize(
    ("expect", "found"),
    [
        ("states = { FAILED = 1 }", []),
        ("states = { FAILED = 2 }", [("unmet-expectation",)]),
        ("states = { COMPLETED = 1 }", [("unmet-expectation",)]),
        ("max_detection_delay = '10s'", []),
        ("max_detection_delay = '9s'", [("unmet-expectation", "1")]),
    ],
)
def test_expectations(expect, found):
    stage = after_the_end(toml=f"[expect]\n{expect}", simulated=True)
    stage.report("1", "FAILED", 3)
    assert stage.exit().found == found
