"""What becomes of a shell that evaluates `fakeslurm start`, and of the later steps of a GitHub job."""

import os
import shlex
import signal
import subprocess
from pathlib import Path

import pytest

from tests.shell import fakeslurm, output, run, until

each_shell = pytest.mark.parametrize("shell", ["sh", "bash"])
IN_A_REAL_JOB = {"SLURM_JOB_ID": "5", "SLURM_NTASKS": "64", "SLURM_CONF": "/etc/slurm/slurm.conf"}


@pytest.fixture(autouse=True)
def no_decoy_runs(decoys):
    yield
    assert not decoys.exists()


@pytest.mark.parametrize(
    ("shell", "command", "reason"),
    [
        ("sh", "fakeslurm start -s typo", "typo"),
        ("bash", 'fakeslurm start -s "it\'s \\$(touch owned)"', "it's $(touch owned)"),
        ("sh", "fakeslurm start --clock fast", "--clock"),
        ("bash", "fakeslurm start --no-such", "--no-such"),
        ("sh", "fakeslurm start healthy", "extra argument"),
        ("bash", "fakeslurm strat", "Did you mean 'start'"),
        ("sh", "fakeslurm -s healthy start", "-s"),
        ("bash", "GITHUB_ENV=/ fakeslurm start", "cannot write $GITHUB_ENV"),
    ],
)
def test_after_a_failed_start_eval_fails_and_commands_say_why(shell, command, reason):
    script = f'eval "$({command})" 2>/dev/null; echo $?; sbatch 2>&1; echo $?; bash -lc squeue; echo $?'
    evaluated, refusal, *statuses = run(shell, "-c", script).stdout.splitlines()
    assert (evaluated, statuses) == ("2", ["69", "69"])
    assert refusal.startswith("sbatch: fakeslurm: the cluster did not start: ")
    assert reason in refusal
    assert not Path("owned").exists()


@each_shell
def test_a_failed_start_ends_a_shell_under_set_e(shell):
    result = run(shell, "-ec", 'eval "$(fakeslurm start -s typo)"; sbatch')
    assert result.returncode == 2
    assert "sbatch" not in result.stderr


def test_a_start_that_is_terminated_fails_in_the_same_way():
    os.mkfifo("fifo")
    command = ["fakeslurm", "start"]
    env = {**os.environ, "GITHUB_PATH": "path", "GITHUB_ENV": "fifo"}  # which blocks until we read it
    with subprocess.Popen(command, env=env, stdout=subprocess.PIPE, text=True) as process:
        until(Path("path").exists)
        process.send_signal(signal.SIGTERM)
        until(lambda: Path("path").read_text())
        Path("fifo").read_text()
        lines = process.stdout.read()
    assert run("sh", "-c", f"{lines}echo $?; sbatch").stdout == "143\n"


@each_shell
def test_a_shell_that_goes_on_after_stop_is_refused_though_it_remembers_the_command(shell):
    script = """
        eval $(fakeslurm start); sbatch -V
        bash -c 'sbatch -V; fakeslurm stop; sbatch'; sbatch; echo $?
    """
    result = run(shell, "-uc", script)
    assert result.stdout == "slurm 24.11.5\nslurm 24.11.5\n69\n"
    assert ["has stopped; start one with" in line for line in result.stderr.splitlines()] == [True, True]


@each_shell
def test_a_second_start_ends_the_first_cluster_but_a_failed_one_does_not(shell):
    script = """
        eval "$(fakeslurm start)"; first=$FAKESLURM_CLUSTER
        eval "$(fakeslurm start -s typo)" || sbatch -V || "$first/bin/sbatch" -V
        eval "$(timeout 600 fakeslurm start --slurm-version 22.05)"; sbatch -V
        test -e "$first" || echo gone; FAKESLURM_CLUSTER=$first fakeslurm stop; fakeslurm stop
    """
    result = run(shell, "-c", script)
    assert result.stdout == "slurm 24.11.5\nslurm 22.05.8\ngone\n"
    assert "Stopped the earlier cluster" in result.stderr


def test_a_script_or_subshell_with_a_cluster_of_its_own_leaves_its_callers_alone():
    own = 'eval "$(fakeslurm start)"; fakeslurm stop'
    script = f"""eval "$(fakeslurm start)"; sh -c '{own}'; ({own}); sbatch -V; fakeslurm stop"""
    assert output("bash", "-c", script) == "slurm 24.11.5\n"


def test_inside_a_real_job_its_variables_go_and_the_invalid_configuration_stays():
    script = 'eval "$(fakeslurm start)"; echo "$SLURM_JOB_ID$SLURM_NTASKS"; cat "$SLURM_CONF"; fakeslurm stop'
    assert output("sh", "-c", script, env=os.environ | IN_A_REAL_JOB).startswith("\n# Invalid on purpose")


@pytest.fixture
def step(work):
    """Runs a step as GitHub's runner does, which is itself inside a real job."""
    env = os.environ | IN_A_REAL_JOB

    def step(script, shell="bash"):
        files = {"GITHUB_PATH": work / "path", "GITHUB_ENV": work / "env"}
        for path in files.values():
            path.write_text("")
        result = run(shell, "-ec", script, env=env | files)
        for line in files["GITHUB_PATH"].read_text().splitlines():
            env["PATH"] = f"{line}:{env['PATH']}"
        env.update(line.split("=", 1) for line in files["GITHUB_ENV"].read_text().splitlines())
        return result

    yield step
    fakeslurm("stop", env=env)


def test_later_steps_do_not_run_inside_the_runners_job(step):
    step("fakeslurm start")
    assert step('echo "${SLURM_JOB_ID-unset}"; srun echo once').stdout == "unset\nonce\n"
    assert step('echo "$SLURM_JOB_ID"; srun echo once', "sh").stdout == "\nonce\n"


def test_later_steps_are_refused_after_a_failed_start_and_after_stop(step):
    assert step("fakeslurm start -s typo").returncode == 2
    assert "did not start" in step("sbatch", "sh").stderr
    step("fakeslurm start")
    first = step("sbatch -V >&2; printf $FAKESLURM_CLUSTER", "sh").stdout
    assert Path(first, "socket").exists()
    step('eval "$(fakeslurm start)"; true')
    assert not Path(first).exists()
    assert step("fakeslurm stop").returncode == 0
    assert "has stopped" in step("sbatch", "sh").stderr


def test_a_program_can_read_every_line_as_an_export():
    lines = [shlex.split(line) for line in fakeslurm("start").stdout.splitlines()]
    env = os.environ | dict(words[1].split("=", 1) for words in lines)
    try:
        assert {words[0] for words in lines} == {"export"}
        assert output("sbatch", "--version", env=env).startswith("slurm ")
    finally:
        fakeslurm("stop", env=env)
