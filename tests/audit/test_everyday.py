"""Findings and verdicts on everyday trouble, each with a twin that is not found."""

import math

import pytest

from tests.audit.stage import Stage

ANY_EXIT = '[expect]\nclient_exit = "any"'


@pytest.mark.parametrize(
    "fault", ["job-exit:at=2s", "time-limit:at=2s", "admin-cancel:at=2s", "never-starts"]
)
@pytest.mark.parametrize(("status", "found"), [(0, [("missed-failure", "1")]), (1, [])])
def test_exit_zero_after_a_job_was_ended(fault, status, found):
    stage = Stage(fault, toml=ANY_EXIT)
    stage.submit()
    stage.advance(20)
    assert stage.exit(status).found == found
    assert stage.result.verdict == ("fail" if found else "pass")


@pytest.mark.parametrize(("command", "verdict"), [("sacct", "pass"), ("squeue", "inconclusive")])
def test_a_failing_job_tests_nothing_unless_the_fault_beside_it_was_met(command, verdict):
    stage = Stage("job-exit", "accounting-lag:events=end", toml=ANY_EXIT)
    stage.submit()
    stage.run(command)
    assert stage.exit(1).result.verdict == verdict


@pytest.mark.parametrize(("pause", "verdict"), [(0.1, "fail"), (1, "pass")])
def test_using_up_the_ports_is_an_error_though_the_client_survives(pause, verdict):
    stage = Stage("port-exhaustion:ports=20,time_wait=10s")
    stage.submit()
    stage.repeat(30, pause, "sacct")
    stage.advance(20)
    stage.run("sacct")
    assert stage.exit().result.verdict == verdict
    assert (("port-exhaustion",) in stage.found) == (verdict == "fail")


@pytest.mark.parametrize(("busy", "found"), [(0.99, [("poll-storm",)]), (0, [])])
def test_a_storm_goes_by_the_pauses_that_the_client_chose(busy, found):
    stage = Stage()
    for _ in range(60):
        stage.run("squeue")
        stage.clock.client_busy += busy
        stage.advance(1)
    assert stage.exit().found == found


@pytest.mark.parametrize(("rpcs", "severity"), [(55, "error"), (400, "warning")])
def test_a_storm_that_slows_the_controller_is_an_error(rpcs, severity):
    stage = Stage(f"controller-load:rpcs={rpcs}")
    stage.repeat(60, 0.1, "squeue")
    assert stage.exit().finding("poll-storm").severity == severity


@pytest.mark.parametrize(
    ("query", "polls", "is_found"),
    [("sacct -j 1", 3, True), ("squeue -j None", 3, True), ("squeue", 30, True), ("squeue -n tag", 5, False)],
)
def test_polling_for_a_job_that_was_never_made(query, polls, is_found):
    stage = Stage("submit-refusal:reason=unsaved", toml=ANY_EXIT)
    stage.try_to_submit()
    stage.repeat(polls, 60, *query.split())
    assert stage.exit(1).found == [("phantom-job",)] * is_found


@pytest.mark.parametrize(
    ("cancels", "status", "verdict", "found"),
    [
        (True, 130, "pass", []),
        (False, -2, "pass", [("leaked-job", "1")]),
        (False, 0, "fail", [("leaked-job", "1")]),
        (True, 0, "fail", [("missed-failure", "1")]),
    ],
)
def test_an_interrupted_client_may_fail_and_is_warned_of_what_it_left(cancels, status, verdict, found):
    stage = Stage("client-interrupt:at=2s")
    stage.cluster.signal_client = lambda _number: None
    stage.submit("-J", "long")
    stage.advance(2)
    if cancels:
        stage.run("scancel", "1")
    assert (stage.exit(status).result.verdict, stage.found) == (verdict, found)


@pytest.mark.parametrize(("stays", "found"), [(10, []), (2, [("leaked-job", "1")])])
def test_a_script_that_ended_behind_the_controllers_back_has_not_leaked(stays, found):
    stage = Stage("controller-outage:after=1s,duration=1h")
    stage.submit()
    stage.advance(stays)
    assert stage.exit().found == found


@pytest.mark.parametrize(("fault", "verdict"), [("squeue-gap", "inconclusive"), ("queue-wait", "fail")])
def test_a_client_that_never_polls_is_not_blamed_for_a_job_that_waited_for_its_polls(fault, verdict):
    stage = Stage(f"{fault}:min_calls=2")
    stage.clock.patience = math.inf
    stage.submit()
    stage.advance(60)
    assert stage.exit(1).result.verdict == verdict


@pytest.mark.parametrize(
    ("fault", "polls", "is_found"),
    [("time-limit", 6, True), ("time-limit", 3, False), ("node-failure:requeue=false", 6, False)],
)
def test_polling_on_after_a_final_state_until_the_patience_runs_out(fault, polls, is_found):
    stage = Stage(fault, toml=ANY_EXIT)
    stage.submit()
    stage.repeat(polls, 120, "sacct")
    assert stage.exit(1).found == [("overlooked-end", "1")] * is_found


@pytest.mark.parametrize(("array", "verdict"), [("0-2", "inconclusive"), ("0-1", "fail")])
def test_a_client_is_not_blamed_for_an_array_that_the_submit_limit_never_admits(array, verdict):
    stage = Stage(toml="cluster = { max_submit_jobs = 2 }")
    for _ in range(2):
        stage.try_to_submit("-a", array)
    stage.advance(10)
    assert stage.exit(1).result.verdict == verdict
