"""`fakeslurm explore`"""

from __future__ import annotations

import math
import shlex
import sys
from functools import partial
from typing import TYPE_CHECKING

import click
from click.core import ParameterSource

from fakeslurm.cli import streams, verdicts
from fakeslurm.cli.client_runs import parallel_option, timeout_option
from fakeslurm.cli.cluster_options import ClusterOptions, cluster_options
from fakeslurm.cli.common import TAKES_A_COMMAND, Duration
from fakeslurm.cli.progress import gauge, worker_pool
from fakeslurm.cli.replay import client_option, replay_line
from fakeslurm.cli.searching import Budget, save_scenario

if TYPE_CHECKING:
    from fakeslurm.replay.exploring import SeedResult

DEFAULT_SEEDS = 200
MAX_SEEDS = 10_000_000
MAX_FIRST_SEED = 2**62

_SEEDS_PER_TASK = 5
_FOR_EITHER_KIND = ("seeds", "first_seed", "seconds", "argv")


@click.command("explore", context_settings=TAKES_A_COMMAND)
@click.option(
    "--seeds",
    type=click.IntRange(1, MAX_SEEDS),
    metavar="N",
    help=f"How many mixes to try.  [default: {DEFAULT_SEEDS}, or as many as --time allows]",
)
@click.option(
    "--time", "seconds", type=Duration(0.001, math.inf), help="Start no new mix after this much wall time."
)
@click.option(
    "--first-seed",
    type=click.IntRange(0, MAX_FIRST_SEED),
    default=0,
    show_default=True,
    metavar="N",
    help="The seed of the first mix. Give each machine its own, to split a search.",
)
@click.option(
    "--without",
    metavar="KIND",
    multiple=True,
    help="Leave this kind of fault, or this setting, out of the mixes. Can be repeated.",
)
@cluster_options
@timeout_option
@parallel_option
@verdicts.allow_option
@client_option
@click.argument("argv", metavar="[-- CMD...]", nargs=-1)
def command(
    seeds: int | None,
    seconds: float | None,
    first_seed: int,
    without: tuple[str, ...],
    cluster: ClusterOptions,
    timeout: float,
    parallel: int,
    allow: tuple[str, ...],
    client: str,
    argv: tuple[str, ...],
) -> None:
    """Search random mixes of faults for one that a client fails.

    The search stops at the first mix that the client fails, and shrinks it to the faults that matter.
    It saves that scenario as explore-*.toml in the current folder, and exits 1.

    CMD should behave as it does for `check`. Without CMD, a built-in client is tried, on every core.
    Only --seeds, --time, --first-seed and --client apply then. All the other options need CMD.

    \b
    Examples:
      fakeslurm explore -- ./my-pipeline.sh
      fakeslurm explore --time 10m --parallel auto -- python client.py
      fakeslurm explore --client naive
    """
    _refuse_options_of_the_other_kind(click.get_current_context(), has_command=bool(argv))
    seeds = seeds or (DEFAULT_SEEDS if seconds is None else MAX_SEEDS)
    budget = Budget(range(first_seed, first_seed + seeds), seconds or math.inf)
    if not argv:
        sys.exit(_explore_simulated(client, budget))
    from fakeslurm.cli.explore_command import explore_command

    sys.exit(
        explore_command(
            argv, cluster, budget, timeout=timeout, parallel=parallel, allow=allow, without=without
        )
    )


def _refuse_options_of_the_other_kind(context: click.Context, *, has_command: bool) -> None:
    for option in context.command.params:
        is_typed = context.get_parameter_source(str(option.name)) is ParameterSource.COMMANDLINE
        if not is_typed or option.name in _FOR_EITHER_KIND:
            continue
        if option.name == "client" and has_command:
            raise click.UsageError("Give either --client or a command, not both.")
        if option.name != "client" and not has_command:
            raise click.UsageError(f"{option.opts[0]} needs a command to try: add -- CMD.")


def _explore_simulated(client: str, budget: Budget) -> int:
    from fakeslurm.faults import KINDS_WITHOUT_REST
    from fakeslurm.replay.exploring import try_seed

    seeds = jobs = calls = 0
    fired: set[str] = set()
    with worker_pool(len(budget.seeds)) as pool, gauge() as show:
        # In order, so that the first failure is the same on any machine.
        for result in pool.imap(partial(try_seed, client), budget.seeds, _SEEDS_PER_TASK):
            seeds, jobs, calls, fired = (
                seeds + 1,
                jobs + result.jobs,
                calls + result.calls,
                fired | result.fired,
            )
            show(f"No failure up to seed {result.seed}", budget.share_spent(seeds))
            if result.errors or budget.is_out_of_time:
                break
    if result.errors:
        _shrink_and_show(result, client)
        return 1
    tried = (
        f"{jobs:,} jobs, {calls:,} calls, and {len(fired)} of {len(KINDS_WITHOUT_REST)} kinds of fault fired."
    )
    streams.tell(budget.no_failure(seeds, tried))
    return 0


def _shrink_and_show(result: SeedResult, client: str) -> None:
    from fakeslurm.replay.exploring import smallest_failure
    from fakeslurm.replay.simulation import CLIENTS, replay
    from fakeslurm.scenario import load_scenario, to_toml

    streams.tell(f"Seed {result.seed} fails with {', '.join(result.errors)}. It shrinks to:\n")
    text = to_toml(smallest_failure(result, client))
    streams.tell(text)
    path = save_scenario(text, f"explore-{client}-{result.seed}")
    line = replay_line(str(path), client)
    verdicts.print_findings(verdicts.make_console(), replay(load_scenario(path), CLIENTS[client], rerun=line))
    streams.tell(f"Saved as {path}. To replay it:\n{shlex.join(line)}")
