"""`fakeslurm check`"""

from __future__ import annotations

import contextlib
import sys
import threading
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from fakeslurm.cli import verdicts
from fakeslurm.cli.client_runs import (
    interruptible,
    logs_folder,
    parallel_option,
    run_all,
    timeout_arguments,
    timeout_option,
)
from fakeslurm.cli.cluster_options import ClusterOptions, cluster_options
from fakeslurm.cli.common import TAKES_A_COMMAND, complete_scenario, warn_of_futile_faults
from fakeslurm.cli.output_files import Output, OutputFile, program_file, require_no_loss, require_own_logs
from fakeslurm.cli.output_kinds import JUNIT

if TYPE_CHECKING:
    from fakeslurm.audit.findings import Result
    from fakeslurm.live.under_test.check_runs import Check, ScenarioRun
    from fakeslurm.scenario import Scenario


@click.command("check", context_settings=TAKES_A_COMMAND)
@click.option(
    "-s",
    "--scenario",
    "names",
    metavar="NAME_OR_FILE",
    multiple=True,
    shell_complete=complete_scenario,
    help="A scenario to run under. Can be repeated.  [default: the whole library]",
)
@cluster_options
@timeout_option
@parallel_option
@click.option(
    "--keep",
    type=click.Path(file_okay=False, writable=True, path_type=Path),
    metavar="DIR",
    help="Keep each run's output and journal here.  [default: a temporary folder, kept on failure]",
)
@verdicts.allow_option
@verdicts.json_option
@click.option("--junit", type=OutputFile(JUNIT), metavar="F.xml", help="Write JUnit XML for CI.")
@click.option(
    "--junit-output",
    is_flag=True,
    help="Add the last lines of a failing client's output to the --junit file. Secrets are not masked.",
)
@verdicts.report_option
@click.argument("argv", metavar="-- CMD...", nargs=-1, required=True)
def command(
    names: tuple[str, ...],
    cluster: ClusterOptions,
    timeout: float,
    parallel: int,
    keep: Path | None,
    allow: tuple[str, ...],
    as_json: bool,
    junit: Output | None,
    junit_output: bool,
    report: Output | None,
    argv: tuple[str, ...],
) -> None:
    """Run a client under each scenario, and say what it did wrong.

    CMD should submit a few jobs of about 10 seconds, wait for them, and exit 0 only if they succeeded.
    Options such as --site and --fault apply to every scenario. The exit status is 1 if any scenario fails.

    \b
    Examples:
      fakeslurm check -- ./my-pipeline.sh
      fakeslurm check --allow missed-failure -- ./best-effort.sh
      fakeslurm check -s lost-reply --report report.html -- python client.py
    """
    from fakeslurm.live.under_test.check_runs import Check
    from fakeslurm.live.under_test.redaction import without_secrets

    if junit_output and not junit:
        raise click.UsageError("--junit-output needs --junit")
    scenarios = _load(names, cluster)
    require_no_loss(
        [each for each, _ in scenarios.values()], command=program_file(argv), junit=junit, report=report
    )
    options = timeout_arguments(timeout)
    results: list[tuple[ScenarioRun, Result]] = []
    with (
        interruptible() as (cancel, caught),
        logs_folder(keep, lambda: any(result.verdict == "fail" for _, result in results)) as folder,
    ):
        runs = _plan(scenarios, folder, [*options, "--", *without_secrets(argv)])
        for planned in runs:
            require_no_loss(log=planned.output, journal=planned.journal, junit=junit, report=report)
            require_own_logs(planned.output, planned.journal)
        server, healthy = cluster.for_checking(), cluster.clock_trial()
        check = Check(argv, server, timeout, allow, cancel, keep=keep is not None, healthy=healthy)
        results += _run_with_progress(check, runs, argv[0], parallel, cancel)
        plain = [result for _, result in results]
        try:
            if as_json:
                verdicts.print_json(plain)
            elif results:
                _print(results, argv)
        finally:  # stdout may be full, or a terminal that has gone
            if junit:
                _write_junit(junit, results, with_output=junit_output)
            if report:
                verdicts.write_report(report, plain)
        if caught:
            click.echo(f"Interrupted: {len(results)} of {len(runs)} scenarios have a verdict.", err=True)
    sys.exit(128 + caught[0] if caught else verdicts.exit_status(plain))


