"""Scenarios: the file format, the library, and the cluster that one describes."""

from fakeslurm.faults import Injector
from fakeslurm.journal.records import Digester, Header, Sink, printable
from fakeslurm.model.clock import Clock
from fakeslurm.model.cluster import SimulatedCluster
from fakeslurm.model.control import node_control
from fakeslurm.scenario.amending import amend
from fakeslurm.scenario.errors import ScenarioError
from fakeslurm.scenario.files import (
    from_definition,
    library,
    library_text,
    load_scenario,
    parse_fault,
    to_definition,
    to_toml,
    usable_fault,
)
from fakeslurm.scenario.format import Scenario
from fakeslurm.scenario.hardware import site_of
from fakeslurm.scenario.quantities import parse_duration
from fakeslurm.scenario.reservations import make_reservations
from fakeslurm.vocabulary.machine import Machine

__all__ = [
    "Scenario",
    "ScenarioError",
    "amend",
    "build",
    "from_definition",
    "library",
    "library_text",
    "load_scenario",
    "parse_duration",
    "parse_fault",
    "to_definition",
    "to_toml",
    "usable_fault",
]


def build(
    scenario: Scenario, clock: Clock, machine: Machine, journal: Sink | None, *, simulated: bool = False
) -> tuple[SimulatedCluster, Injector]:
    """The scenario's cluster, with its background and its faults. This begins the journal."""
    site, background = site_of(scenario), scenario.background
    if crowded := background.users or background.jobs:
        from fakeslurm.scenario.background import invent, populate  # Faker is slow to import

        users, job_names = invent(background, scenario.seed)
        site = site.with_users(users)
    cluster = SimulatedCluster(site, clock, machine, journal)
    node_control.set_aside_at_start(cluster)
    make_reservations(cluster, scenario.cluster.reservations)
    if simulated:
        cluster.digest = Digester(key=b"simulated")
    if journal:
        name, definition = printable(scenario.name), to_definition(scenario)
        journal(Header(time=clock.now, scenario=name, definition=definition, simulated=simulated))
    if crowded:
        populate(cluster, background, users, job_names, scenario.seed)
    return cluster, Injector(cluster, scenario.seed, scenario.faults)
