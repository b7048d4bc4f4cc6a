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


@pytest.mark.parametrize(
    "args",
    [
        "run -s mine.toml --journal ./mine.toml -- true",
        "run -s ~/mine.toml --report link -- true",
        "check -s healthy -s mine.toml --junit mine.toml -- true",
        "replay link --report mine.toml",
    ],
)
def test_no_result_is_written_over_the_scenario(invoke, work, monkeypatch, args):
    monkeypatch.setenv("HOME", str(work))
    (work / "mine.toml").write_text("seed = 7\n")
    (work / "link").symlink_to("mine.toml")
    result = invoke(*args.split())
    assert result.exit_code == 2
    assert "would overwrite the scenario" in result.stderr
    assert (work / "mine.toml").read_text() == "seed = 7\n"


@pytest.mark.parametrize("subcommand", ["run", "check"])
def test_no_report_is_written_over_the_client(invoke, work, subcommand):
    (work / "client").write_text("#!/bin/sh\n")
    assert "would overwrite the command" in invoke(subcommand, "--report", "client", "./client").stderr
    assert (work / "client").read_text() == "#!/bin/sh\n"
