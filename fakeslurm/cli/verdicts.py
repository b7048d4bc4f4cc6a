"""Showing results, for `audit`, `check`, `replay` and `run`. Rich and Jinja are loaded only on use."""

from __future__ import annotations

import io
import shlex
import sys
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import click

from fakeslurm.cli import streams
from fakeslurm.cli.common import print_document
from fakeslurm.cli.output_files import Output, OutputFile
from fakeslurm.cli.output_kinds import REPORT

if TYPE_CHECKING:
    from rich.console import Console
    from rich.table import Table

    from fakeslurm.audit.causes import Cause
    from fakeslurm.audit.findings import Finding, Result

_CASES_TOLD = 10  # more scenarios than this for one cause are only named
_STYLES = {"pass": "green", "fail": "bold red", "inconclusive": "yellow", "error": "red", "warning": "yellow"}


def _read_kinds(_ctx: click.Context, _param: click.Parameter, values: tuple[str, ...]) -> tuple[str, ...]:
    if not values:
        return ()
    from fakeslurm.audit.kinds import kind_named

    try:
        return tuple(kind_named(word) for value in values for word in value.split(","))
    except ValueError as error:
        raise click.BadParameter(str(error)) from None


def _complete_kind(_ctx: click.Context, _param: click.Parameter, start: str) -> list[str]:
    from fakeslurm.audit.kinds import KINDS

    return [kind for kind in KINDS if kind.startswith(start)]


