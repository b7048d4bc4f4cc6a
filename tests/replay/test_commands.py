"""`fakeslurm replay` and `fakeslurm explore`."""

import json
import shlex
from pathlib import Path

import pytest
from click.testing import CliRunner

from fakeslurm.cli import main
from fakeslurm.scenario import load_scenario
from tests import shell

pytestmark = pytest.mark.usefixtures("work")


def fakeslurm(*args):
    return CliRunner().invoke(main, args, catch_exceptions=False)


def test_one_failure_makes_the_status_1():
    done = fakeslurm("replay", "node-failure", "squeue-gap", "--client", "naive", "--seed", "4", "--json")
    passed, failed = json.loads(done.stdout)["results"]
    assert (done.exit_code, passed["verdict"], failed["verdict"]) == (1, "pass", "fail")
    assert failed["findings"][0]["reproduce"] == "fakeslurm replay squeue-gap --client naive --seed 4"


def test_the_journal_gives_audit_the_same_result():
    done = fakeslurm("replay", "squeue-gap", "--client=naive", "--json", "--journal=j", "--report=r.html")
    assert fakeslurm("audit", "j", "--json").stdout == done.stdout
    assert "wrong-outcome" in Path("r.html").read_text()


@pytest.mark.parametrize(
    ("args", "words"),
    [
        ("replay helthy", "healthy"),
        ("replay --journal j", "exactly one scenario"),
        ("replay mine.toml --journal mine.toml", "the journal would overwrite the scenario"),
        ("replay mine.toml --journal j --report j", "the report would overwrite the journal"),
        ("replay mine.toml --journal nowhere/j", "cannot write nowhere/j"),
        ("explore --seeds 0", "--seeds"),
        ("explore --first-seed -1", "--first-seed"),
    ],
)
def test_bad_input_is_named_and_nothing_is_lost(args, words):
    Path("mine.toml").write_text("seed = 1\n")
    done = fakeslurm(*args.split())
    assert (done.exit_code, words in done.stderr) == (2, True)
    assert [(path.name, path.read_text()) for path in Path().iterdir()] == [("mine.toml", "seed = 1\n")]


def test_explore_says_what_it_covered():
    done = shell.fakeslurm("explore", "--seeds", "3", "--first-seed", "100")  # it forks; pytest has threads
    assert (done.returncode, done.stdout.partition(":")[0]) == (0, "No failure in seeds 100 to 102")


def test_explore_shrinks_a_failure_to_a_file_that_replays_it():
    Path("explore-naive-0.toml").write_text("# edited\n")
    done = shell.fakeslurm("explore", "--client", "naive")
    _, *args = shlex.split(done.stdout.splitlines()[-1])
    assert (done.returncode, fakeslurm(*args).exit_code) == (1, 1)
    assert len(load_scenario(args[1]).faults) in (1, 2)
    assert fakeslurm("replay", args[1]).exit_code == 0
    assert Path("explore-naive-0.toml").read_text() == "# edited\n"
