"""Each benchmark gives one side of a ratio. The run ends with a table of the ratios and their targets."""

import os
import shutil

import pytest

from tests.real_cluster import real_cluster

_SIDES = {}  # by row and its target: the figures of "ours" and of "theirs"


@pytest.fixture
def row(benchmark):
    def note(title, at_most, side, figure=None, unit="ms"):
        """Without a figure, it is the median of what the test has timed."""
        benchmark.group = title
        figure = benchmark.stats.stats.median * 1000 if figure is None else figure
        _SIDES.setdefault((title, at_most, unit), {})[side] = figure

    return note


@pytest.fixture
def start_real():
    if os.geteuid() or not shutil.which("slurmctld"):
        pytest.skip("needs root and an installed Slurm")
    return real_cluster


def pytest_terminal_summary(terminalreporter):
    terminalreporter.section("targets")
    for (title, at_most, unit), sides in _SIDES.items():
        line = f"{title:58}{sides.get('ours', 0):10.4g}"
        if len(sides) == 2:
            ratio = sides["ours"] / sides["theirs"]
            verdict = "met" if ratio <= at_most else "MISSED"
            line += f" /{sides['theirs']:9.4g} {unit:5} = {ratio:7.3g}, at most {at_most:<6.3g} {verdict}"
        terminalreporter.line(line)
