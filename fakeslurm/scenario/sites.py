"""What `--site` takes: a slurm.conf, a scenario file or a library site. And its place in a scenario."""

import os
import re
import warnings
from pathlib import Path
from typing import TYPE_CHECKING, Any

from msgspec import Struct, field
from msgspec.structs import replace

from fakeslurm.releases import RELEASES, changes
from fakeslurm.scenario import files
from fakeslurm.scenario.errors import ScenarioError, unknown
from fakeslurm.scenario.format import ClusterSettings, Scenario
from fakeslurm.scenario.hardware import site_of
from fakeslurm.scenario.node_lists import MAX_NODES
from fakeslurm.scenario.partitions import remarks_on_partitions

if TYPE_CHECKING:
    from fakeslurm.scenario.slurm_conf.reader import SlurmConf

_ONLY_THE_SITES = {"nodes", "partitions", "down_nodes"}
_TOML_TABLE = re.compile(rb"^[ \t]*+\[++[ \t]*+cluster\b", re.MULTILINE | re.IGNORECASE)


class LoadedSite(Struct, frozen=True):
    name: str  # what --site takes to get it again
    cluster: ClusterSettings
    paths: tuple[str, ...] = ()
    lacks_select_type: bool = False
    remarks: list[str] = field(default_factory=list)

    def __str__(self) -> str:
        return self.name


def load_site(name_or_path: str | os.PathLike[str]) -> LoadedSite:
    """A name in the library comes before a file of that name. It warns of what is not modelled."""
    from fakeslurm.scenario.slurm_conf import lines

    name, library = os.fspath(name_or_path), files.library_site_paths()
    path = Path(os.path.expanduser(name))
    is_word = isinstance(name_or_path, str) and os.sep not in name and "." not in name
    if is_word and name not in library and not os.path.exists(path):
        raise ScenarioError(f"{unknown('site', name, library)}, or give the path of a slurm.conf")
    if is_word and name in library:
        return LoadedSite(name, files.load_scenario(name).cluster, (str(library[name]),))
    if os.path.isdir(path):
        path /= "slurm.conf"
    data = files.read_start(path, max(lines.MAX_BYTES, files.MAX_FILE_BYTES) + 1, str(path))
    if path.suffix.lower() == ".toml" or _TOML_TABLE.search(data):
        return LoadedSite(name, files.load_file(path, str(path), data).cluster, (str(path),))
    site = _read_slurm_conf(name, path, data)
    for remark in site.remarks:
        warnings.warn(f"{path}: {remark}", stacklevel=4)  # the line that made the Cluster
    return site


def _read_slurm_conf(name: str, path: Path, data: bytes) -> LoadedSite:
    from fakeslurm.scenario.slurm_conf.lines import Files
    from fakeslurm.scenario.slurm_conf.reader import SlurmConf

    reading, gres = Files(path), path.with_name("gres.conf")
    gres_lines = reading.lines(gres) if os.path.isfile(gres) else ()
    conf = SlurmConf(str(path), reading.lines(path, data=data), gres_lines)
    cluster = conf.cluster()
    paths = tuple(map(str, reading.paths))
    return LoadedSite(name, cluster, paths, "selecttype" not in conf.settings, remarks_on(conf, cluster))


def remarks_on(conf: "SlurmConf", cluster: ClusterSettings) -> list[str]:
    names = ", ".join(conf.unmodelled.names)
    unmodelled = [f"not modelled, so without effect here: {names}"] if names else []
    return unmodelled + remarks_on_partitions(cluster)


def on_site(scenario: Scenario, site: LoadedSite) -> Scenario:
    """The scenario keeps the settings that it makes itself, but not its nodes and partitions."""
    own, usual = scenario.cluster, ClusterSettings()
    kept: dict[str, Any] = {
        key: getattr(own, key)
        for key in own.__struct_fields__
        if key not in _ONLY_THE_SITES
        and (key in scenario.restated or getattr(own, key) != getattr(usual, key))
    }
    for kind in "default", "max":  # each pair is one setting
        pair = f"{kind}_memory_per_cpu", f"{kind}_memory_per_node"
        if not kept.keys().isdisjoint(pair):
            kept |= {key: getattr(own, key) for key in pair}
    for key in kept.keys() & {"qos", "accounts", "users"}:
        names = {table.name.lower() for table in kept[key]}
        kept[key] = (
            *(table for table in getattr(site.cluster, key) if table.name.lower() not in names),
            *kept[key],
        )
    if "associations" in kept:
        kept["associations"] = site.cluster.associations + kept["associations"]
    if not kept.get("accounting", site.cluster.accounting) and own.accounting:
        kept.pop("min_job_age", None)  # the scenario counted on sacct to tell of a job that is purged
        scenario = replace(scenario, expect=replace(scenario.expect, states=None))  # or that is lost
    cluster = replace(site.cluster, **kept)
    if not cluster.accounting:
        cluster = replace(cluster, accounting_enforce=())
    release = RELEASES[cluster.slurm_version]
    if site.lacks_select_type and not release.has(changes.NODES_SHARED_BY_DEFAULT):
        cluster = replace(cluster, allocation_unit="node", allocates_memory=False)
    placed = replace(scenario, cluster=cluster, site_paths=site.paths)
    if kept:
        try:
            site_of(placed)
        except ScenarioError as error:
            raise ScenarioError(f"{scenario.name} on the site {site}: {error}") from None
    return _with_workload_cut_to_size(placed) if own.nodes and scenario.workload else placed


def _with_workload_cut_to_size(scenario: Scenario) -> Scenario:
    """Its jobs were sized for nodes of its own, and the site's default partition may take fewer."""
    site = site_of(scenario)
    down = {node.name for node in site.down_nodes}
    sizes = (min(len(set(p.nodes) - down), p.max_nodes or MAX_NODES) for p in site.partitions if p.default)
    most = max(next(sizes, MAX_NODES), 1)
    return replace(scenario, workload=tuple(replace(w, nodes=min(w.nodes, most)) for w in scenario.workload))
