"""A slice of the sweep, and each other target once, so that a new option meets an awkward value."""

import pytest

from fakeslurm.commands import MODELLED
from tests.fuzz import sweep, targets
from tests.shell import ROOT

AWKWARD = f"{sweep.HUGE}\udcff"


@pytest.mark.parametrize("command", MODELLED)
def test_no_option_breaks_a_command(command):
    stage = targets.Stage("24.11")
    statuses = {stage.run(command, *args, env=env).status for args, env in sweep.calls(command, AWKWARD)}
    assert 0 in statuses


def test_a_bug_is_noticed(monkeypatch):
    monkeypatch.setattr("fakeslurm.commands.sbatch.verify", None)
    with pytest.raises(AssertionError, match="internal error"):
        targets.Stage("24.11").run("sbatch", "--wrap", "true")


@pytest.mark.parametrize(
    ("target", "sample"),
    [
        (targets.syntax, "scenarios/healthy.toml"),
        (targets.fault_text, "scenarios/healthy.toml"),
        (targets.scenario_file, "tests/scenario/format-1.toml"),
        (targets.journal_file, "tests/journal/format-1.jsonl"),
    ],
)
def test_a_file_that_is_whole_cut_short_or_not_utf_8_raises_nothing_unexpected(target, sample):
    data = (ROOT / sample).read_bytes()
    for variant in data, data[: len(data) // 2], data.replace(b"e", b"\xff"):
        target(variant)
