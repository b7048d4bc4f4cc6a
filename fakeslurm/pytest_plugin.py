"""The `fake_slurm` fixture and marker. pytest loads this in every run, so it imports little."""

from __future__ import annotations

import os
from collections.abc import Generator, Iterator
from typing import TYPE_CHECKING

import pytest

if TYPE_CHECKING:
    from fakeslurm import Cluster

_CLUSTER = pytest.StashKey["Cluster"]()


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line(
        "markers",
        "fake_slurm(scenario=None, faults=[], seed=None, speed=None, clock='real', slurm_version=None):"
        " run the test on a fake Slurm cluster of its own, set up as fakeslurm.Cluster would be",
    )


def pytest_collection_modifyitems(items: list[pytest.Item]) -> None:
    """A marked test gets its cluster even if it does not name the fixture, and so never a real one."""
    for item in items:
        names = getattr(item, "fixturenames", ["fake_slurm"])
        if item.get_closest_marker("fake_slurm") and "fake_slurm" not in names:
            item.fixturenames = [*names, "fake_slurm"]  # type: ignore[attr-defined]


@pytest.fixture
def fake_slurm(request: pytest.FixtureRequest, monkeypatch: pytest.MonkeyPatch) -> Iterator[Cluster]:
    """A fakeslurm.Cluster for this test alone, which its subprocesses find on PATH."""
    from fakeslurm import Cluster

    marker = request.node.get_closest_marker("fake_slurm")
    try:
        cluster = Cluster(*marker.args, **marker.kwargs) if marker else Cluster()
    except (TypeError, ValueError) as error:
        raise pytest.fail.Exception(f"@pytest.mark.fake_slurm: {error}", pytrace=False) from None
    with cluster:
        for name in os.environ.keys() - cluster.env.keys():
            monkeypatch.delenv(name)
        for name, value in cluster.env.items() - os.environ.items():
            monkeypatch.setenv(name, value)
        request.node.stash[_CLUSTER] = cluster
        yield cluster
        del request.node.stash[_CLUSTER]


@pytest.hookimpl(hookwrapper=True)  # the old style, which every pytest 7 has
def pytest_runtest_makereport(item: pytest.Item) -> Generator[None, object, None]:
    report: pytest.TestReport = (yield).get_result()  # type: ignore[attr-defined]
    if report.failed and (cluster := item.stash.get(_CLUSTER, None)):
        from fakeslurm.live.history import recap

        report.sections.append(("fakeslurm", recap(cluster._journal())))
