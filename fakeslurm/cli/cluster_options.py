"""The options that choose a cluster, for `run`, `start`, `check` and `explore`.

To add one, list it in `_OPTIONS`. Its value goes to the field of `ServerOptions` that has its name, or
else to that keyword of `amend`. Each of the commands then takes it, and repeats it in "Reproduce" lines.
"""

from __future__ import annotations

import dataclasses
import functools
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any

import click

from fakeslurm.cli.common import (
    BadInput,
    complete_fault,
    complete_scenario,
    complete_site,
    warn_of_futile_faults,
)
from fakeslurm.live.clocks import CLOCKS, DEFAULT_CLOCK, VirtualClock
from fakeslurm.live.launcher.python_launcher import SCENARIO_VARIABLE
from fakeslurm.live.server.options import SITE_VARIABLE, ServerOptions
from fakeslurm.releases import RELEASES

if TYPE_CHECKING:
    from fakeslurm.scenario import Scenario
    from fakeslurm.scenario.sites import LoadedSite


def _load_site(context: click.Context, _option: click.Parameter, name: str | None) -> LoadedSite | None:
    """Once for all the scenarios, so that what it has to say is said once."""
    if name is None or context.resilient_parsing:
        return None
    from fakeslurm.scenario.sites import load_site

    return load_site(name)


_SITE: dict[str, Any] = {
    "metavar": "FILE",
    "envvar": SITE_VARIABLE,
    "show_envvar": True,
    "callback": _load_site,
    "shell_complete": complete_site,
    "help": "The cluster to imitate: a slurm.conf, a scenario file, or a name from `fakeslurm site --list`.",
}
site_option = click.option("--site", **_SITE)

_OPTIONS = (
    click.Option(["--site"], **_SITE),
    click.Option(
        ["--fault", "faults"],
        metavar="KIND[:KEY=VALUE,...]",
        multiple=True,
        shell_complete=complete_fault,
        help="Add a fault. Can be repeated.",
    ),
    click.Option(["--seed"], type=int, metavar="N", help="Seed for random faults and background jobs."),
    click.Option(["--speed"], type=float, metavar="N", help="Make Slurm's own delays N times shorter."),
    click.Option(
        ["--clock"],
        type=click.Choice(list(CLOCKS)),
        help="A virtual clock skips the time in which all processes wait."
        " A manual one moves only with `fakeslurm advance`."
        f"  [default: {DEFAULT_CLOCK}; for check and explore, {VirtualClock.name}]",
    ),
    click.Option(
        ["--slurm-version"], type=click.Choice(list(RELEASES)), help="The Slurm release to imitate."
    ),
    click.Option(
        ["--rest"], is_flag=True, help="Also serve slurmrestd on loopback, and export SLURMRESTD_URL."
    ),
)
_FOR_THE_SERVER = {field.name for field in dataclasses.fields(ServerOptions)}

scenario_option = click.option(
    "-s",
    "--scenario",
    "scenario_name",
    metavar="NAME_OR_FILE",
    envvar=SCENARIO_VARIABLE,
    show_envvar=True,
    shell_complete=complete_scenario,
    help="A scenario from the library, or a TOML file.",
)


@dataclasses.dataclass(frozen=True)
class ClusterOptions:
    given: Mapping[str, Any]  # by the option's name; those that were left out are absent

    def for_server(self, *, runs_client: bool = True) -> ServerOptions:
        options = ServerOptions(**{name: self.given[name] for name in self.given.keys() & _FOR_THE_SERVER})
        if problem := CLOCKS[options.clock].why_unusable(runs_client=runs_client):
            raise BadInput(problem)
        return options

    def for_checking(self) -> ServerOptions:
        """As `for_server`, with the defaults of `check` and `explore`."""
        if "clock" in self.given:
            return self.for_server()
        if problem := VirtualClock.why_unusable(runs_client=True):
            click.echo(f"Using the wall clock, which is much slower: {problem}", err=True)
            return self.for_server()
        return dataclasses.replace(self.for_server(), clock=VirtualClock.name)

    def clock_trial(self) -> Scenario | None:
        """The scenario that decides whether virtual time suits the client, unless a clock was chosen."""
        from fakeslurm.scenario import load_scenario

        if "clock" in self.given or VirtualClock.why_unusable(runs_client=True):
            return None
        return self.without("faults").apply(load_scenario("healthy"))

    def apply(self, scenario: Scenario) -> Scenario:
        if problem := self.why_unsuited(scenario):
            raise BadInput(problem)
        return self._amended(scenario)

    def why_unsuited(self, scenario: Scenario) -> str | None:
        return ServerOptions(rest="rest" in self.given).why_unsuited(self._amended(scenario))

    def _amended(self, scenario: Scenario) -> Scenario:
        from fakeslurm.scenario import amend

        return amend(scenario, **{name: self.given[name] for name in self.given.keys() - _FOR_THE_SERVER})

    def load(self, scenario_name: str | None) -> Scenario:
        from fakeslurm.scenario import load_scenario

        scenario = self.apply(load_scenario(scenario_name))
        warn_of_futile_faults([scenario])
        return scenario

    def without(self, *names: str) -> ClusterOptions:
        return ClusterOptions({name: value for name, value in self.given.items() if name not in names})

    def beyond_the_scenario(self) -> ClusterOptions:
        """Those that a scenario file cannot hold."""
        return self.without(*self.given.keys() - _FOR_THE_SERVER)

    def suited_to(self, scenario: Scenario) -> ClusterOptions:
        """Less the faults that could fire, were it not that this scenario has no accounting."""
        from fakeslurm.faults import why_futile
        from fakeslurm.scenario import usable_fault

        accounting = self.without("faults")._amended(scenario).cluster.accounting
        faults = [
            text
            for text in self.given.get("faults", ())
            if not why_futile(usable_fault(text, {}, accounting=True), accounting=accounting)
        ]
        return ClusterOptions({**self.given, "faults": tuple(faults)})

    def arguments(self) -> list[str]:
        """As they would be typed."""
        words = []
        for option in _OPTIONS:
            if (value := self.given.get(str(option.name))) is not None:
                for each in value if option.multiple else [value]:
                    words += option.opts[:1] if option.is_flag else [option.opts[0], str(each)]
        return words


def cluster_options(function: Callable[..., None]) -> Callable[..., None]:
    """Adds the options, and passes what they come to as `cluster`."""

    @functools.wraps(function)
    def with_cluster(**others: Any) -> None:
        values = {str(option.name): others.pop(str(option.name)) for option in _OPTIONS}
        given = {name: v for name, v in values.items() if v is not None and v is not False and v != ()}
        function(cluster=ClusterOptions(given), **others)

    # Where click.option collects them, last first.
    vars(with_cluster).setdefault("__click_params__", []).extend(reversed(_OPTIONS))
    return with_cluster
