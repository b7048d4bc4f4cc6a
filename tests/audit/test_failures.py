"""missed-failure: exit 0 with work that failed or never existed, and twins that made it good."""

import pytest

from fakeslurm.audit.remedies import Attempt, find_remedies
from fakeslurm.audit.submissions import Submissions
from tests.audit.stage import Stage

OOM = "out-of-memory:at=2s,times=1"


def run_job(stage, *options, command="work", **how):
    stage.run("sbatch", *options, "--wrap", command, **how)
    stage.advance(20)


@pytest.mark.parametrize(
    "fault",
    [
        OOM,
        "out-of-memory:at=2s,kill=false",
        "node-failure:at=2s,requeue=false",
        "preemption:at=2s,requeue=false",
        "prolog-failure:requeue=false",
        "job-crash:at=2s",
    ],
)
@pytest.mark.parametrize(("status", "found"), [(0, [("missed-failure", "1")]), (1, [])])
def test_a_job_that_a_fault_ended_must_show_in_the_exit_status(fault, status, found):
    stage = Stage(fault, toml="expect.client_exit = 'any'")
    run_job(stage, "--wait")
    assert (stage.exit(status).found, stage.result.verdict) == (found, "fail" if found else "pass")


def test_a_job_that_failed_by_itself_counts_too():
    stage = Stage()
    run_job(stage, "-J", "fail")
    assert "job 1 ended as FAILED" in stage.exit().finding("missed-failure").message


@pytest.mark.parametrize(
    ("faults", "argv"),
    [
        (["lost-reply:effect=false"], ["sbatch", "--wrap", "work"]),
        (["lost-reply:effect=false,commands=srun"], ["srun", "work"]),
        ([], ["sbatch", "-p", "nowhere", "--wrap", "work"]),
        ([], ["sbatch", "--no-such-option", "--wrap", "work"]),
        ([], ["sbatch", "missing.sh"]),
    ],
)
@pytest.mark.parametrize("tries_again", [False, True])
def test_work_that_never_became_a_job(faults, argv, tries_again):
    stage = Stage(*faults)
    assert stage.run(*argv).status != 0
    if tries_again:
        stage.run(*(argv if faults else ["sbatch", "--wrap", "work"]))
    stage.advance(20)
    assert stage.exit().found == ([] if tries_again else [("missed-failure",)])


def test_a_refused_dry_run_is_no_work():
    stage = Stage()
    assert stage.run("sbatch", "--test-only", "-p", "nowhere", "--wrap", "work").status == 1
    assert stage.exit().found == []


@pytest.mark.parametrize("waits", [False, True])
def test_a_job_over_the_limit_must_be_submitted_later(waits):
    stage = Stage(toml="cluster.max_submit_jobs = 2")
    for _ in range(5):  # two jobs, and three tries at a third
        stage.try_to_submit()
    stage.advance(20)
    if waits:
        run_job(stage, "--parsable", command="true")
    assert stage.exit().found == ([] if waits else [("missed-failure",)])


@pytest.mark.parametrize(
    ("options", "how", "is_retry"),
    [
        ([], {}, True),
        (["--mem=2G", "-t", "60"], {}, True),
        (["-J", "again", "--comment=second"], {}, True),
        ([], {"env": {"ATTEMPT": "2"}}, True),
        ([], {"env": {"SEED": "2"}}, False),
        ([], {"command": "other work"}, False),
        (["--chdir=/elsewhere"], {}, False),
    ],
)
def test_only_the_same_work_makes_a_failure_good(options, how, is_retry):
    stage = Stage(OOM)
    run_job(stage)
    run_job(stage, *options, **how)
    assert stage.exit().found == ([] if is_retry else [("missed-failure", "1")])


@pytest.mark.parametrize(("tries", "found"), [(2, [("missed-failure", "1", "2")]), (3, [])])
def test_the_last_retry_decides(tries, found):
    stage = Stage("out-of-memory:at=2s,times=2")
    for _ in range(tries):
        run_job(stage)
    assert stage.exit().found == found


@pytest.mark.parametrize(("after", "found"), [(0, ["1", "2"]), (5, ["1", "2"]), (9, ["2"])])
def test_a_retry_may_come_a_moment_before_the_failing_script_ends(after, found):
    stage = Stage()
    stage.submit("-J", "fail")
    stage.advance(after)
    stage.submit("-J", "fail")
    stage.advance(20)
    submissions = Submissions(stage.exit().result.history)
    failures = [Attempt(job.submission, job) for job in submissions.history.jobs.values()]
    remedies = find_remedies(submissions, failures)
    assert [failure.job.label for failure in failures if failure.id not in remedies] == found


