"""The `fakeslurm` command. A subcommand's module is imported only when it is used."""

import contextlib
import gc
import importlib
import signal
import sys
from collections.abc import Iterator
from types import ModuleType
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
    "site": "site:command",
    "check": "check:command",
    "claim": "steer:claim",
    "audit": "audit:command",
    "replay": "replay:command",
    "explore": "explore:command",
    "bench": "bench:command",
}
_MEANS_START = "fakeslurm.means_start"


class LazyGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(SUBCOMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name in SUBCOMMANDS:
            module, _, name = SUBCOMMANDS[cmd_name].partition(":")
            command: click.Command = getattr(_load(f"{__name__}.{module}"), name)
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

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        ctx.meta[_MEANS_START] = not ctx.resilient_parsing and _means_start(args)
        with _refusing_if_start_fails(ctx):
            return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> object:
        with _refusing_if_start_fails(ctx):
            return self._invoke(ctx)

    def _invoke(self, ctx: click.Context) -> object:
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


def _load(module: str) -> ModuleType:
    """What an import makes lives as long as the process, so the garbage collector is kept off it."""
    if module in sys.modules or not gc.isenabled():
        return importlib.import_module(module)
    gc.disable()
    try:
        return importlib.import_module(module)
    finally:
        gc.freeze()
        gc.enable()


def _means_start(args: list[str]) -> bool:
    """Also if the word is misspelt, or follows its options."""
    if not args or args[0] in SUBCOMMANDS:
        return args[:1] == ["start"]
    if args[0].startswith("-"):
        return next((word for word in args if word in SUBCOMMANDS), None) == "start"
    from difflib import get_close_matches

    return get_close_matches(args[0], SUBCOMMANDS, 1) == ["start"]


@contextlib.contextmanager
def _refusing_if_start_fails(ctx: click.Context) -> Iterator[None]:
    """Whatever the cause, a shell that evaluates the output must not go on to a real Slurm."""
    if not ctx.meta[_MEANS_START]:
        yield
        return
    from fakeslurm.cli.shell_lines import refuse

    previous = signal.signal(signal.SIGTERM, lambda number, _frame: ctx.exit(128 + number))
    try:
        yield
    except click.ClickException as error:
        refuse(error.format_message(), error.exit_code)
        raise
    except click.exceptions.Exit as end:
        if end.exit_code:
            refuse("it was interrupted", end.exit_code)
        raise
    except Exception as error:
        refuse(str(error) or type(error).__name__, BadInput.exit_code if isinstance(error, OSError) else 1)
        raise
    finally:
        signal.signal(signal.SIGTERM, previous)


@click.group("fakeslurm", cls=LazyGroup, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="fakeslurm", message="%(package)s %(version)s")
def main() -> None:
    """A fake Slurm for testing clients. It needs no root, and misbehaves on demand.

    \b
    Examples:
      fakeslurm run -- sbatch --wait job.sh
      fakeslurm run -s accounting-lag -- ./my-pipeline.sh
      fakeslurm check -- ./my-pipeline.sh

    \b
    Shell completion (also zsh_source, fish_source):
      eval "$(_FAKESLURM_COMPLETE=bash_source fakeslurm)"
    """
