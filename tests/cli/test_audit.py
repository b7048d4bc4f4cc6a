"""`fakeslurm audit`, and what `fakeslurm run` has of it."""

import json
import os
import shlex
from pathlib import Path

import pytest

from fakeslurm import Cluster
from tests.shell import fakeslurm

pytestmark = pytest.mark.usefixtures("work")

SAMPLE = Path(__file__).parents[1] / "journal/format-1.jsonl"
SUBMIT = ["sbatch", "--hold", "--wrap", "true"]


def test_the_json_has_the_promised_shape(invoke):
    result = invoke("audit", "--json", SAMPLE)
    answer = json.loads(result.stdout)
    assert (result.exit_code, result.stderr, answer["format"]) == (1, "", 1)
    (entry,) = answer["results"]
    assert list(entry) == ["scenario", "verdict", "findings", "load", "cause"]
    assert list(entry["findings"][1].items())[:3] == [
        ("kind", "duplicate-submit"),
        ("severity", "error"),
        ("jobs", ["1", "2"]),
    ]
    assert list(entry["findings"][1])[3:] == ["message", "evidence", "fix", "reproduce"]
    assert entry["load"]["database"] == {
        "calls": 1,
        "rpcs": 1,
        "calls_per_second": 1 / 14,
        "rpcs_per_second": 1 / 14,
    }


def test_the_text_has_the_load(invoke):
    text = invoke("audit", SAMPLE).stdout
    assert "slurmctld:          5 calls (0.36/s), 7 RPCs (0.50/s)\n" in text
    assert "Failed calls:       1 (14.3%), the first after 0 s\n" in text


def test_a_cut_journal_is_audited_with_a_warning(work, invoke):
    (work / "cut").write_bytes(b"".join(SAMPLE.read_bytes().splitlines(keepends=True)[:8])[:-9])
    result = invoke("audit", "--json", "cut")
    assert (result.exit_code, json.loads(result.stdout)["results"][0]["findings"]) == (0, [])
    assert result.stderr.startswith("Warning: cut was cut short in line 8")


def test_a_damaged_journal_is_refused_and_the_old_report_stays(work, invoke):
    (work / "damaged").write_bytes(SAMPLE.read_bytes().replace(b'"healed"', b"?"))
    (work / "report.html").write_text("old")
    result = invoke("audit", "damaged", "--report", "report.html")
    assert (result.exit_code, result.stdout, (work / "report.html").read_text()) == (2, "", "old")
    assert "damaged, line 17" in result.stderr


def test_the_report_never_replaces_the_journal(work, invoke):
    (work / "journal").write_bytes(SAMPLE.read_bytes())
    assert invoke("audit", "journal", "--report", work / "journal").exit_code == 2
    assert (work / "journal").read_bytes() == SAMPLE.read_bytes()


@pytest.mark.parametrize("option", ["--journal", "--report"])
def test_run_tries_its_files_before_the_command(work, invoke, option):
    result = invoke("run", option, "missing/file", "--", "touch", "ran")
    assert (result.exit_code, os.listdir()) == (2, [])
    assert "cannot write missing/file" in result.stderr


def test_run_audit_and_the_cluster_agree(work, invoke):
    (work / "client.sh").write_text(f"{shlex.join(SUBMIT)} || {shlex.join(SUBMIT)}; exit 3")
    options = ["--fault", "lost-reply", "--clock", "manual"]
    result = fakeslurm("run", *options, "--audit", "--journal", "journal", "--", "sh", "client.sh")
    assert (result.returncode, result.stdout) == (3, "Submitted batch job 2\n")
    assert result.stderr.endswith(invoke("audit", "journal").stdout)
    assert f"Reproduce: fakeslurm run --audit {shlex.join(options)} -- sh client.sh\n" in result.stderr

    findings = json.loads(invoke("audit", "--json", "journal").stdout)["results"][0]["findings"]
    assert [finding["kind"] for finding in findings] == ["duplicate-submit", "client-failed", "leaked-job"]
    with Cluster(faults=["lost-reply"], clock="manual") as cluster:
        cluster.command(*SUBMIT)
        cluster.command(*SUBMIT)
        (finding,) = cluster.findings()
    assert (finding.message, list(finding.jobs)) == (findings[0]["message"], findings[0]["jobs"])


def test_a_name_that_the_locale_cannot_print_is_escaped():
    result = fakeslurm("audit", SAMPLE, env=os.environ | {"PYTHONIOENCODING": "ascii"})
    assert "job 1 (caf\\xe9) was still PENDING" in result.stdout
