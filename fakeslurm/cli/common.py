"""What the subcommands share: the options that describe a cluster, and errors for bad input."""

from __future__ import annotations

import functools
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any

import click
from click.shell_completion import CompletionItem

from fakeslurm.live.clocks import CLOCKS, DEFAULT_CLOCK
from fakeslurm.live.launcher.python_launcher import SCENARIO_VARIABLE
from fakeslurm.releases import RELEASES

if TYPE_CHECKING:
    from fakeslurm.scenario import Scenario

JSON_FORMAT = 1
# For a subcommand that takes a command line: everything from its first word on is that command's.
TAKES_A_COMMAND = {"allow_interspersed_args": False}


class BadInput(click.ClickException):
    """A mistake in a value or a file. Unlike a UsageError, it prints no usage lines."""

    exit_code = 2


class Duration(click.ParamType):  # type: ignore[type-arg, unused-ignore]
    """Seconds, written as in a scenario file."""

    name = "duration"

    def __init__(self, least: float, most: float) -> None:
        self._least, self._most = least, most

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> float:
        from fakeslurm.scenario import parse_duration

        try:
            seconds = parse_duration(value)
        except ValueError as error:
            self.fail(str(error), param, ctx)
        if not self._least <= seconds <= self._most:
            self.fail(f"{value} is not between {self._least:g} and {self._most:,.0f} seconds", param, ctx)
        return seconds


def print_document(**fields: object) -> None:
    """What --json prints."""
    import msgspec

    click.echo(msgspec.json.format(msgspec.json.encode({"format": JSON_FORMAT, **fields})))


def warn_of_futile_faults(scenarios: Iterable[Scenario]) -> None:
    for scenario in scenarios:
        for warning in scenario.futile_faults():
            click.echo(f"Warning: {warning}", err=True)


def complete_scenario(_ctx: click.Context, _param: click.Parameter, start: str) -> list[CompletionItem]:
    from fakeslurm.scenario import library

    found = [CompletionItem(s.name, help=s.description) for s in library() if s.name.startswith(start)]
    return found or [CompletionItem(start, type="file")]


def complete_fault(_ctx: click.Context, _param: click.Parameter, start: str) -> list[str]:
    from fakeslurm.faults import KINDS

    return [kind for kind in KINDS if kind.startswith(start)]


_CLUSTER_OPTIONS = (
    click.option(
        "-s",
        "--scenario",
        metavar="NAME_OR_FILE",
        envvar=SCENARIO_VARIABLE,
        show_envvar=True,
        shell_complete=complete_scenario,
        help="A scenario from the library, or a TOML file.",
    ),
    click.option(
        "--fault",
        "faults",
        metavar="KIND[:KEY=VALUE,...]",
        multiple=True,
        shell_complete=complete_fault,
        help="Add a fault; repeats.",
    ),
    click.option("--seed", type=int, metavar="N", help="Seed for random faults and background load."),
    click.option("--speed", type=float, metavar="N", help="Divide modelled delays by N."),
    click.option(
        "--clock",
        type=click.Choice(list(CLOCKS)),
        default=DEFAULT_CLOCK,
        show_default=True,
        help="A manual clock moves by `fakeslurm advance`.",
    ),
    click.option("--slurm-version", type=click.Choice(list(RELEASES)), help="The release to imitate."),
)


def cluster_options(function: Callable[..., None]) -> Callable[..., None]:
    """Adds the options, and passes what they come to as `scenario` and `clock`."""

    @functools.wraps(function)
    def with_cluster(scenario: str | None, **others: Any) -> None:
        from fakeslurm.scenario import amend, load_scenario

        changes = {name: others.pop(name) for name in ("faults", "seed", "speed", "slurm_version")}
        chosen: Scenario = amend(load_scenario(scenario), **changes)
        warn_of_futile_faults([chosen])
        function(scenario=chosen, **others)

    command: Callable[..., None] = with_cluster
    for option in reversed(_CLUSTER_OPTIONS):
        command = option(command)
    return command
