"""`fakeslurm run`"""

import contextlib
import errno
import sys

import click

from fakeslurm.cli.common import TAKES_A_COMMAND, cluster_options
from fakeslurm.live.launch import run_command
from fakeslurm.live.server import Server
from fakeslurm.scenario import Scenario


@click.command("run", context_settings=TAKES_A_COMMAND)
@cluster_options
@click.argument("argv", metavar="-- CMD...", nargs=-1, required=True)
def command(scenario: Scenario, manual: bool, argv: tuple[str, ...]) -> None:
    """Run a command on a cluster of its own."""
    with Server(scenario, manual=manual) as server:
        ending = run_command(server, argv)
    sys.exit(ending.shell_status)
