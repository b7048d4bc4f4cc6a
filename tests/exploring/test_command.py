"""`fakeslurm explore -- CMD`"""

import json
import re
import shlex
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from fakeslurm.cli import main, progress
from fakeslurm.scenario import load_scenario
from tests.shell import FAKESLURM, PATIENCE, ROOT, fakeslurm, first_line

CLIENT = ["bash", Path(__file__).with_name("client.sh"), "5"]
# It numbers its runs, of which the first is the one with no mix.
COUNTS = "echo >>runs; run=$(wc -l <runs); sinfo -V"


@pytest.fixture(autouse=True)
def temporary(work, monkeypatch):
    (work / "tmp").mkdir()
    monkeypatch.setattr("tempfile.tempdir", str(work / "tmp"))
    monkeypatch.setenv("TMPDIR", str(work / "tmp"))
    return work / "tmp"


def invoke(*args):
    return CliRunner().invoke(main, [*map(str, args)], catch_exceptions=False)


def saved():
    (path,) = Path().glob("explore-*.toml")
    return load_scenario(path)


def reproduce(result):
    _, *args = shlex.split(re.search("Reproduce: (.*)", result.stdout)[1])
    return invoke(*args)


def test_it_finds_a_bug_that_takes_two_faults_and_shrinks_it_to_those_two(temporary):
    result = invoke("explore", "--seeds", "500", "--", *CLIENT, "trusts-sacct-after-completing")
    assert result.exit_code == 1
    assert "The failure repeats, in 4 of 4 runs. It shrinks to:" in result.stdout
    assert "takes sacct's answer as final while accounting is behind" in result.stdout
    assert [fault.kind for fault in saved().faults] == ["slow-completing", "accounting-lag"]
    assert reproduce(result).exit_code == 1
    assert invoke("check", "-s", saved().path, "--", *CLIENT).exit_code == 0
    assert sorted(path.suffix for path in temporary.glob("*/run-*/seed-*")) == [".jsonl", ".log"]


def test_a_correct_client_is_told_what_was_tried_and_nothing_is_left(work, monkeypatch):
    monkeypatch.setattr(progress, "LOG_INTERVAL", 0)
    result = invoke("explore", "--seeds", "3", "--first-seed", "1", "--parallel", "2", "--", *CLIENT)
    assert result.exit_code == 0
    assert re.match(r"No failure in seeds 1 to 3: 3 jobs, \d+ calls, and \d+ of \d+ kinds", result.stdout)
    assert "No failure up to seed 2 (67%)" in result.stderr
    assert [*work.rglob("*")] == [work / "tmp"]


def test_a_known_bug_can_be_searched_past():
    options = ["--seeds", "3", "--without", "Slow_Completing, early-purge"]
    assert invoke("explore", *options, "--", *CLIENT, "trusts-sacct-after-completing").exit_code == 0


def test_time_is_a_budget_too():
    result = invoke("explore", "--time", "1ms", "--", "sinfo", "-V")
    assert (result.exit_code, result.stdout.partition(":")[0]) == (0, "No failure in seeds 0 to 0")
    assert result.stdout.endswith("1 seed tested nothing.\n")


@pytest.mark.parametrize(
    ("passes", "words", "has_faults"),
    [
        ("[ $run != 2 ]", "Seed 0 fails with client-failed, but the failure does not repeat", True),
        ("[ $((run % 2)) = 1 ]", "The failure repeats only sometimes, in 2 of 4 runs.", False),
        ("[ $run = 1 ]", "It now fails with no mix too, which it passed at first", False),
    ],
)
def test_a_failure_that_is_not_the_mixs_doing_is_told_apart(passes, words, has_faults):
    result = invoke("explore", "--clock", "virtual", "--", "sh", "-c", f"{COUNTS}; {passes}")
    assert (result.exit_code, bool(saved().faults)) == (1, has_faults)
    assert words in result.stdout


def test_the_file_holds_the_clusters_options_and_the_command_line_the_rest():
    options = [
        "--slurm-version",
        "22.05",
        "--fault",
        "stepd-noise",
        "--site",
        "small-lab",
        "--clock",
        "virtual",
    ]
    script = "sbatch --hold --wrap true; exit 1"
    result = invoke("explore", *options, "--allow", "leaked-job", "--", "sh", "-c", script)
    assert "Until that passes, no mix of faults can tell anything" in result.stdout
    assert "check -s explore-healthy.toml --clock virtual --allow leaked-job -- sh -c" in result.stdout
    assert (saved().cluster.slurm_version, [f.kind for f in saved().faults]) == ("22.05", ["stepd-noise"])
    assert saved().cluster.nodes == load_scenario("small-lab").cluster.nodes


@pytest.mark.parametrize(
    ("args", "words"),
    [
        ("--client naive -- touch ran", "either --client or a command"),
        ("--allow leaked-job", "--allow needs a command"),
        ("--fault lost-reply", "--fault needs a command"),
        ("--fault lost-replay -- touch ran", "lost-reply"),
        ("--without squeue-gaps -- touch ran", "squeue-gap'"),
        ("--time soon -- touch ran", "--time"),
        ("-- ./missing", "No such file"),
    ],
)
def test_a_mistake_stops_it_before_anything_runs(work, args, words):
    result = invoke("explore", *args.split())
    assert (result.exit_code, [*work.rglob("*")]) == (2, [work / "tmp"])
    assert words in result.stderr


def test_an_interrupt_saves_the_failure_as_far_as_it_has_got():
    script = f"{COUNTS}; [ $run != 3 ] || {{ echo >ready; sleep 600; }}; [ $run = 1 ]"
    argv = [*FAKESLURM, "explore", "--clock", "real", "--", "sh", "-c", script]
    with subprocess.Popen(argv, stdout=subprocess.PIPE, text=True) as process:
        first_line("ready")
        process.send_signal(signal.SIGINT)
        stdout, _ = process.communicate(timeout=PATIENCE)
    assert (process.returncode, bool(saved().faults)) == (130, True)
    assert "in 1 of 1 run so far" in stdout


@pytest.mark.slow
def test_the_library_misses_that_bug():
    result = fakeslurm(
        "check", "--json", "--", *CLIENT, "trusts-sacct-after-completing", timeout=10 * PATIENCE
    )
    assert [
        each["scenario"] for each in json.loads(result.stdout)["results"] if each["verdict"] == "fail"
    ] == []


@pytest.mark.slow
def test_it_finds_nothing_in_a_script_on_the_reference_client():
    result = invoke("explore", "--seeds", "40", "--", sys.executable, ROOT / "examples/run_jobs.py")
    assert result.exit_code == 0, result.stdout
