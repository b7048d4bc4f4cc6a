"""What the subcommands share: errors for bad input, durations, JSON and completion."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

import click
from click.shell_completion import CompletionItem

from fakeslurm.cli import streams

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

    streams.tell(msgspec.json.format(msgspec.json.encode({"format": JSON_FORMAT, **fields})))


def warn_of_futile_faults(scenarios: Iterable[Scenario]) -> None:
    """A site without accounting spoils many of the library's, which is said once."""
    spoilt = []
    for scenario in scenarios:
        warnings = scenario.futile_faults()
        if warnings and scenario.site_paths and not scenario.cluster.accounting:
            spoilt.append(scenario.name)
            continue
        for warning in warnings:
            click.echo(f"Warning: {warning}", err=True)
    if spoilt:
        click.echo(
            f"Warning: the site has no accounting, so some faults cannot fire in {', '.join(spoilt)}",
            err=True,
        )


def complete_scenario(_ctx: click.Context, _param: click.Parameter, start: str) -> list[CompletionItem]:
    from fakeslurm.scenario import library

    found = [
        CompletionItem(s.name, help=s.description)
        for s in library(with_rest=True)
        if s.name.startswith(start)
    ]
    return found or [CompletionItem(start, type="file")]


def complete_site(_ctx: click.Context, _param: click.Parameter, start: str) -> list[CompletionItem]:
    from fakeslurm.scenario.files import library_site_paths

    found = [CompletionItem(name) for name in library_site_paths() if start and name.startswith(start)]
    return found or [CompletionItem(start, type="file")]


def complete_fault(_ctx: click.Context, _param: click.Parameter, start: str) -> list[str]:
    from fakeslurm.faults import KINDS

    return [kind for kind in KINDS if kind.startswith(start)]
