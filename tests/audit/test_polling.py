import pytest

from tests.audit.stage import Stage


@pytest.mark.parametrize(("calls", "pause", "storm"), [(51, 0.1, True), (50, 0.1, False), (200, 0.25, False)])
def test_a_storm_is_over_fifty_queries_in_ten_seconds(calls, pause, storm):
    stage = Stage()
    stage.repeat(calls, pause, "squeue")
    assert (stage.exit().found, stage.result.verdict) == ([("poll-storm",)] if storm else [], "pass")


@pytest.mark.parametrize(("hours", "found"), [(11, [("poll-storm",)]), (13, [])])
def test_making_up_for_sleeps_that_the_clock_stretched_is_no_storm(hours, found):
    stage = Stage()
    stage.submit("--hold")
    stage.advance(hours * 3600)
    stage.repeat(60, 0.01, "sacct")
    stage.run("scancel", "1")
    assert stage.exit().found == found


def test_a_short_storm_in_a_long_calm_is_found():
    stage = Stage()
    stage.repeat(10, 600, "sacct")
    stage.repeat(60, 0.01, "sacct")
    assert stage.finding("poll-storm").evidence[0] == "at 1 h 40 min, the busiest stretch began, with call 11"


def test_a_burst_of_submissions_and_cancels_is_no_storm():
    stage = Stage()
    for _ in range(60):
        stage.output("scancel", stage.submit())
    assert stage.found == []


def test_calls_from_inside_jobs_are_not_polling():
    stage = Stage("accounting-outage")
    inside = {"SLURM_JOB_ID": stage.submit("-J", "long")}
    stage.repeat(60, 0.01, "sacct", env=inside)
    for job in [stage.submit("-J", "long") for _ in range(12)] * 2:
        stage.output("squeue", "-j", job, env=inside)
    assert stage.found == []


@pytest.mark.parametrize(("pause", "verdict"), [(5, "fail"), (6, "pass")])
def test_a_budget_makes_a_storm_an_error(pause, verdict):
    stage = Stage(toml="expect.max_calls_per_minute = 10")
    stage.repeat(30, pause, "squeue")
    assert stage.exit().result.verdict == verdict


def test_a_generous_budget_replaces_the_usual_limit():
    stage = Stage(toml="expect.max_calls_per_minute = 100")
    stage.repeat(60, 0.01, "squeue")
    assert stage.found == []


@pytest.mark.parametrize(
    ("pauses", "hasty"),
    [
        ([0.01] * 4, True),
        ([0.2] * 8, True),
        ([0.01, 0.02, 0.03, 0.04], True),
        ([0.01] * 3, False),
        ([1] * 8, False),
        ([0.05, 0.1, 0.2, 0.4, 0.8, 1.6], False),
        ([0.02, 0.05, 0.04, 0.11, 0.3, 0.26, 0.9, 2], False),
    ],
)
def test_retries_must_slow_down(pauses, hasty):
    stage = Stage("accounting-outage")
    for pause in [*pauses, 0]:
        stage.repeat(1, pause, "sacct")
    assert stage.found == ([("no-backoff",)] if hasty else [])


def test_quick_calls_that_succeed_are_no_retries():
    stage = Stage("accounting-outage:times=1")
    stage.repeat(10, 0.01, "sacct")
    assert stage.found == []


def test_failed_questions_about_different_jobs_are_no_retries():
    stage = Stage("accounting-outage")
    for job in [stage.submit() for _ in range(6)]:
        stage.repeat(1, 0.01, "sacct", "-j", job)
    assert stage.found == []


def poll(stage, command, selections, rounds):
    for _ in range(rounds):
        for jobs in selections:
            stage.output(*command, jobs)
        stage.advance(5)


@pytest.mark.parametrize("command", [["squeue", "-j"], ["sacct", "-j"], ["scontrol", "show", "job"]])
@pytest.mark.parametrize(("jobs", "rounds", "unbatched"), [(5, 2, True), (10, 1, True), (4, 9, False)])
def test_one_call_for_each_job(command, jobs, rounds, unbatched):
    stage = Stage()
    ids = [stage.submit("-J", "long") for _ in range(jobs)]
    poll(stage, command, ids, rounds)
    assert stage.found == ([("unbatched-polling", *ids)] if unbatched else [])


def test_one_call_for_all_jobs():
    stage = Stage()
    poll(stage, ["squeue", "-j"], [",".join(stage.submit("-J", "long") for _ in range(20))], rounds=9)
    assert stage.found == []


def test_one_call_for_an_array_is_batched_and_one_for_each_task_is_not():
    stage = Stage()
    poll(stage, ["squeue", "-j"], [stage.submit("-J", "long", "--array=0-5")], rounds=3)
    assert stage.found == []
    poll(stage, ["squeue", "-j"], [f"1_{task}" for task in range(6)], rounds=2)
    assert [kind for kind, *_ in stage.found] == ["unbatched-polling"]


def test_jobs_that_run_one_after_another_cannot_be_batched():
    stage = Stage()
    for _ in range(12):
        poll(stage, ["sacct", "-j"], [stage.submit()], rounds=3)
    poll(stage, ["sacct", "-j"], [str(job) for job in range(1, 13)], rounds=1)
    assert stage.found == []


def test_looking_at_each_job_as_it_is_submitted_is_no_polling():
    stage = Stage()
    for _ in range(20):
        stage.output("squeue", "-j", stage.submit("-J", "long"))
    assert stage.found == []
