"""Faults reach a REST client as they do on real Slurm, and the audit judges it like any other."""

import json
import sys

import pytest

from tests.rest.client import JOB, new_token, serving
from tests.shell import fakeslurm, needs_native, on_cluster

# From a real slurmrestd: the status, the error's number and the seconds, when down and when hung.
OUTAGES = {
    ("GET", "ping"): [(200, None, 0), (200, None, 10)],
    ("GET", "jobs"): [(502, 1800, 9), (504, 5004, 10)],
    ("GET", "nodes"): [(502, 1800, 9), (504, 5004, 10)],
    ("GET", "partitions"): [(502, None, 9), (504, None, 10)],
    ("GET", "job/1"): [(500, -1, 18), (500, -1, 20)],
    ("GET", "jobs/state"): [(500, -1, 9), (500, -1, 10)],
    ("POST", "job/submit"): [(502, 1800, 9), (504, 5004, 10)],
    ("POST", "job/1"): [(500, -1, 9), (500, -1, 10)],
    ("DELETE", "job/1"): [(500, 1, 9), (500, 1, 10)],
    ("GET", "db:job/1"): [(200, None, 0), (200, None, 0)],
}


def timed(rest, method, path):
    body = {"job/submit": {"job": JOB}, "job/1": {}}[path] if method == "POST" else None
    outcome = rest(method, path, body).outcome
    return *outcome, round(rest.cluster.calls()[-1].duration)


@pytest.mark.parametrize(("column", "mode"), [(0, "down"), (1, "timeout")])
def test_an_outage_of_the_controller(rest, column, mode):
    rest.submit()
    with rest.cluster.inject("controller-outage", mode=mode):
        assert {key: timed(rest, *key) for key in OUTAGES} == {
            key: row[column] for key, row in OUTAGES.items()
        }
        assert rest("GET", "jobs").body["jobs"] == []
        assert not rest("GET", "ping").body["pings"][0]["responding"]
    late = ["CANCELLED", "PENDING"]  # a hung controller carries out the cancel and the submission
    assert [job.state for job in rest.cluster.jobs()] == (late if mode == "timeout" else ["PENDING"])


def test_a_newer_release_forbids_a_cancel_that_had_no_answer(work):
    with serving(slurm_version="26.05", faults=["controller-outage:commands=scancel"]) as rest:
        assert timed(rest, "DELETE", "job/1") == (403, 1, 10)


@pytest.mark.parametrize(("mode", "seconds"), [("refused", 0), ("hung", 45)])
def test_an_outage_of_the_database(rest, mode, seconds):
    rest.cluster.inject("accounting-outage", mode=mode)
    assert {timed(rest, "GET", path) for path in ("db:job/1", "db:jobs", "db:ping")} == {(502, 7000, seconds)}
    assert rest.submit().status == rest("GET", "job/1").status == 200


def test_accounting_lags_and_the_queue_has_gaps(rest):
    rest.cluster.inject("accounting-lag", events=["end"], delay="30s")
    rest.submit()
    with rest.cluster.inject("squeue-gap"):
        assert rest("GET", "jobs").body["jobs"] == []
    rest("DELETE", "job/1")
    states = []
    for _ in range(2):
        states += rest("GET", "db:job/1").body["jobs"][0]["state"]["current"]
        rest.cluster.advance(31)
    assert states == ["PENDING", "CANCELLED"]


def test_a_token_that_has_worked_expires_and_a_new_one_works(rest):
    rest.cluster.inject("token-expiry")
    assert [rest("GET", "jobs").outcome for _ in range(3)] == [(200, None), (511, 1007), (511, 1007)]
    rest.token = new_token(rest.cluster)
    assert [rest("GET", "jobs").status for _ in range(2)] == [200, 200]


def test_an_endpoint_that_is_not_modelled_says_so_and_is_a_finding(rest):
    answer = rest("POST", "db:accounts", {})
    assert answer.status == 501
    assert answer.body["errors"][0]["description"].endswith("model the REST endpoint POST /slurmdb/accounts")
    assert [finding.kind for finding in rest.cluster.findings()] == ["unsupported"]
    assert rest("GET", "db:nothing").status == 404


def test_without_accounting_its_endpoints_are_missing_and_the_journal_shows_the_attempt(work):
    with serving(scenario="no-accounting") as rest:
        assert rest("GET", "db:job/1").status == 404
        assert [call.status for call in rest.cluster.calls("slurmrestd")] == [1]
        assert not any("slurmdb" in path for path in rest("GET", "/openapi/v3").body["paths"])


def test_a_fault_that_no_request_could_meet_spares_them(rest):
    rest.cluster.inject("config-error")
    assert rest("GET", "jobs").status == 200
    assert rest.cluster.command("squeue").returncode == 1


IN_VIRTUAL_TIME = """
export $(scontrol token lifespan=200000)
ask() { curl -s --noproxy '*' -H "X-SLURM-USER-TOKEN: $SLURM_JWT" "$SLURMRESTD_URL/slurm/v0.0.42/$1"; }
sbatch -Q --wrap 'sleep 1d'
began=$(date +%s)
ask nodes | jq .errors[0].error_number
echo $((($(date +%s) - began) / 100))
sleep 1d
ask job/1 | jq -r .jobs[0].job_state[0]
"""


@needs_native
def test_a_request_waits_in_virtual_time(work):
    outage = "controller-outage:commands=sinfo,mode=timeout,delay=150s"
    result = on_cluster(IN_VIRTUAL_TIME, "--rest", "--clock", "virtual", "--fault", outage)
    assert result.stdout.split() == ["5004", "1", "COMPLETED"], result.stderr


CLIENT = """
import http.client, json, os, subprocess, sys, time

def fetch_token():
    return subprocess.check_output(["scontrol", "token"], text=True).strip().partition("=")[2]

def ask(method, path, body=None):
    global token
    connection = http.client.HTTPConnection(os.environ["SLURMRESTD_URL"].removeprefix("http://"))
    headers = {"X-SLURM-USER-TOKEN": token, "Content-Type": "application/json"}
    connection.request(method, f"/slurm/v0.0.42/{path}", body and json.dumps(body), headers)
    response = connection.getresponse()
    if response.status == 511 and careful:
        token = fetch_token()
        return ask(method, path, body)
    return json.load(response)

careful, token = sys.argv[1] == "careful", fetch_token()
job = {"name": "mine", "script": "#!/bin/sh\\n", "environment": ["A=1"], "current_working_directory": "/tmp"}
job["standard_output"] = "/dev/null"
while not (job_id := ask("POST", "job/submit", {"job": job}).get("job_id")):
    if careful and (found := [each for each in ask("GET", "jobs")["jobs"] if each["name"] == "mine"]):
        job_id = found[0]["job_id"]
        break
while ask("GET", f"job/{job_id}")["jobs"][0]["job_state"] != ["COMPLETED"]:
    time.sleep(0.2)
"""


@pytest.mark.parametrize(
    ("manner", "found"),
    [("blind", {"lost-reply": "duplicate-submit", "token-expiry": "client-failed"}), ("careful", {})],
)
def test_check_tells_a_blind_client_from_a_careful_one(work, manner, found):
    (work / "client.py").write_text(CLIENT)
    scenarios = "-s", "lost-reply", "-s", "token-expiry"
    run = fakeslurm("check", "--rest", "--json", *scenarios, "--", sys.executable, "client.py", manner)
    for result in json.loads(run.stdout)["results"]:
        kinds = [finding["kind"] for finding in result["findings"]]
        assert result["verdict"] == ("fail" if found else "pass"), result
        assert not found or found[result["scenario"]] in kinds
