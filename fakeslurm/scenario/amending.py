"""The changes that the command line or a test makes to a scenario."""

import os
from collections.abc import Iterable
from typing import Any

from msgspec.structs import replace

from fakeslurm.faults.keys import plain
from fakeslurm.scenario.files import usable_fault
from fakeslurm.scenario.format import ClusterSettings, Scenario, ScenarioFile
from fakeslurm.scenario.reading import read_table
from fakeslurm.scenario.reservations import check_reservations
from fakeslurm.scenario.sites import LoadedSite, load_site, on_site


def amend(
    scenario: Scenario,
    *,
    faults: Iterable[str] = (),
    seed: int | None = None,
    speed: float | None = None,
    slurm_version: str | None = None,
    site: LoadedSite | str | os.PathLike[str] | None = None,
) -> Scenario:
    """Add faults, and replace each setting that is not None."""
    settings = {"speed": speed, "slurm_version": slurm_version}
    if given := {key: value for key, value in settings.items() if value is not None}:
        checked = read_table(ClusterSettings, given)
        cluster = replace(scenario.cluster, **{key: getattr(checked, key) for key in given})
        scenario = replace(
            scenario, cluster=cluster, restated=scenario.restated | (given.keys() - plain(cluster))
        )
    if site is not None:
        scenario = on_site(scenario, site if isinstance(site, LoadedSite) else load_site(site))
    check_reservations(scenario)
    texts = [faults] if isinstance(faults, str) else faults
    added = tuple(usable_fault(text, {}, accounting=scenario.cluster.accounting) for text in texts)
    changes: dict[str, Any] = {"faults": scenario.faults + added}
    if seed is not None:
        changes["seed"] = read_table(ScenarioFile, {"seed": seed}).seed
    return replace(scenario, **changes)
