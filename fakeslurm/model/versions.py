"""The Slurm releases that can be imitated, and how their controllers differ.

Differences in one command's options, fields or wording stand in that command's own tables.
"""

from dataclasses import dataclass

from fakeslurm.syntax.releases import Release, is_old


@dataclass(frozen=True, slots=True, eq=False)  # there is one of each, and it is a key of many caches
class Version:
    name: str
    full: str
    release: Release
    # priority/basic counts down from here for each job; priority/multifactor gives every job 1.
    first_priority: int
    refuses_unknown_dependency: bool
    creates_output_folders: bool
    names_fatal_signal: bool
    node_failure_status: int
    queues_beyond_partition: bool  # a job too large for its partition waits, instead of being refused
    fills_tasks_per_node: bool  # every node gets --ntasks-per-node tasks, even beyond --ntasks

    @property
    def is_old(self) -> bool:
        return is_old(self.release)


VERSIONS = {
    version.name: version
    for version in (
        Version(
            name="22.05",
            full="22.05.8",
            release=(22, 5),
            first_priority=4294901759,
            refuses_unknown_dependency=False,
            creates_output_folders=False,
            names_fatal_signal=False,
            node_failure_status=0,
            queues_beyond_partition=True,
            fills_tasks_per_node=True,
        ),
        Version(
            name="24.11",
            full="24.11.5",
            release=(24, 11),
            first_priority=1,
            refuses_unknown_dependency=True,
            creates_output_folders=True,
            names_fatal_signal=True,
            node_failure_status=1,
            queues_beyond_partition=False,
            fills_tasks_per_node=False,
        ),
    )
}
DEFAULT_VERSION = VERSIONS["24.11"]
