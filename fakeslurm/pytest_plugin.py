"""The `fake_slurm` fixture and marker. pytest loads this in every run, so it imports little.

pytest has no way to put one fixture before all others, so a hook around the setup of each fixture starts
the cluster. A cluster belongs to a node: the test, or the class, module or session of a wider fixture.
"""

from __future__ import annotations

import contextlib
import os
from collections.abc import Callable, Generator
from typing import TYPE_CHECKING

import pytest

if TYPE_CHECKING:
    from fakeslurm import Cluster
    from fakeslurm.live.isolation.own_environment import EnvironmentChange

    Node = pytest.Item | pytest.Collector
    AddFinalizer = Callable[[Callable[[], None]], object]

_CLUSTER = pytest.StashKey["Cluster"]()  # while it runs
_TO_REPORT = pytest.StashKey["Cluster"]()  # until the test's last report
_HANDED_OVER = pytest.StashKey[bool]()
# Tests that have this among their fixtures use our `fake_slurm`, and not one of the project's own.
_OURS = "_fake_slurm_wanted"


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line(
        "markers",
        "fake_slurm(scenario=None, faults=[], seed=None, speed=None, clock='real', slurm_version=None,"
        " site=None, rest=False): run the test on a fake Slurm cluster of its own,"
        " set up as fakeslurm.Cluster would be",
    )


@pytest.hookimpl(tryfirst=True)
def pytest_runtest_setup(item: pytest.Item) -> None:
    """A marked test gets its cluster even if it does not name the fixture, and so never a real one."""
    if item.get_closest_marker("fake_slurm") and (names := getattr(item, "fixturenames", None)) is not None:
        missing = [name for name in (_OURS, "fake_slurm") if name not in names]
        item.fixturenames = [*names, *missing]  # type: ignore[attr-defined]


@pytest.fixture
def _fake_slurm_wanted() -> None:
    """Has no value: see `pytest_fixture_setup`."""


@pytest.fixture
def fake_slurm(request: pytest.FixtureRequest, _fake_slurm_wanted: None) -> Cluster:
    """A fakeslurm.Cluster for this test alone, which its subprocesses find on PATH."""
    try:
        cluster = _cluster_of(request.node)
    except (TypeError, ValueError) as error:
        raise pytest.fail.Exception(f"@pytest.mark.fake_slurm: {error}", pytrace=False) from None
    request.addfinalizer(_select(request.node).undo)
    cluster._take_environment()  # with what the fixtures before this one have set
    request.node.stash[_HANDED_OVER] = True
    return cluster


@pytest.hookimpl(hookwrapper=True)  # the old style, which every pytest 7 has
def pytest_fixture_setup(
    fixturedef: pytest.FixtureDef[object], request: pytest.FixtureRequest
) -> Generator[None, object, None]:
    if _OURS not in request.fixturenames or request.node.stash.get(_HANDED_OVER, False):
        yield
    elif request.scope == "function":
        # Anew for each, as an earlier one may have changed PATH. Finalizers run last in, first out.
        request.addfinalizer(_select(request.node).undo)
        yield
    elif request.scope == "session" and fixturedef.func.__module__.startswith("_pytest."):
        yield  # such as tmp_path_factory, which is not worth a cluster
    else:
        yield from _around_wider_fixture(request)


def _around_wider_fixture(request: pytest.FixtureRequest) -> Generator[None, object, None]:
    """It outlives the test, and unmarked tests may follow, so only its setup and teardown see its cluster."""
    from fakeslurm.live.isolation.own_environment import has_cluster

    node = request.node
    changes = [] if has_cluster() else [_select(node)]
    afterwards = contextlib.ExitStack()

    def undo() -> None:
        for change in reversed(changes):  # the first too, as the teardown may put back what the setup saw
            change.undo()

    def before_teardown() -> None:
        if not has_cluster():
            changes.append(_select(node, afterwards.callback))  # a node that is ending takes no finalizer
        afterwards.callback(undo)

    request.addfinalizer(afterwards.close)
    yield
    undo()
    request.addfinalizer(before_teardown)


def _select(node: Node, at_end: AddFinalizer | None = None) -> EnvironmentChange:
    """If the cluster cannot start, Slurm commands refuse. A fixture may yet write its scenario's file."""
    from fakeslurm.live.isolation.environment import client_environment, refusing
    from fakeslurm.live.isolation.own_environment import EnvironmentChange

    try:
        return EnvironmentChange(client_environment(_cluster_of(node, at_end).bin.parent, os.environ))
    except (TypeError, ValueError, OSError) as error:
        return EnvironmentChange({**os.environ, **refusing(str(error), os.environ)})


def _cluster_of(node: Node, at_end: AddFinalizer | None = None) -> Cluster:
    from fakeslurm import Cluster
    from fakeslurm.live.isolation import own_children
    from fakeslurm.live.isolation.environment import path_without_cluster

    if _CLUSTER not in node.stash:
        marker = node.get_closest_marker("fake_slurm")
        cluster = Cluster(*marker.args, **marker.kwargs) if marker else Cluster()
        node.stash[_CLUSTER] = node.stash[_TO_REPORT] = cluster.__enter__()
        own_children.guard(cluster.bin.parent, path_without_cluster(os.environ))

        def stop() -> None:
            own_children.forget(cluster.bin.parent)
            del node.stash[_CLUSTER]
            node.stash[_HANDED_OVER] = False
            cluster.__exit__()

        (at_end or node.addfinalizer)(stop)
    return node.stash[_CLUSTER]


@pytest.hookimpl(hookwrapper=True)
def pytest_runtest_makereport(item: pytest.Item) -> Generator[None, object, None]:
    report: pytest.TestReport = (yield).get_result()  # type: ignore[attr-defined]
    if not (cluster := item.stash.get(_TO_REPORT, None)):
        return
    if report.failed:
        from fakeslurm.live.jobs_and_calls import recap

        report.sections.append(("fakeslurm", recap(cluster._journal())))
    if report.when == "teardown":
        del item.stash[_TO_REPORT]
