"""Slips that newcomers make, and the advice that each gets."""

import pytest


@pytest.mark.parametrize(
    ("args", "advice"),
    [
        (["sbatch", "job.sh"], "Did you mean 'run -- sbatch'?"),
        (["check", "-s", "healthy", "./job.sh"], "chmod +x"),
        (["check", "-s", "healthy", "job.sh"], "write ./job.sh"),
        (["check", "-s", "healthy", "sbatch --wait job.sh"], "use sh -c"),
        (["check", "-s", "healthy", "lost-reply", "--", "true"], "write -s lost-reply"),
        (["check", "-s", "healthy", "--", "--json", "true"], "go before the --"),
    ],
)
def test_advice(invoke, work, args, advice):
    (work / "job.sh").write_text("#!/bin/sh\n")
    result = invoke(*args)
    assert result.exit_code == 2
    assert advice in result.stderr
