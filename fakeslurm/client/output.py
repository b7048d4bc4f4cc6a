"""Finding and reading a job's output.

Options, directives, variables, a site's plugins and `scontrol update` can all name the file, so the name
is taken from Slurm: from the controller's row, or else from accounting. The job's own options are the
last resort.
"""

import re
from dataclasses import replace

from .calls import SlurmCommands
from .effects import Login, ReadText, Routine
from .evidence import is_final
from .filenames import OutputNames, candidates
from .identity import SIDE_QUERY_TIMEOUT
from .job_spec import JobSpec
from .tracker import TaskEnd

_KNOWN_ONLY_AT_THE_END = "NrS"


class OutputFinder:
    def __init__(self, slurm: SlurmCommands, login: Login) -> None:
        self._slurm = slurm
        self._login = login
        self._recorded: dict[tuple[str, int | None], OutputNames] = {}
        self._hosts: dict[str, list[str]] = {}

    def paths(self, end: TaskEnd, spec: JobSpec | None, stderr: bool) -> Routine[list[str]]:
        """Where the file may be. There is nowhere if any such file would be another job's."""
        job, task = end.job, end.task
        row = task.listed or task.recorded or task.seen
        if (job.id_reused and task.recorded is None) or task.struck_off:
            return []
        if (names := (yield from self._names(end, spec))) is None:
            return []
        if end.final.state in ("CANCELLED", "DEADLINE") and names.node is None and names.restarts == 0:
            return []  # it never started
        if job.mine and names.user is None:
            names = replace(names, user=self._login.user)
        hosts = (yield from self._hosts_of(names.node)) if names.node and names.uses("N") else []
        if row is None:
            return candidates(names, job.id, task.index, job.id, stderr, hosts)
        index = row.indexes[0] if task.index is None and row.indexes else task.index  # attached by its number
        return candidates(names, row.job, index, row.raw_id, stderr, hosts)

    def _names(self, end: TaskEnd, spec: JobSpec | None) -> Routine[OutputNames | None]:
        task, names = end.task, None
        if (described := task.described) is not None and described.output is not None:
            names = described.output
            if not is_final(described.state):
                names = replace(names, node=None, restarts=None, sluid=None)
            if not names.lacks(_KNOWN_ONLY_AT_THE_END + ("" if end.job.mine else "u")):
                return names
        elif spec is not None:
            names = spec.output_names
        if (row := task.recorded or task.seen) is None or not self._slurm.config.has_accounting:
            return names
        key = (row.raw_id, row.submitted)
        if key not in self._recorded:
            self._recorded |= yield from self._slurm.recorded_output(row.job, SIDE_QUERY_TIMEOUT)
        if (recorded := self._recorded.get(key)) is None:
            return names
        if recorded.stdout is None and names is not None:  # older releases do not record the patterns
            return replace(recorded, stdout=names.stdout, stderr=names.stderr)
        return recorded

    def _hosts_of(self, node: str) -> Routine[list[str]]:
        """Up to 24.11, %N is the short name of the node's host, which need not be the node's own."""
        if node not in self._hosts:
            if not (
                match := re.search(r"NodeHostName=([^\s.]+)", (yield from self._slurm.show("node", node)))
            ):
                return []
            self._hosts[node] = [self._login.host if match[1] == "localhost" else match[1]]
        return self._hosts[node]


def read_first(paths: list[str], tail: int | None) -> Routine[str | None]:
    for path in paths:
        if (text := (yield ReadText(path, tail))) is not None:
            return str(text)
    return None
