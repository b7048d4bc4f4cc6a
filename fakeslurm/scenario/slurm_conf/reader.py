"""From the lines of slurm.conf to a scenario's [cluster]."""

import re
from collections.abc import Iterable

from fakeslurm.scenario.errors import ScenarioError
from fakeslurm.scenario.format import ClusterSettings, ScenarioFile
from fakeslurm.scenario.hardware import site_of
from fakeslurm.scenario.reading import Misread, read_table
from fakeslurm.scenario.slurm_conf import settings
from fakeslurm.scenario.slurm_conf.gres import GresConf
from fakeslurm.scenario.slurm_conf.lines import Line, Setting
from fakeslurm.scenario.slurm_conf.nodes import Nodes
from fakeslurm.scenario.slurm_conf.partitions import partition_tables
from fakeslurm.scenario.slurm_conf.unmodelled import OF_THE_CLUSTER, Unmodelled
from fakeslurm.scenario.slurm_conf.values import Table
from fakeslurm.site.accounts import NORMAL_QOS

_RECORDS = ("nodename", "nodeset", "downnodes", "partitionname", "frontendname", "poweraction")


class SlurmConf:
    """Slurm reads each kind of record in turn, so a partition may stand before its nodes."""

    def __init__(self, name: str, lines: Iterable[Line], gres_lines: Iterable[Line] = ()) -> None:
        self._name = name
        self.settings: Line = {}
        records: dict[str, list[Line]] = {kind: [] for kind in _RECORDS}
        for line in lines:
            if (kind := next(iter(line))) in records:
                records[kind].append(line)
                continue
            settings.VOCABULARY.check(line)
            if stray := next((line[key] for key in _RECORDS if key in line), None):
                raise stray.mistake("must start a line")
            self.settings |= line

        self.unmodelled = Unmodelled()
        self.unmodelled.look_at(self.settings, OF_THE_CLUSTER)
        self.table = settings.cluster_table(self.settings)
        nodes = Nodes(GresConf(gres_lines, self.unmodelled), self.unmodelled)
        for kind, add in ("nodename", nodes.add), ("nodeset", nodes.add_set), ("downnodes", nodes.add_down):
            for line in records[kind]:
                add(line)
        partitions = partition_tables(records["partitionname"], self.settings, nodes, self.unmodelled)
        self.table |= {"nodes": nodes.tables(), "down_nodes": nodes.down_tables(), "partitions": partitions}
        for key, needed in ("nodes", "NodeName"), ("partitions", "PartitionName"):
            if not self.table[key]:
                raise ScenarioError(f"{name}: has no {key}; is this a whole slurm.conf, with {needed} lines?")
        # The controller would not start unless the database had these.
        named = dict.fromkeys(qos.lower() for table in partitions if (qos := table.get("qos")))
        self.table["qos"] = [Table(name=qos) for qos in named if qos != NORMAL_QOS.name]

    def cluster(self) -> ClusterSettings:
        """Raises ScenarioError, which names the line."""
        try:
            cluster = read_table(ClusterSettings, self.table, "cluster")
            site_of(ScenarioFile(cluster=cluster))
        except Misread as error:
            origin = self._origin(error.path)
            raise (
                origin.mistake(error.problem) if origin else ScenarioError(f"{self._name}: {error}")
            ) from None
        return cluster

    def _origin(self, path: str) -> Setting | None:
        """The setting behind a path such as cluster.nodes[2].memory, or else the nearest one above it."""
        found, value = None, self.table
        for step in re.findall(r"\w+", path)[1:]:
            if isinstance(value, Table) and step in value:
                found, value = value.origins.get(step, found), value[step]
            elif isinstance(value, list):
                value = value[int(step)]
            found = (value.origin if isinstance(value, Table) else None) or found
        return found
