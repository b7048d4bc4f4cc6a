import pytest

from fakeslurm.audit.load import DaemonLoad, busiest
from tests.audit.stage import Stage


def test_rates_are_counted_for_each_daemon_up_to_the_clients_exit():
    stage = Stage()
    stage.repeat(4, 1, "squeue")
    stage.repeat(2, 3, "sacct")
    stage.output("squeue", "--version")
    load = stage.exit().result.load
    assert (load.calls, load.duration) == (7, 10)
    assert load.controller == DaemonLoad(calls=4, rpcs=8, calls_per_second=0.4, rpcs_per_second=0.8)
    assert load.database == DaemonLoad(calls=2, rpcs=2, calls_per_second=0.2, rpcs_per_second=0.2)
    assert (load.failed_share, load.first_failure, load.p99_detection_delay) == (0, None, None)


def test_no_time_gives_no_rate():
    stage = Stage()
    stage.output("squeue")
    assert stage.result.load.controller.calls_per_second is None


def test_a_port_is_held_for_a_minute():
    stage = Stage()
    stage.repeat(100, 2, "sacct")
    stage.repeat(100, 1, "squeue")
    assert stage.result.load.peak_ports == 30


def test_ports_and_failures_agree_with_the_fault():
    stage = Stage("port-exhaustion:ports=5,time_wait=10s")
    stage.repeat(20, 1, "sacct")
    load = stage.result.load
    assert (load.peak_ports, load.first_failure, load.failed_calls, load.failed_share) == (5, 5, 10, 0.5)


def test_a_refusal_is_an_answer_and_no_failure():
    stage = Stage()
    assert stage.run("squeue", "-j", "9").status == 1
    assert stage.result.load.failed_calls == 0


@pytest.mark.parametrize("query", [["squeue"], ["squeue", "-j", "1"], ["squeue", "-t", "all"], ["sacct"]])
def test_an_end_is_noticed_at_the_first_answer_that_shows_it(query):
    stage = Stage()
    stage.submit()
    stage.repeat(4, 7, *query)
    assert stage.result.load.median_detection_delay == 4


@pytest.mark.parametrize(
    ("fault", "query"),
    [("accounting-lag:events=end,delay=10s", "sacct"), ("slow-completing:delay=10s", "squeue")],
)
def test_an_answer_that_hides_the_end_does_not_count(fault, query):
    stage = Stage(fault)
    stage.submit()
    stage.repeat(5, 7, query)
    assert stage.result.load.median_detection_delay == 11


def test_waiting_in_sbatch_notices_the_end():
    stage = Stage()
    waiting = stage.run("sbatch", "--wait", "--wrap", "true")
    stage.advance(100)
    assert waiting.status == 0
    assert stage.result.load.median_detection_delay == stage.result.history.calls[0].ended - (
        stage.clock.now - 90
    )


def test_a_simulated_client_notices_when_it_reports():
    stage = Stage(simulated=True)
    jobs = [stage.submit("--hold") for _ in range(200)]
    stage.output("scancel", *jobs)
    stage.output("squeue")
    for job in jobs:
        stage.advance(1)
        stage.report(job, "CANCELLED")
    load = stage.result.load
    assert (load.median_detection_delay, load.p99_detection_delay) == (100.5, 198)


@pytest.mark.parametrize(
    ("times", "window", "run"),
    [([], 1, []), ([1, 2, 3], 0, []), ([1, 2, 3], 1, [1]), ([0, 5, 5.5, 5.9, 6, 9], 1, [5, 5.5, 5.9])],
)
def test_the_busiest_stretch(times, window, run):
    assert times[busiest(times, window)] == run
