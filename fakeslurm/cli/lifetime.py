"""`fakeslurm start` and `fakeslurm stop`"""

from __future__ import annotations

import contextlib
import os
import sys
from pathlib import Path

import click

from fakeslurm.cli import shell_lines
from fakeslurm.cli.cluster_options import ClusterOptions, cluster_options, scenario_option
from fakeslurm.live.launcher.python_launcher import CLUSTER_VARIABLE
from fakeslurm.live.server import daemon, holders


@click.command()
@scenario_option
@cluster_options
def start(scenario_name: str | None, cluster: ClusterOptions) -> None:
    """Start a cluster that runs until `fakeslurm stop`.

    Give the output to `eval`, and this shell's Slurm commands will use the cluster. In GitHub Actions,
    later steps will use it too. A cluster that this shell started earlier is stopped.

    If the cluster cannot start, `eval` fails, and so does every later Slurm command in this shell.

    \b
    Example:
      eval "$(fakeslurm start -s accounting-lag)"
      sbatch job.sh
      fakeslurm stop
    """
    scenario = cluster.load(scenario_name)
    shell_lines.check_github_files()
    try:
        folder = daemon.start(scenario, cluster.for_server(runs_client=False))
    except daemon.NoCluster as error:
        raise click.ClickException(str(error)) from None
    try:
        holders.note_holder(folder)
        shell_lines.select(folder)
    except BaseException:  # nobody would know what to stop
        daemon.stop(str(folder))
        raise
    if (earlier := os.environ.get(CLUSTER_VARIABLE)) and holders.has_holder(Path(earlier)):
        _leave(earlier)
    if sys.stdout.isatty():
        click.echo(
            '# Paste those lines to use this cluster, or next time: eval "$(fakeslurm start)"', err=True
        )


def _leave(earlier: str) -> None:
    """At a terminal nothing reads our lines, so the shell goes on using the earlier cluster."""
    if not sys.stdout.isatty() and holders.is_being_forgotten(Path(earlier)):
        with contextlib.suppress(daemon.NoCluster):
            daemon.stop(earlier)
            click.echo(f"Stopped the earlier cluster, {earlier}.", err=True)
            return
    order = f"{CLUSTER_VARIABLE}={earlier} fakeslurm stop"
    click.echo(f"# The earlier cluster is left as it is. To end it: {order}", err=True)


@click.command()
def stop() -> None:
    """Stop the cluster in use and all its jobs.

    It stops the cluster that FAKESLURM_CLUSTER names. If that is not set, it stops the cluster that the
    Slurm commands in a checkout's bin/ have started.

    \b
    Example:
      fakeslurm stop
    """
    folder = daemon.named_cluster()
    if not folder or not os.path.lexists(folder):
        click.echo("No cluster is running.", err=True)
        return
    try:
        daemon.stop(folder)
    except (daemon.NoCluster, ValueError) as error:
        raise click.ClickException(str(error)) from None
    if os.environ.get(CLUSTER_VARIABLE):
        shell_lines.guard_later_steps()
    if os.environ.get(CLUSTER_VARIABLE) and sys.stderr.isatty():
        click.echo(
            "Stopped. Slurm commands now refuse in this shell: open a new one to use another Slurm.", err=True
        )
