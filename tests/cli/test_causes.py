import json

from fakeslurm.audit import mistakes

NAIVE = {
    "controller-down": "failed-query",
    "munge-down": "failed-query",
    "accounting-outage": "stops-polling",
    "cancel-fails": "unchecked-cancel",
    "late-output": "looks-too-early",
    "node-failure-requeue": "requeue-as-end",
    "odd-state": "closed-list-of-states",
    "preemption": "requeue-as-end",
    "stale-id": "row-of-another-job",
    "stepd-noise": "log-as-outcome",
    "lost-request": None,
}


def test_json_has_an_entry_for_each_scenario_with_its_cause(invoke):
    results = json.loads(invoke("replay", "--client", "naive", "--json", *NAIVE).stdout)["results"]
    assert {result["scenario"]: result.get("cause") for result in results} == NAIVE


def test_the_terminal_tells_each_cause_once(invoke):
    text = invoke("replay", "--client", "naive", "controller-down", "munge-down", "stale-id").stdout
    assert text.count(mistakes.FAILED_QUERY.fix) == text.count(mistakes.FOREIGN_ROW.fix) == 1
    assert "  The same cause fails 1 more scenario:\n    munge-down: error wrong-outcome. " in text
    assert text.count("Reproduce: fakeslurm replay munge-down") == 0