def test_a_sweep_by_name_makes_nothing_good():
    stage = Stage(OOM)
    for name in "abc":
        run_job(stage, "-J", name)
    assert stage.exit().found == [("missed-failure", "1")]


@pytest.mark.parametrize("fault", [OOM, "lost-reply:effect=false"])
@pytest.mark.parametrize(("baseline", "is_missed"), [(None, True), (3, True), (2, False)])
def test_only_a_run_without_faults_shows_a_retry_that_took_the_next_number(fault, baseline, is_missed):
    stage = Stage(fault)
    for number in "123":
        run_job(stage, f"--chdir=/jobs/{number}")
    kinds = [kind for kind, *_ in stage.exit().with_baseline(baseline).found]
    assert kinds == (["missed-failure"] if is_missed else [])


@pytest.mark.parametrize(("retries", "found"), [(0, ["1", "2"]), (1, ["2"]), (2, None)])
def test_each_failed_replicate_needs_a_retry_of_its_own(retries, found):
    stage = Stage("out-of-memory:at=2s,times=2")
    for _ in range(3):
        stage.submit()
    stage.advance(20)
    for _ in range(retries):
        run_job(stage, command="true")
    assert stage.exit().found == ([("missed-failure", *found)] if found else [])


@pytest.mark.parametrize(
    ("again", "found"), [("0-1", []), ("0-2", []), ("1", ["1_0"]), ("2", ["1_0", "1_1"])]
)
def test_an_arrays_tasks_are_made_good_one_by_one(again, found):
    stage = Stage("out-of-memory:at=2s,times=2")
    run_job(stage, "--array=0-2")
    run_job(stage, f"--array={again}")
    assert stage.exit().found == ([("missed-failure", *found)] if found else [])


def test_a_requeued_job_that_succeeds_has_not_failed():
    stage = Stage("node-failure:at=2s,requeue=true,times=1")
    stage.submit()
    stage.advance(600)
    assert stage.exit().found == []


@pytest.mark.parametrize("cancel", [["scancel"], ["scancel", "--signal=TERM", "--full"]])
def test_what_the_client_ended_itself_does_not_count(cancel):
    stage = Stage()
    stage.output(*cancel, stage.submit("-J", "long"))
    stage.advance(60)
    assert stage.cluster.controller.jobs[1].state in ("CANCELLED", "FAILED")
    assert stage.exit().found == []


def test_cancelling_a_job_that_has_failed_or_its_retry_excuses_nothing():
    stage = Stage(OOM)
    run_job(stage)
    stage.run("sbatch", "--wrap", "work")
    stage.output("scancel", "1", "2")
    assert stage.exit().found == [("missed-failure", "1")]


@pytest.mark.parametrize(
    ("first", "condition", "found"),
    [("good", "afternotok", []), ("fail", "afterok", [("missed-failure", "1", "2")])],
)
def test_a_job_that_lost_its_dependency_counts_only_with_the_failure_behind_it(first, condition, found):
    stage = Stage()
    stage.submit("-J", first)
    run_job(stage, f"--dependency={condition}:1", "--kill-on-invalid-dep=yes")
    assert stage.cluster.controller.jobs[2].state == "CANCELLED"
    assert stage.exit().found == found


def test_a_job_that_fails_a_moment_after_the_exit_was_missed_and_one_that_leaked_only_leaked():
    for wait, kind in (9, "missed-failure"), (6, "leaked-job"):
        stage = Stage()
        stage.submit("-J", "fail")
        stage.advance(wait)
        assert stage.exit().found == [(kind, "1")]


def test_failing_is_excused_only_if_the_scenario_did_end_a_job():
    stage = Stage("out-of-memory:at=1h", toml="expect.client_exit = 'any'")
    run_job(stage)
    assert stage.exit(1).found == [("client-failed",)]


def test_a_dependency_is_no_excuse_for_a_job_that_a_fault_cancelled():
    stage = Stage("never-starts:job_name=second,delay=2s")
    stage.submit()
    run_job(stage, "-J", "second", "--dependency=afterok:1")
    assert stage.exit().found == [("missed-failure", "2")]
