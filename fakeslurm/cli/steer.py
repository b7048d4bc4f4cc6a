"""The subcommands that look at and steer a running cluster."""

import os
from collections import Counter
from collections.abc import Sequence
from datetime import datetime
from typing import Any

import click

from fakeslurm.cli.common import BadInput, complete_fault
from fakeslurm.live.launcher.python_launcher import CLUSTER_VARIABLE
from fakeslurm.live.server import daemon, time_orders

_JOBS_SHOWN = 50


def _steer(order: str, *arguments: object) -> Any:
    folder = daemon.named_cluster()
    if not folder or not (os.environ.get(CLUSTER_VARIABLE) or os.path.lexists(folder)):
        raise click.ClickException('no cluster is running; start one with: eval "$(fakeslurm start)"')
    try:
        return daemon.steer(folder, order, *arguments)
    except daemon.NoCluster as error:
        raise click.ClickException(str(error)) from None
    except ValueError as error:
        raise BadInput(str(error)) from None


@click.command()
@click.argument("fault", metavar="KIND[:KEY=VALUE,...]", shell_complete=complete_fault)
def inject(fault: str) -> None:
    """Add a fault to the running cluster, and print its id.

    \b
    Example:
      fakeslurm inject accounting-lag:events=start+end,stale_reads=3
    """
    folder = daemon.named_cluster()
    if folder and not os.path.lexists(folder):
        from fakeslurm.scenario import parse_fault

        parse_fault(fault)  # so that a mistake starts nothing
        try:
            daemon.start_checkout_cluster()
        except daemon.NoCluster as error:
            raise click.ClickException(str(error)) from None
    click.echo(_steer("inject", fault))


@click.command()
@click.argument("which", metavar="[ID_OR_KIND]", required=False, shell_complete=complete_fault)
def heal(which: str | None) -> None:
    """Remove faults from the running cluster.

    Give an id to remove one fault, a kind to remove the faults of that kind, or nothing to remove all.
    Calls, jobs and accounting updates that those faults were delaying then go ahead.

    \b
    Example:
      fakeslurm heal accounting-lag
    """
    _steer("heal", which)


@click.command(context_settings={"ignore_unknown_options": True})  # "-5m" is a bad duration, not an option
@click.argument("duration")
def advance(duration: str) -> None:
    """Let time pass on the running cluster.

    A manual clock moves forward by DURATION. On a virtual clock, this command sleeps for DURATION.
    If a job gets the signal that it asked for with --signal meanwhile, it has a moment to handle it.

    \b
    Example:
      fakeslurm advance 1h30m
    """
    time_orders.advance(_steer, duration)


@click.command()
@click.argument("job")
@click.option(
    "--as",
    "state",
    metavar="STATE",
    required=True,
    help="COMPLETED, FAILED, CANCELLED, TIMEOUT, NODE_FAIL, PREEMPTED or OUT_OF_MEMORY.",
)
def end(job: str, state: str) -> None:
    """End a running job now, in a final state of your choice.

    Before a TIMEOUT, a job that asked for a warning with --signal gets it, and has a moment to handle it.

    \b
    Example:
      fakeslurm end 7_2 --as TIMEOUT
    """
    time_orders.end(_steer, job, state)


@click.command()
@click.argument("job")
@click.argument("state")
@click.option("--exit-code", type=click.IntRange(0, 255), metavar="N", help="Claim the exit code too.")
@click.option("--signal", type=click.IntRange(0, 127), metavar="N", help="Claim the signal that ended it.")
def claim(job: str, state: str, exit_code: int | None, signal: int | None) -> None:
    """Record how the client under test believes that a job ended.

    STATE is a final state such as COMPLETED or TIMEOUT, or UNKNOWN. `check`, `explore` and `audit` compare
    the claim with the job's true state at the time of the claim, and report a wrong one as a finding.
    This command exits 0 whether the claim is right or wrong.

    \b
    Example:
      fakeslurm claim 7 FAILED --exit-code 3
    """
    _steer("claim", job, state, exit_code, signal)


@click.command()
def status() -> None:
    """Show the running cluster's clock, jobs and active faults.

    These are the true states, whatever squeue and sacct say.

    \b
    Example:
      fakeslurm status
    """
    facts = _steer("status")
    jobs, faults = facts["jobs"], facts["faults"]
    states = ", ".join(f"{count} {state}" for state, count in Counter(job[-1] for job in jobs).items())
    moment = datetime.fromtimestamp(facts["now"]).isoformat(timespec="seconds")
    click.echo(f"Cluster:  {daemon.named_cluster()} (process {facts['pid']})")
    click.echo(f"Scenario: {facts['scenario']}, as Slurm {facts['version']}")
    click.echo(f"Clock:    {moment}, {facts['clock']}, speed {facts['speed']:g}")
    click.echo(f"Jobs:     {states or 'none'}")
    _print_rows(
        ("JOB", "STATE", "NAME"), [(label, state, name) for label, name, state in jobs[-_JOBS_SHOWN:]]
    )
    if len(jobs) > _JOBS_SHOWN:
        click.echo(f"  and {len(jobs) - _JOBS_SHOWN} earlier ones")
    click.echo(f"Faults:   {len(faults) or 'none'}")
    rows = [(number, counted, fired, text) for number, _kind, text, counted, fired in faults]
    _print_rows(("ID", "COUNTED", "FIRED", "FAULT"), rows)


def _print_rows(headings: Sequence[str], rows: Sequence[Sequence[object]]) -> None:
    """Plain lines that never wrap, so that scripts can search them."""
    table = [headings, *([str(cell) for cell in row] for row in rows)] if rows else []
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    for row in table:
        click.echo(os.fsencode("  " + "  ".join(map(str.ljust, row, widths)).rstrip()))
