"""The runner and the generator notice a difference, and keep away from an installed Slurm."""

import subprocess
import sys

import pytest

from tests.conformance import generator, runner


@pytest.fixture
def write_case(tmp_path):
    def write(script, recording=""):
        case = tmp_path / "a folder" / "cases" / "example.sh"
        for path, text in (case, script), (runner.expected_path(case, "24.11"), recording):
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text)
        return case

    return write


def test_a_trailing_space_is_a_difference(write_case):
    assert runner.check(write_case("t echo a", "$ echo a\na\n"), "24.11", ["env"]) == ""
    assert "-a \n+a\n" in runner.check(write_case("t echo a", "$ echo a\na \n"), "24.11", ["env"])


def test_a_command_that_the_stand_in_lacks_fails(write_case):
    transcript = runner.run_on_stand_in(write_case("t sinfo --version"), ["env"])
    assert transcript.endswith("did not put this on PATH\n[exit 127]\n")


def test_sigterm_stops_the_cluster_and_keeps_the_recording(write_case, tmp_path):
    case = write_case('kill "$PPID"; sleep 600', "as it was")
    (tools := tmp_path / "tools").mkdir()
    log = tmp_path / "log"
    stubs = {"real-slurm": f'echo "$1" >>"{log}"', "scancel": f'echo scancel >>"{log}"', "squeue": ""}
    for name, line in (stubs | {"sinfo": "echo slurm 24.11.5"}).items():
        (tools / name).write_text(f"#!/bin/sh\n{line}\n")
        (tools / name).chmod(0o755)
    program = (
        f"import runner, runpy; runner.REAL_SLURM = {str(tools / 'real-slurm')!r}; "
        "runpy.run_path('conform', run_name='__main__')"
    )
    argv = [sys.executable, "-c", program, "record", "24.11", case, case, "-j", "1"]
    env = {"PATH": f"{tools}:{runner.ENV['PATH']}"}
    result = subprocess.run(argv, cwd=runner.HERE, env=env, capture_output=True, text=True, check=False)
    assert (result.returncode, result.stderr) == (1, "conform: interrupted\n")
    assert log.read_text().split() == ["up", "scancel", "down"]
    assert runner.expected_path(case, "24.11").read_text() == "as it was"


def test_a_case_can_name_its_cluster(write_case):
    case = write_case('# cluster: gpus\necho "${FAKESLURM_SCENARIO##*/}"')
    assert runner.run_on_stand_in(case, ["env"]) == "gpus.toml\n"
    with pytest.raises(runner.CaseError, match=r"needs typo\.conf"):
        runner.run_on_stand_in(write_case("# cluster: typo"), ["env"])


def test_a_case_is_left_out_of_a_release_only_for_a_reason(write_case):
    case = write_case("# No recording on 26.05, where the job never starts.\n")
    assert [runner.applies_to(case, version) for version in ("24.11", "26.05")] == [True, False]
    assert runner.applies_to(write_case("# No recording on 26.05\n"), "26.05")


def test_milliseconds_from_the_clock_are_masked(write_case):
    transcript = runner.run_on_stand_in(
        write_case("date +[%FT%T.123]; echo 2150-01-02T03:04:05.678"), ["env"]
    )
    assert transcript == "[####-##-##T##:##:##.###]\n2150-01-02T03:04:05.678\n"


@pytest.mark.parametrize("command", generator.COMMANDS)
def test_a_seed_gives_one_valid_case(command):
    case = generator.write_case(command, "26.05", seed=1, count=200)
    assert case == generator.write_case(command, "26.05", seed=1, count=200)
    assert case != generator.write_case(command, "26.05", seed=2, count=200)
    subprocess.run(["bash", "-n"], input=case.encode(), check=True)


def test_a_release_s_own_fields_are_drawn_only_for_it():
    assert "segmentsize" in generator.write_case("sacct", "26.05", seed=1, count=200).lower()
    assert "segmentsize" not in generator.write_case("sacct", "24.11", seed=1, count=200).lower()


def test_only_trials_that_slurm_repeats_count():
    steady = generator.steady_trials("### 1\n$ a\nx\n### 2\n$ b\n1\n", "### 1\n$ a\nx\n### 2\n$ b\n2\n")
    assert generator.differences(steady, "### 1\n$ a\nx\n### 2\n$ b\n3\n") == []
    for wrong in "### 1\n$ a\ny\n", "":
        [difference] = generator.differences(steady, wrong)
        assert difference.startswith("### 1 $ a\n")