allow_option = click.option(
    "--allow",
    metavar="KIND",
    multiple=True,
    callback=_read_kinds,
    shell_complete=_complete_kind,
    help="Make this kind of finding only a warning. Can be repeated.",
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print the results as JSON.")
report_option = click.option(
    "--report", type=OutputFile(REPORT), metavar="F.html", help="Write an HTML report."
)


def with_command(result: Result, argv: Sequence[str]) -> Result:
    """Undo `without_secrets`: unlike a file, the user's own terminal may show the whole command."""
    whole = shlex.join([*result.history.header.rerun[: -len(argv)], *argv])
    return replace(result, findings=tuple(replace(finding, reproduce=whole) for finding in result.findings))


def exit_status(results: Sequence[Result]) -> int:
    return int(any(result.verdict == "fail" for result in results))


def show(results: Sequence[Result], report: Output | None, *, as_json: bool) -> None:
    try:
        (print_json if as_json else print_results)(results)
    finally:  # stdout may be full, or a terminal that has gone
        if report:
            write_report(report, results)


def write_report(report: Output, results: Sequence[Result]) -> None:
    from fakeslurm.audit.report import render_report

    report.write(render_report(results).encode(errors="backslashreplace"))


def print_json(results: Sequence[Result]) -> None:
    from fakeslurm.audit.causes import find_causes

    errors = (cause for cause in find_causes(results) if cause.severity == "error")
    causes = {id(result): cause.mistake.name for cause in errors for result, _ in cause.cases}
    entries = []
    for result in results:
        entry = {key: getattr(result, key) for key in ("scenario", "verdict", "findings", "load")}
        why = {"reason": result.reason, "cause": causes.get(id(result))}
        entries.append(entry | {key: value for key, value in why.items() if value})
    print_document(results=entries)


def make_console(*, stderr: bool = False) -> Console:
    """Users' text is never markup, and only a terminal has a width to wrap at."""
    from rich.console import Console

    class UndauntedConsole(Console):
        def on_broken_pipe(self) -> None:
            """As in `streams.tell`."""
            streams.discard(self.file)

    stream = sys.stderr if stderr else sys.stdout
    if isinstance(stream, io.TextIOWrapper):
        stream.reconfigure(errors="backslashreplace")
    width = None if stream.isatty() else 200
    return UndauntedConsole(stderr=stderr, width=width, markup=False, emoji=False, highlight=False)


def print_results(results: Sequence[Result], *, stderr: bool = False) -> None:
    """The findings, the load if there is only one scenario, and last the verdicts."""
    console = make_console(stderr=stderr)
    print_causes(console, results)
    print_summary(console, results)


def print_causes(
    console: Console, results: Sequence[Result], say_more: Callable[[Result], None] = lambda _result: None
) -> None:
    """Each cause in full for one scenario, and then its other scenarios. `say_more` follows a failure."""
    from fakeslurm.audit.causes import find_causes

    if len(results) == 1:
        print_findings(console, results[0])
        if results[0].verdict == "fail":
            say_more(results[0])
        return
    for cause in find_causes(results):
        result, finding = cause.cases[0]
        print_findings(console, result, result.errors if cause.severity == "error" else [finding])
        if cause.severity == "error":
            say_more(result)
        _print_other_cases(console, cause)


def _print_other_cases(console: Console, cause: Cause) -> None:
    from fakeslurm.audit.wording import count, visible

    if not (others := cause.cases[1:]):
        return
    more = count(len(others), "more scenario")
    if cause.severity == "warning" or len(others) > _CASES_TOLD or cause.mistake.name == "no-calls":
        what = "warning is in" if cause.severity == "warning" else "cause fails"
        lines = [f"The same {what} {more}: {', '.join(result.scenario for result, _ in others)}"]
    else:
        lines = [f"The same cause fails {more}:"]
        lines += [f"  {result.scenario}: error {found.kind}. {found.message}" for result, found in others]
    console.print("".join(f"  {visible(line)}\n" for line in lines), soft_wrap=True)


def print_findings(console: Console, result: Result, findings: Sequence[Finding] = ()) -> None:
    """Those that are given, or else all."""
    from fakeslurm.audit.wording import visible

    findings = findings or result.findings
    for place, finding in enumerate(findings, 1):
        _print_finding(console, result.scenario, finding)
        if all(finding.fix != later.fix for later in findings[place:]):
            console.print(f"  Fix: {finding.fix}", soft_wrap=True)
    if result.findings:
        command = "\n".join(map(visible, result.findings[0].reproduce.split("\n")))
        console.print(f"  Reproduce: {command}\n", soft_wrap=True)


def print_output(console: Console, lines: Sequence[str], log: Path) -> None:
    from fakeslurm.audit.wording import visible

    if lines:
        console.print(f"  The client's output ends ({visible(str(log))}):", soft_wrap=True)
        console.print("".join(f"    | {visible(line)}\n" for line in lines), soft_wrap=True)


def _print_finding(console: Console, scenario: str, finding: Finding) -> None:
    from rich.text import Text

    from fakeslurm.audit.wording import visible

    heading = (f"{finding.severity} {finding.kind}", _STYLES[finding.severity])
    console.print(Text.assemble((f"{visible(scenario)}: ", "bold"), heading))
    console.print(f"  {visible(finding.message)}", soft_wrap=True)
    for line in finding.evidence:
        console.print(f"    {visible(line)}", style="dim", soft_wrap=True)


def print_summary(console: Console, results: Sequence[Result]) -> None:
    from fakeslurm.audit.wording import describe_load, visible

    if len(results) == 1:
        for name, figure in describe_load(results[0].load, results[0].history):
            console.print(f"{name + ':':<20}{figure}", soft_wrap=True)
        console.print()
    console.print(_verdict_table(results))
    verdicts = [result.verdict for result in results]
    if len(results) != 1:
        counts = (f"{verdicts.count(verdict)} {verdict}" for verdict in ("pass", "fail", "inconclusive"))
        console.print(f"\n{', '.join(counts)}")
    for result in results:
        if result.reason:
            console.print(
                visible(f"{result.scenario}: inconclusive. {result.reason}"), style="dim", soft_wrap=True
            )


def _verdict_table(results: Sequence[Result]) -> Table:
    from rich.table import Column, Table
    from rich.text import Text

    from fakeslurm.audit.wording import span, visible

    table = Table(
        Column("Scenario", overflow="fold"),
        Column("Verdict", no_wrap=True),
        Column("Calls", justify="right", no_wrap=True),
        Column("Detection", justify="right", no_wrap=True),
        Column("Findings", overflow="fold"),
        box=None,
        pad_edge=False,
    )
    for result in results:
        delay = result.load.p99_detection_delay
        kinds = {finding.kind: _STYLES[finding.severity] for finding in result.findings}
        table.add_row(
            visible(result.scenario),
            Text(result.verdict, _STYLES[result.verdict]),
            f"{result.load.calls:,}",
            "-" if delay is None else span(delay),
            Text(", ").join(Text(kind, style) for kind, style in kinds.items()),
        )
    return table
