"""The `fakeslurm` command. A subcommand's module is imported only when it is used."""

import contextlib
import importlib
import signal
import sys
from typing import Any

import click

from fakeslurm.cli import streams
from fakeslurm.cli.common import BadInput

# In the order of --help.
SUBCOMMANDS = {
    "run": "run:command",
    "start": "lifetime:start",
    "stop": "lifetime:stop",
    "status": "steer:status",
    "inject": "steer:inject",
    "heal": "steer:heal",
    "advance": "steer:advance",
    "end": "steer:end",
    "scenarios": "scenarios:command",
    "check": "check:command",
    "audit": "audit:command",
    "replay": "replay:command",
    "explore": "explore:command",
    "bench": "bench:command",
}


class LazyGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(SUBCOMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name in SUBCOMMANDS:
            module, _, name = SUBCOMMANDS[cmd_name].partition(":")
            command: click.Command = getattr(importlib.import_module(f"{__name__}.{module}"), name)
            return command
        if ctx.resilient_parsing or cmd_name.startswith("-"):
            return None
        from difflib import get_close_matches

        from fakeslurm.commands import COMMANDS

        meant = (
            [f"run -- {cmd_name}"] if cmd_name in COMMANDS else get_close_matches(cmd_name, SUBCOMMANDS, 1)
        )
        hint = "".join(f" Did you mean {near!r}?" for near in meant)
        raise click.UsageError(f"No such command {cmd_name!r}.{hint}", ctx)

    def main(self, *args: Any, **kwargs: Any) -> Any:
        streams.stand_in_for_closed()
        try:
            return super().main(*args, **kwargs)
        except OSError as error:
            with contextlib.suppress(OSError):
                click.echo(f"Error: {error}", err=True)
            streams.discard(sys.stdout)  # or Python would try it once more as it exits
            sys.exit(BadInput.exit_code)

    def invoke(self, ctx: click.Context) -> object:
        try:
            with streams.plain_warnings():
                return super().invoke(ctx)
        except KeyboardInterrupt:
            ctx.exit(128 + signal.SIGINT)
        except ValueError as error:
            from fakeslurm.scenario import ScenarioError

            if isinstance(error, ScenarioError):
                raise BadInput(str(error)) from None
            raise


@click.group("fakeslurm", cls=LazyGroup, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="fakeslurm", message="%(package)s %(version)s")
def main() -> None:
    """A Slurm that starts in a blink, needs no root, and misbehaves on demand.

    \b
    Examples:
      fakeslurm run -- sbatch --wait job.sh
      fakeslurm run -s accounting-lag -- ./my-pipeline.sh
      fakeslurm check -- ./my-pipeline.sh

    \b
    Shell completion (also zsh_source, fish_source):
      eval "$(_FAKESLURM_COMPLETE=bash_source fakeslurm)"
    """
