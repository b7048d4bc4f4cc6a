"""Releases differ only by the table of named changes."""

import re

import pytest

from fakeslurm.commands import MODELLED
from fakeslurm.releases import RELEASES, Release, changes
from fakeslurm.releases.dating import Change
from tests.harness import Harness
from tests.shell import ROOT

CHANGES = {name: change for name, change in vars(changes).items() if isinstance(change, Change)}
OUTSIDE = {
    path: path.read_text() for path in (ROOT / "fakeslurm").rglob("*.py") if path.parent.name != "releases"
}


def test_every_change_is_asked_for():
    words = {word for text in OUTSIDE.values() for word in re.findall("[A-Z][A-Z0-9_]+", text)}
    assert CHANGES.keys() - words == set()


def test_every_change_parts_two_releases():
    for name, change in CHANGES.items():
        assert {release.has(change) for release in RELEASES.values()} == {False, True}, name


def test_a_change_of_unknown_age_has_the_date_of_a_recorded_release():
    recorded = {release.number for release in RELEASES.values()}
    assert [name for name, each in CHANGES.items() if not each.is_exact and each.first not in recorded] == []


def test_nothing_else_looks_at_a_release_s_number():
    looks = re.compile(r"release\.number|release\.(full_)?name *(==|!=|<|>|in\b)|\[[\w.]*release\.name\]")
    assert [path.name for path, text in OUTSIDE.items() if looks.search(text)] == []


@pytest.mark.parametrize("number", [(23, 11), (25, 5), (27, 5)])
def test_a_new_release_needs_only_its_row(monkeypatch, number):
    release = Release(number, patch=1, api=50)
    monkeypatch.setitem(RELEASES, release.name, release)
    slurm = Harness(release.name)
    slurm.submit("-J", "long")
    for command in set(MODELLED) - {"seff"}:  # a script, with a version of its own
        assert slurm.output(command, "--version") == f"slurm {release.full_name}\n"
    listings = "squeue -o %all", "sacct -o all", "sinfo -o %all", "sshare -l", "scancel -v 1"
    shown = (f"scontrol show {what}" for what in ("job", "step", "node", "partition", "config"))
    managed = (f"sacctmgr show {what}" for what in ("cluster", "qos", "assoc", "config"))
    for line in *shown, *managed, "scontrol -v version", *listings:
        assert slurm.run(*line.split()).status == 0, line
