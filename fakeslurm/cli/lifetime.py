"""`fakeslurm start` and `fakeslurm stop`"""

from __future__ import annotations

import contextlib
import os
import shlex
import sys
from typing import TYPE_CHECKING, BinaryIO

import click

from fakeslurm.cli.common import BadInput, cluster_options
from fakeslurm.live import detached
from fakeslurm.live.folder import inherited_names, settings
from fakeslurm.live.shim import VARIABLE

if TYPE_CHECKING:
    from fakeslurm.scenario import Scenario


@click.command()
@cluster_options
def start(scenario: Scenario, manual: bool) -> None:
    """Start a cluster that stays, and print the lines that select it.

    In GitHub Actions it also selects the cluster for the job's later steps.

    \b
    Example:
      eval "$(fakeslurm start -s accounting-lag)"
      sbatch job.sh
      fakeslurm stop
    """
    with contextlib.ExitStack() as files:
        path_file, env_file = (_github_file(files, name) for name in ("GITHUB_PATH", "GITHUB_ENV"))
        try:
            folder = detached.start(scenario, manual=manual)
        except detached.NoCluster as error:
            raise click.ClickException(str(error)) from None
        variables = settings(folder, os.environ.get("PATH"))
        lines = [f"export {name}={shlex.quote(value)}" for name, value in variables.items()]
        lines += (f"unset {name}" for name in inherited_names(os.environ) if name.isidentifier())
        try:
            click.echo(os.fsencode("\n".join(lines)))
        except OSError:  # nobody would know what to stop
            detached.stop(str(folder))
            raise
        del variables["PATH"]
        if path_file:
            path_file.write(os.fsencode(f"{folder}/bin\n"))
        if env_file:
            env_file.writelines(os.fsencode(f"{name}={value}\n") for name, value in variables.items())
    if sys.stdout.isatty():
        click.echo(
            '# Paste those lines to use this cluster, or next time: eval "$(fakeslurm start)"', err=True
        )


def _github_file(files: contextlib.ExitStack, variable: str) -> BinaryIO | None:
    if not (path := os.environ.get(variable)):
        return None
    try:
        return files.enter_context(open(path, "ab"))
    except OSError as error:
        raise BadInput(f"cannot write ${variable}, {path}: {error.strerror}") from None


@click.command()
def stop() -> None:
    """Stop the cluster in use and all its jobs.

    That is the one that FAKESLURM_CLUSTER names, or else the one that a checkout's bin/ started.

    \b
    Example:
      fakeslurm stop
    """
    folder = detached.named_cluster()
    if not folder or not os.path.lexists(folder):
        click.echo("No cluster is running.", err=True)
        return
    try:
        detached.stop(folder)
    except (detached.NoCluster, ValueError) as error:
        raise click.ClickException(str(error)) from None
    if os.environ.get(VARIABLE) and sys.stderr.isatty():
        click.echo(
            "Stopped. This shell still names the cluster: open a new one to use another Slurm.", err=True
        )
