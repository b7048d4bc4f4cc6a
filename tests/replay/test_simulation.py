import json
import os
import subprocess
import sys

import pytest

from fakeslurm.client.effects import RunCommand, Sleep
from fakeslurm.journal.records import Called
from fakeslurm.replay import simulation
from fakeslurm.replay.simulation import CLIENTS, EPOCH, SimulatedClient, replay
from fakeslurm.scenario import ScenarioError, from_definition, library, load_scenario


def scenario(**definition):
    return from_definition(definition, "test")


def errors(result):
    return {finding.kind: finding.message for finding in result.findings if finding.severity == "error"}


@pytest.mark.parametrize("each", library(), ids=lambda each: each.name)
def test_the_reference_client_passes_the_library(each):
    result = replay(each)
    assert (result.verdict, result.findings) == ("pass", ())


def test_the_naive_client_passes_when_nothing_goes_wrong():
    assert replay(load_scenario("healthy"), CLIENTS["naive"]).verdict == "pass"


@pytest.mark.parametrize(
    ("name", "kind", "words"),
    [
        ("accounting-lag", "wrong-outcome", "said RUNNING when job 1 was FAILED"),
        ("accounting-outage", "client-timeout", "Its last job had ended"),
        ("port-exhaustion", "client-failed", "Cannot assign requested address"),
        ("port-exhaustion", "leaked-job", "never cancelled"),
        ("lost-reply", "duplicate-submit", "jobs 1 and 2"),
        ("squeue-gap", "wrong-outcome", "job 1, which had not ended"),
        ("stepd-noise", "wrong-outcome", "said FAILED when job 1 was COMPLETED"),
    ],
)
def test_the_naive_client_fails_as_the_reports_say(name, kind, words):
    assert words in errors(replay(load_scenario(name), CLIENTS["naive"]))[kind]


def test_any_strategy_can_run_and_each_call_costs_its_time():
    def program(_work, _report, _random):
        for _ in range(3):
            yield RunCommand(("squeue",), 60, {})
        yield Sleep(1)
        yield RunCommand(("squeue",), 60, {})

    journal = []
    replay(scenario(workload=[{"clients": 2}]), SimulatedClient(program), journal.append)
    calls = [(call.client, round(call.time - EPOCH, 3)) for call in journal if isinstance(call, Called)]
    assert calls == [(client, time) for time in (0, 0.02, 0.04, 1.06) for client in (0, 1)]


def test_speed_divides_a_time_limit_as_it_does_the_run_time():
    workload = [{"runtime": "90s", "time_limit": "1m"}]
    result = replay(scenario(cluster={"speed": 10}, workload=workload, expect={"states": {"TIMEOUT": 1}}))
    assert result.verdict == "pass"
    assert result.load.duration < 15


def test_a_job_that_never_ends_is_a_timeout(monkeypatch):
    monkeypatch.setitem(CLIENTS, "reference", SimulatedClient(CLIENTS["reference"].program, hung_after=600))
    assert "client-timeout" in errors(
        replay(scenario(workload=[{"runtime": "forever"}]), CLIENTS["reference"])
    )


def test_a_run_that_is_plainly_too_long_is_refused_before_it_starts():
    journal = []
    with pytest.raises(ScenarioError, match="more than 2,000,000 calls"):
        replay(scenario(workload=[{"runtime": "1000d"}]), journal=journal.append)
    assert not any(isinstance(entry, Called) for entry in journal)


def test_a_run_that_turns_out_too_long_is_stopped(monkeypatch):
    monkeypatch.setattr(simulation, "MAX_CALLS", 20)
    with pytest.raises(ScenarioError, match="more than 20 calls"):
        replay(scenario(workload=[{"count": 30}]))


def test_the_journal_does_not_depend_on_the_hash_seed():
    program = """
import msgspec, sys
from fakeslurm.replay.random_scenarios import draw
from fakeslurm.replay.simulation import replay
from fakeslurm.scenario import from_definition, load_scenario
for scenario in [load_scenario("job-crash"), *(from_definition(draw(seed), "drawn") for seed in range(8))]:
    replay(scenario, journal=lambda entry: sys.stdout.buffer.write(msgspec.json.encode(entry) + b"\\n"))
"""
    first, second = (
        subprocess.check_output([sys.executable, "-c", program], env=os.environ | {"PYTHONHASHSEED": seed})
        for seed in "12"
    )
    assert first == second
    assert sum(json.loads(line).get("type") == "reported" for line in first.splitlines()) > 120


def test_ten_times_the_jobs_take_ten_times_the_work():
    def rows_and_calls(count):
        journal = []
        cluster = {"nodes": [{"names": "node[1-5]"}]}
        replay(scenario(cluster=cluster, workload=[{"count": count, "runtime": 0}]), journal=journal.append)
        calls = [call for call in journal if isinstance(call, Called)]
        return len(calls) + sum(len(call.asked) + sum(map(len, call.said.values())) for call in calls)

    assert rows_and_calls(1000) <= 12 * rows_and_calls(100)


def test_45_processes_poll_lightly_and_notice_soon():
    def without_sleep_makes(seconds):
        return 45 * seconds / 0.02

    crowd = scenario(
        cluster={"nodes": [{"names": "node[1-12]"}]},
        faults=[{"kind": "port-exhaustion"}],
        workload=[{"clients": 45, "runtime": "2m"}],
    )
    load = replay(crowd).load
    assert load.calls * 100 <= without_sleep_makes(120)
    assert (load.failed_calls, load.p99_detection_delay <= 30) == (0, True)


def test_the_reference_client_gets_by_on_accounting_that_comes_and_goes():
    definition = {
        "workload": [{"clients": 2, "count": 3, "runtime": 1}],
        "seed": 8263,
        "faults": [
            {"kind": "accounting-lag", "stale_reads": 2},
            {"kind": "slow-command", "skip": 3, "probability": 0.3, "delay": 199},
        ],
    }
    assert replay(from_definition(definition, "flaky")).verdict == "pass"
