"""--uid and --gid. The refusals in Slurm's words are those of 22.05.8 and 24.11.5."""

import pytest

from fakeslurm.site.accounts import User
from tests.harness import Harness

every_submitter = pytest.mark.parametrize(
    ("version", "command", "work"),
    [("22.05", "sbatch", "--wrap=true"), ("24.11", "sbatch", "--wrap=true"), ("22.05", "srun", "true")],
)
both_options = pytest.mark.parametrize("option", ["--uid", "--gid"])


def with_another_user(version="24.11"):
    return Harness(version, users=[User(5000, "ada", "physics")])


@every_submitter
@both_options
@pytest.mark.parametrize("who", ["ada", "5000"])
def test_no_job_is_reported_as_someone_whom_it_would_not_run_as(version, command, work, option, who):
    harness = with_another_user(version)
    result = harness.run(command, option, who, work)
    assert result.status == 70
    assert result.stderr.startswith(f"{command}: fakeslurm does not model {option} for another")
    assert not harness.cluster.controller.jobs


@every_submitter
def test_root_may_name_itself(version, command, work):
    harness = Harness(version)
    harness.output(command, "--uid=root", "--gid=0", work)
    assert harness.output("squeue", "-h", "-t", "all", "-o", "%u %g") == "root root\n"


@every_submitter
@both_options
@pytest.mark.parametrize("who", ["nosuch", "4242"])
def test_an_unknown_name_or_number_is_invalid(version, command, work, option, who):
    result = Harness(version).run(command, option, who, work)
    assert (result.status, result.stderr) == (255, f"{command}: error: Invalid {option} specification\n")


@every_submitter
@both_options
def test_another_user_may_not_even_name_themselves(version, command, work, option):
    result = with_another_user(version).run(command, option, "ada", work, uid=5000)
    assert result.status == 255
    assert result.stderr == f"{command}: error: {option} only permitted by root user\n"


def test_a_directive_counts_unless_the_command_line_overrides_it():
    harness, script = with_another_user(), "#!/bin/sh\n#SBATCH --uid=ada\ntrue\n"
    assert harness.run("sbatch", stdin=script).status == 70
    assert harness.run("sbatch", "--uid=root", stdin=script).status == 0


def test_a_trial_submission_runs_nothing_and_so_may_name_anyone():
    assert with_another_user().run("sbatch", "--test-only", "--uid=ada", "--wrap=true").status == 0