def _load(names: Sequence[str], cluster: ClusterOptions) -> dict[str, tuple[Scenario, ClusterOptions]]:
    """Each scenario by the name or path that selects it, with the options that were applied to it."""
    from fakeslurm.scenario import library, load_scenario

    chosen = {name: load_scenario(name) for name in names} or {
        each.name: each for each in library(with_rest=True) if not cluster.suited_to(each).why_unsuited(each)
    }
    if not chosen:
        cluster.apply(load_scenario(None))  # which says why
    suited = {name: cluster.suited_to(scenario) for name, scenario in chosen.items()}
    # A fault that suits only some scenarios is left out of the others. One that suits none is refused.
    if all(options.arguments() != cluster.arguments() for options in suited.values()):
        suited = dict.fromkeys(chosen, cluster)
    loaded = {name: (suited[name].apply(scenario), suited[name]) for name, scenario in chosen.items()}
    warn_of_futile_faults(scenario for scenario, _ in loaded.values())
    return loaded


def _plan(
    scenarios: dict[str, tuple[Scenario, ClusterOptions]], folder: Path, arguments: list[str]
) -> list[ScenarioRun]:
    from fakeslurm.live.under_test.check_runs import ScenarioRun

    runs = []
    namesakes: Counter[str] = Counter()
    for name, (scenario, cluster) in scenarios.items():
        stem = Path(scenario.name).name.removesuffix(".toml")
        namesakes[stem] += 1
        stem += f"~{namesakes[stem]}" if namesakes[stem] > 1 else ""
        rerun = ["fakeslurm", "check", "-s", name, *cluster.arguments(), *arguments]
        runs.append(ScenarioRun(scenario, rerun, folder / f"{stem}.log", folder / f"{stem}.jsonl"))
    return runs


def _run_with_progress(
    check: Check, runs: list[ScenarioRun], program: str, parallel: int, cancel: threading.Event
) -> list[tuple[ScenarioRun, Result]]:

    from rich.progress import Progress, SpinnerColumn, TextColumn, TimeElapsedColumn

    from fakeslurm.audit.wording import span, visible
    from fakeslurm.live.under_test.check_runs import MixedUp

    console = verdicts.make_console(stderr=True)
    columns = SpinnerColumn(), TextColumn("{task.description}", markup=False), TimeElapsedColumn()
    progress = Progress(*columns, console=console, transient=True)

    def run(place: int) -> Result | None:
        planned = runs[place]
        title = f"[{place + 1}/{len(runs)}] {visible(planned.scenario.name)}"
        task = progress.add_task(title)
        try:
            require_own_logs(planned.output, planned.journal)  # again, as the client may have made them
            result = check.run(planned, lambda news: console.print(f"{title}: {news}"))
        except MixedUp:
            console.print(f"{title}: will run again alone, as it shared a job's output file with another run")
            raise
        finally:
            progress.remove_task(task)
        if result:
            console.print(f"{title}: {result.verdict} ({span(result.load.duration)})")
        return result

    with progress if console.is_terminal else contextlib.nullcontext():
        results = run_all(runs, run, program, parallel, cancel)
    return [(planned, result) for planned, result in zip(runs, results, strict=True) if result]


def _print(results: list[tuple[ScenarioRun, Result]], argv: Sequence[str]) -> None:
    console = verdicts.make_console()
    runs = {result.history: planned for planned, result in results}
    whole = [verdicts.with_command(result, argv) for _, result in results]

    def print_output(result: Result) -> None:
        verdicts.print_output(console, runs[result.history].tail(), runs[result.history].output)

    verdicts.print_causes(console, whole, print_output)
    verdicts.print_summary(console, whole)


def _write_junit(junit: Output, results: list[tuple[ScenarioRun, Result]], *, with_output: bool) -> None:
    from fakeslurm.audit.junit import render_junit

    junit.write(
        render_junit([(result, planned.tail() if with_output else []) for planned, result in results])
    )
