"""The port runs scripts as the user, so it lets in only those who hold a token of this cluster."""

import base64
import json
import os
import sys

import jwt
import psutil
import pytest

from fakeslurm import Cluster
from fakeslurm.documents.versions import newest_api
from fakeslurm.releases import RELEASES
from fakeslurm.rest.endpoints import endpoints_of
from tests.rest.client import JOB, new_token, serving
from tests.shell import fakeslurm, on_cluster, output


def listening():
    ours = (each for each in psutil.net_connections() if each.pid == psutil.Process().pid)
    return {tuple(each.laddr) for each in ours if each.status == "LISTEN"}


def test_there_is_no_port_unless_asked_for_and_then_only_on_loopback():
    before = listening()
    with Cluster() as cluster:
        assert listening() == before
        assert "SLURMRESTD_URL" not in cluster.env
        assert "Required plugin type not loaded" in cluster.command("scontrol", "token").stderr
        with pytest.raises(RuntimeError, match="rest=True"):
            cluster.rest_url  # noqa: B018
    with serving() as rest:
        assert listening() - before == {rest.address}
        assert rest.cluster.env["SLURMRESTD_URL"] == rest.cluster.rest_url
    assert listening() == before


def test_the_address_and_token_of_another_server_do_not_reach_the_client():
    env = {**os.environ, "SLURMRESTD_URL": "elsewhere", "SLURM_JWT": "its-token"}
    assert on_cluster('echo "$SLURMRESTD_URL$SLURM_JWT"', env=env).stdout == "\n"


def test_a_release_whose_api_is_not_modelled_is_refused():
    result = fakeslurm("run", "--rest", "--slurm-version", "22.05", "--", "true")
    assert (result.returncode, "22.05" in result.stderr, "Traceback" in result.stderr) == (2, True, False)
    with pytest.raises(ValueError, match=r"22\.05"):
        Cluster(rest=True, slurm_version="22.05")


def test_a_stranger_leaves_nothing_in_the_journal(rest):
    rest.token, own = "garbage", rest.token
    assert rest("GET", "jobs").status != 200
    rest.token = own
    assert rest("GET", "jobs").status == 200
    assert [call.status for call in rest.cluster.calls("slurmrestd")] == [0]


def encoded(part):
    return base64.urlsafe_b64encode(json.dumps(part).encode()).decode().rstrip("=")


def test_only_this_clusters_own_token_submits(rest):
    header, _, signature = rest.token.split(".")
    claims = jwt.decode(rest.token, options={"verify_signature": False})
    with serving() as other:
        refused = {
            "none": f"{encoded({'alg': 'none', 'typ': 'JWT'})}.{encoded(claims)}.",
            "wrong key": jwt.encode(claims, b"k" * 32, "HS256"),
            "altered": f"{header}.{encoded(claims | {'exp': claims['exp'] + 1})}.{signature}",
            "unsigned": rest.token.rpartition(".")[0] + ".",
            "another cluster's": other.token,
            "of no user": new_token(rest.cluster, "username=no-such-user"),
            "nested": f"{base64.urlsafe_b64encode(b'[' * 9000).decode()}.e30.AA",
            "empty": "",
            "not ASCII": "é.é.é",
        }
    for name, token in refused.items():
        assert rest("POST", "job/submit", {"job": JOB}, X_SLURM_USER_TOKEN=token).outcome == (511, 1007), name
    assert rest("POST", "job/submit", {"job": JOB}, X_SLURM_USER_TOKEN=None) == (
        401,
        "Authentication failure",
    )
    assert rest.cluster.jobs() == []
    assert rest.submit().body["job_id"] == 1


def test_no_endpoint_tells_or_does_anything_for_a_bad_token(work):
    with serving(slurm_version="26.05") as rest:
        rest.submit(name="private-name")
        good, rest.token, rest.version = rest.token, "bad", "v0.0.45"
        bodies = {"job_submit": {"job": JOB}, "jobs": {"jobs": ["1"]}, "nodes": {"name": ["node1"]}}
        for endpoint in endpoints_of(api := newest_api(RELEASES["26.05"]), accounting=True):
            path = endpoint.path_in(api).replace("{node_name}", "node1").format_map(Ones())
            answer = rest(
                endpoint.method, path, bodies.get(endpoint.operation, {}) if endpoint.body else None
            )
            assert answer.status in (502, 511) or endpoint.name == "GET /slurm/ping", endpoint.name
            assert "private-name" not in str(answer.body)
        assert [job.state for job in rest.cluster.jobs()] == ["PENDING"]
        rest.token = good
        rest("DELETE", "job/1")
        assert "unsupported" not in [finding.kind for finding in rest.cluster.findings()]


class Ones(dict):
    def __missing__(self, _key):
        return "1"


def test_a_token_expires_by_the_clusters_clock(rest):
    rest.cluster.advance(1799)
    assert rest("GET", "jobs").status == 200
    rest.cluster.advance(3)
    assert rest("GET", "jobs").outcome == (511, 1007)
    assert rest("GET", "db:jobs").outcome == (502, 7000)
    rest.cluster.env["SLURM_JWT"] = rest.token
    assert rest.cluster.command("squeue").stderr == "slurm_load_jobs error: Protocol authentication error\n"
    assert rest.cluster.command("scontrol", "token").returncode == 1
    del rest.cluster.env["SLURM_JWT"]
    rest.token = new_token(rest.cluster)
    assert rest("GET", "jobs").status == 200


def test_no_job_runs_in_another_users_name(rest):
    stranger = "daemon" if os.getuid() != 1 else "root"
    assert rest.submit(user_id=stranger).status == 501
    rest.token = new_token(rest.cluster, f"username={stranger}")
    assert rest("GET", "jobs").status == 200
    assert rest.submit().status == 501
    assert rest.cluster.jobs() == []


LEAKY = """
import json, os, subprocess, urllib.request
token = subprocess.check_output(["scontrol", "token"], text=True).strip().partition("=")[2]
open("token", "w").write(token)
job = {"script": "#!/bin/sh\\n: sesame", "environment": {"KEY": "sesame", "SLURM_JWT": token},
       "argv": ["s", "sesame"], "current_working_directory": ".", "comment": "sesame", "sesame": 1}
bodies = {"job/submit": {"job": job}, f"node/{token}": None, f"jobs?{token}={token}&flags=sesame": None}
for path, body in bodies.items():
    headers = {"X-SLURM-USER-TOKEN": token, "Content-Type": "application/json"}
    request = urllib.request.Request(
        f"{os.environ['SLURMRESTD_URL']}/slurm/v0.0.42/{path}", body and json.dumps(body).encode(), headers)
    try:
        urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request)
    except urllib.error.HTTPError:
        pass
"""


def test_tokens_scripts_and_environments_stay_out_of_the_journal(work):
    (work / "client.py").write_text(LEAKY)
    output(
        sys.executable,
        "-m",
        "fakeslurm",
        "run",
        "--rest",
        "--journal",
        "j.jsonl",
        sys.executable,
        "client.py",
    )
    journal = (work / "j.jsonl").read_text()
    assert journal.count('"slurmrestd"') == 3
    assert not any(secret in journal for secret in ("sesame", *(work / "token").read_text().split(".")))
