import json

import pytest
from click.testing import CliRunner

from fakeslurm.bench import poll
from fakeslurm.cli import main
from tests.shell import fakeslurm

SMALL = poll.PollConditions(latency=0.02, ports=300, job_length=100)


def load_of(clients, jobs, strategy, interval, conditions=SMALL):
    return poll.measure(conditions, poll.PollSetup(clients, jobs, strategy, interval)).load


def test_polling_without_sleep_runs_out_of_ports_when_the_arithmetic_says():
    load = load_of(2, 1, "no-sleep", 0, poll.PollConditions(latency=0.1, ports=300, job_length=40))
    assert load.first_failure == pytest.approx(300 / (2 / 0.1), abs=0.2)
    assert load.peak_ports == 300
    assert load.database.calls_per_second == pytest.approx(20, rel=0.01)
    assert load.failed_share == pytest.approx(0.75, abs=0.01)


@pytest.mark.parametrize(("strategy", "column"), [("fixed", "batched"), ("per-job", "per_job")])
def test_the_safe_interval_is_safe_and_little_longer_than_it_must_be(strategy, column):
    conditions = poll.PollConditions(latency=0.02, ports=300, job_length=150)
    interval = getattr(poll.safe_interval(4, 3, conditions), column)
    assert load_of(4, 3, strategy, interval, conditions).failed_calls == 0
    assert load_of(4, 3, strategy, interval * 0.9, conditions).failed_calls > 0


def test_an_interval_can_be_needless_or_impossible():
    assert poll.safe_interval(1, 1, poll.PollConditions(0.02, 28232, 40)).batched == 0
    assert poll.safe_interval(301, 1, SMALL).batched is None


def test_batching_saves_calls_and_a_longer_interval_costs_delay():
    batched, single, slow = (load_of(2, 4, *how) for how in [("fixed", 5), ("per-job", 5), ("fixed", 30)])
    assert single.database.calls == pytest.approx(4 * batched.database.calls, rel=0.1)
    assert batched.p99_detection_delay <= 5.1 < slow.p99_detection_delay <= 30.1


def test_jobs_that_are_never_noticed_are_counted():
    conditions = poll.PollConditions(latency=0.02, ports=1, job_length=10)
    assert poll.measure(conditions, poll.PollSetup(9, 1, "fixed", 5)).unnoticed >= 6


def test_45_reference_clients_poll_lightly_and_notice_soon():
    conditions = poll.PollConditions(latency=0.02, ports=28232, job_length=40)
    load = load_of(45, 5, "reference", None, conditions)
    assert load.calls * 100 < 45 / conditions.latency * conditions.job_length
    assert load.failed_calls == 0
    assert load.p99_detection_delay < 30


@pytest.mark.slow
def test_the_sweep_in_the_manual_reproduces_reframes_report():
    document = json.loads(fakeslurm("bench", "poll", "--jobs", "5", "--json", timeout=None).stdout)
    assert document["sustainable_rate"] == pytest.approx(470, abs=1)
    failing = [result for result in document["results"] if result["load"]["failed_calls"]]
    assert {(r["clients"], r["strategy"], r["load"]["peak_ports"]) for r in failing} == {
        (45, "no-sleep", 28232)
    }


@pytest.mark.parametrize(("name", "start"), [("p.png", b"\x89PNG"), ("p.svg", b"<?xml")])
def test_the_command_prints_and_draws(work, name, start):
    options = "--clients 100 --jobs 1 --strategy fixed --interval 20s --latency 0.1 --ports 6000"
    result = fakeslurm("bench", "poll", *options.split(), "--plot", name)
    assert result.stdout.splitlines()[2].split()[:4] == ["100", "1", "fixed", "20s"]
    assert result.stdout.split()[-4:] == ["0.901", "s"] * 2
    assert (work / name).read_bytes().startswith(start)


@pytest.mark.parametrize(
    ("options", "complaint"),
    [
        ("poll --clients 0", "range"),
        ("poll --clients 2,000", "write 2000"),
        ("poll --latency 0", "not between"),
        ("poll --interval soon", "not a duration"),
        ("poll --job-length forever", "not between"),
        ("poll --strategy eager", "no-sleep"),
        ("poll --job-length 1d", "the limit is 2,000,000"),
        ("poll --clients 10000 --jobs 11 --strategy reference", "the limit is 100,000"),
        ("poll --plot p.gif", ".png or .svg"),
        ("poll --plot missing/p.png", "cannot write"),
        ("users --jobs 99999999999", "the limit is 200,000"),
    ],
)
def test_bad_options_are_refused_before_anything_runs(work, options, complaint):
    result = CliRunner().invoke(main, ["bench", *options.split()])
    assert (result.exit_code, result.stdout) == (2, "")
    assert complaint in result.stderr
