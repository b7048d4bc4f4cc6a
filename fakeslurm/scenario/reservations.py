"""The reservations that a scenario's cluster starts with."""

from collections.abc import Sequence
from functools import reduce
from operator import or_

from fakeslurm.model.clock import Clock
from fakeslurm.model.cluster import SimulatedCluster
from fakeslurm.model.control import reservation_control
from fakeslurm.model.running.memory_machine import MemoryMachine
from fakeslurm.scenario.errors import ScenarioError, unknown
from fakeslurm.scenario.format import Scenario
from fakeslurm.scenario.hardware import site_of
from fakeslurm.scenario.node_lists import known_nodes
from fakeslurm.scenario.reading import Misread
from fakeslurm.scenario.reservation_table import Reservation
from fakeslurm.syntax.durations import YEAR
from fakeslurm.vocabulary.errors import SlurmError
from fakeslurm.vocabulary.reservations import NO_FLAGS, ReservationChanges, ReservationFlag


def check_reservations(scenario: Scenario) -> None:
    """Call once its site is settled. Only a controller knows whether they fit, so a spare one tries them."""
    if tables := scenario.cluster.reservations:
        clock = Clock(0)
        try:
            make_reservations(SimulatedCluster(site_of(scenario), clock, MemoryMachine(clock)), tables)
        except ScenarioError as error:
            raise ScenarioError(f"{scenario.name}: {error}") from None


def make_reservations(cluster: SimulatedCluster, tables: Sequence[Reservation]) -> None:
    for index, table in enumerate(tables):
        path = f"cluster.reservations[{index}]"
        try:
            reservation_control.create(cluster, table.name, _asked(cluster, table, path), trusts_names=True)
        except SlurmError as error:
            raise Misread(
                path, f"Slurm would refuse it: {'. '.join((*error.remarks, error.reason))}"
            ) from None


def _asked(cluster: SimulatedCluster, table: Reservation, path: str) -> ReservationChanges:
    clock, inventory = cluster.clock, cluster.inventory
    if table.after > YEAR:
        raise Misread(f"{path}.after", "must be a year or less")
    if not table.duration:
        raise Misread(f"{path}.duration", "must be more than 0")
    if table.nodes:
        known_nodes(table.nodes, inventory.nodes, f"{path}.nodes")
    if table.partition and table.partition not in inventory.partitions:
        raise Misread(f"{path}.partition", unknown("partition", table.partition, list(inventory.partitions)))
    flags = reduce(or_, (ReservationFlag[name.upper()] for name in table.flags), NO_FLAGS)
    is_for_caller = not (table.users or table.groups or table.accounts)
    return ReservationChanges(
        start=clock.now + clock.scaled(table.after),
        duration=min(clock.scaled(table.duration), YEAR),
        nodes=table.nodes or "ALL",
        partition=table.partition or "",
        licenses=table.licenses,
        users=(cluster.database.caller,) if is_for_caller else table.users,
        groups=table.groups,
        accounts=table.accounts,
        flags=flags,
    )
