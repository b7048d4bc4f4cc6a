import json
import os
import signal
import subprocess
import sys
from xml.etree import ElementTree

import pytest

from fakeslurm.scenario import library
from tests.shell import FAKESLURM, PATIENCE, ROOT, fakeslurm, first_line, is_alive, processes_of

pytestmark = pytest.mark.usefixtures("work")

RETRIES_BLINDLY = "until sbatch --wrap true; do :; done; echo 'the [end] \033[2J'"


@pytest.fixture(autouse=True)
def temporary(work, monkeypatch):
    (work / "tmp").mkdir()
    monkeypatch.setenv("TMPDIR", str(work / "tmp"))
    return work / "tmp"


def verdicts(result):
    answer = json.loads(result.stdout)
    assert answer["format"] == 1
    return [(r["scenario"], r["verdict"], *(f["kind"] for f in r["findings"])) for r in answer["results"]]


def test_it_says_what_went_wrong_and_how_to_see_it_again(work, temporary):
    scenarios = ["-s", "healthy", "-s", "lost-reply", "-s", "accounting-outage"]
    files = ["--junit", "junit.xml", "--report", "report.html"]
    result = fakeslurm("check", *scenarios, *files, "--", "sh", "-c", RETRIES_BLINDLY)
    assert result.returncode == 1
    assert "[2/3] lost-reply: fail" in result.stderr
    assert "lost-reply: error duplicate-submit" in result.stdout
    assert "Reproduce: fakeslurm check -s lost-reply -- sh -c 'until sbatch --wrap true;" in result.stdout
    assert "    | the [end] \\x1b[2J\n" in result.stdout
    assert "\033" not in result.stdout
    assert "1 pass, 1 fail, 1 inconclusive" in result.stdout

    (suite,) = ElementTree.parse("junit.xml").getroot()
    assert [[part.tag for part in case] for case in suite] == [[], ["failure"], ["skipped"]]
    assert "duplicate-submit" in (work / "report.html").read_text()
    (kept,) = temporary.iterdir()
    assert str(kept) in result.stderr
    assert (kept / "healthy.log").read_text().startswith("Submitted batch job 1\n")
    audited = fakeslurm("audit", "--json", kept / "lost-reply.jsonl")
    assert verdicts(audited) == [("lost-reply", "fail", "duplicate-submit")]


def test_a_client_that_does_well_leaves_nothing_behind(temporary):
    result = fakeslurm("check", "-s", "healthy", "-s", "lost-reply", "--json", "--", "squeue")
    assert (result.returncode, verdicts(result)) == (0, [("healthy", "pass"), ("lost-reply", "inconclusive")])
    assert list(temporary.iterdir()) == []


def test_scenarios_run_one_after_another(work):
    script = "mkdir lock && sinfo && squeue && rmdir lock"
    result = fakeslurm("check", "-s", "healthy", "-s", "no-accounting", "--json", "--", "sh", "-c", script)
    assert verdicts(result) == [("healthy", "pass"), ("no-accounting", "inconclusive")]


def test_in_parallel_each_still_has_its_own_cluster_and_files(work):
    for folder in "ab":
        (work / folder).mkdir()
        (work / folder / "same.toml").write_text("[[outcomes]]")
    script = "sbatch --parsable --wrap true >>ids; until [ $(wc -l <ids) = 2 ]; do sleep 0.02; done"
    options = ["-s", "a/same.toml", "-s", "b/same.toml", "--parallel", "2", "--keep", "logs/new", "--json"]
    result = fakeslurm(
        "check", "--clock", "real", *options, "--timeout", PATIENCE // 2, "--", "sh", "-c", script
    )
    assert verdicts(result) == [("a/same.toml", "pass"), ("b/same.toml", "pass")]
    assert (work / "ids").read_text() == "1\n1\n"
    assert len(list((work / "logs/new").iterdir())) == 4


def test_the_time_limit_ends_the_client():
    result = fakeslurm(
        "check", "-s", "healthy", "--clock", "real", "--timeout", "0.1s", "--json", "--", "sleep", "600"
    )
    assert (result.returncode, verdicts(result)) == (1, [("healthy", "fail", "no-calls", "client-timeout")])


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupt_prints_what_is_known_and_cleans_up(work, temporary, number):
    script = """
        squeue; [ -e second ] || exec touch second
        sbatch --wrap 'sleep 600'; echo $FAKESLURM_CLUSTER >folder
        perl -MPOSIX -e 'fork and exit; setsid; $| = 1; print "$$\\n"; sleep 600' >stray
        trap '' INT TERM; echo $$ >ready; sleep 600
    """
    scenarios = ["--clock", "real", "-s", "healthy", "-s", "no-accounting", "-s", "slurm-22.05"]
    argv = [*FAKESLURM, "check", *scenarios, "--json", "--junit", "junit.xml", "--", "sh", "-c", script]
    with subprocess.Popen(argv, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        pids = first_line("ready"), first_line("stray")
        process.send_signal(number)
        stdout, stderr = process.communicate(timeout=PATIENCE)
    assert process.returncode == 128 + number
    assert [result["scenario"] for result in json.loads(stdout)["results"]] == ["healthy"]
    assert "Interrupted: 1 of 3" in stderr
    assert ElementTree.parse("junit.xml").getroot().get("tests") == "1"
    assert not any(map(is_alive, pids))
    assert not processes_of(first_line("folder"))
    assert list(temporary.iterdir()) == []


@pytest.mark.parametrize(
    ("content", "program", "words"),
    [
        (None, "./client", "No such file"),
        (b"#!/bin/sh\r\nsqueue\r\n", "./client", "Windows line break"),
        (b"squeue\n", "./client", "needs a first line such as #!/bin/sh"),
        (b"#!/bin/sh\nsqueue\n", "client", "write ./client"),
    ],
)
def test_a_command_that_cannot_start_is_one_usage_error(work, temporary, content, program, words):
    if content:
        (work / "client").write_bytes(content)
        (work / "client").chmod(0o755)
    result = fakeslurm("check", "--", program)
    assert (result.returncode, result.stdout, result.stderr.count("\n")) == (2, "", 1)
    assert words in result.stderr
    assert list(temporary.iterdir()) == []


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (["-s", "healthy", "-s", "lost-replay"], "lost-reply"),
        (["--timeout", "soon"], "--timeout"),
        (["--timeout", "0"], "0 is not between"),
        (["--junit", "missing/junit.xml"], "cannot write missing/junit.xml"),
        (["--junit-output"], "needs --junit"),
        (["--report", "tmp"], "is a directory"),
        (["--keep", f"{os.devnull}/logs"], "cannot write"),
        (["--junit", "old", "--report", "./old"], "would overwrite"),
    ],
)
def test_a_mistake_stops_it_before_anything_runs(work, invoke, options, words):
    (work / "old").write_text("precious")
    result = invoke("check", *options, "--", "touch", "ran")
    assert result.exit_code == 2
    assert words in result.stderr
    assert sorted(path.name for path in work.iterdir()) == ["old", "tmp"]
    assert (work / "old").read_text() == "precious"


@pytest.mark.slow
def test_a_client_that_never_calls_slurm_is_told_so_once_for_the_whole_library():
    result = fakeslurm("check", "--", "true")
    assert result.returncode == 1
    assert result.stdout.count("never called Slurm") == 1
    assert f"0 pass, {len(library())} fail, 0 inconclusive" in result.stdout


@pytest.mark.slow
def test_a_script_on_the_reference_client_fails_no_scenario():
    client = ["sh", "-c", 'cd "$(mktemp -d)" && exec "$@"', "sh", sys.executable]
    jobs = [ROOT / "examples/run_jobs.py", "sleep 8", "sleep 8", "sleep 4"]
    result = fakeslurm("check", "--parallel", "8", "--json", "--", *client, *jobs, timeout=10 * PATIENCE)
    found = verdicts(result)
    assert len(found) == len(library())
    unavoidable = [("requeued-for-ever", "pass", "stale-outcome")]  # no answer there is ever true
    assert [entry for entry in found if entry[1] == "fail" or entry[2:]] == unavoidable
