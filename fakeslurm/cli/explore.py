"""`fakeslurm explore`"""

from __future__ import annotations

import contextlib
import itertools
import os
import shlex
import sys
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import click

from fakeslurm.cli import verdicts
from fakeslurm.cli.output_files import writing
from fakeslurm.cli.progress import track, worker_pool
from fakeslurm.cli.replay import client_option, replay_line

if TYPE_CHECKING:
    from fakeslurm.replay.exploring import SeedResult

MAX_SEEDS = 10_000_000
MAX_FIRST_SEED = 2**62

_SEEDS_PER_TASK = 5


@click.command("explore")
@click.option(
    "--seeds",
    type=click.IntRange(1, MAX_SEEDS),
    default=200,
    show_default=True,
    metavar="N",
    help="How many scenarios to draw.",
)
@click.option(
    "--first-seed",
    type=click.IntRange(0, MAX_FIRST_SEED),
    default=0,
    show_default=True,
    metavar="N",
    help="Where the seeds start, so that machines can split a range.",
)
@client_option
def command(seeds: int, first_seed: int, client: str) -> None:
    """Search random fault mixes for one that a client fails.

    It uses every core, and stops at the first failure. That is shrunk to a small scenario file in the
    current folder, and the exit status is 1.

    \b
    Examples:
      fakeslurm explore --seeds 5000 --first-seed 5000
      fakeslurm explore --client naive
    """
    from fakeslurm.faults import KINDS
    from fakeslurm.replay.exploring import try_seed

    jobs = calls = 0
    fired: set[str] = set()
    failure = None
    with worker_pool(seeds) as pool:
        # In order, so that the first failure is the same on any machine.
        results = pool.imap(partial(try_seed, client), range(first_seed, first_seed + seeds), _SEEDS_PER_TASK)
        for result in track(results, seeds, "Exploring"):
            if result.errors:
                failure = result
                break
            jobs, calls, fired = jobs + result.jobs, calls + result.calls, fired | result.fired
    if failure:
        _shrink_and_show(failure, client)
        sys.exit(1)
    click.echo(
        f"No failure in seeds {first_seed} to {first_seed + seeds - 1}: {jobs:,} jobs, {calls:,} calls, "
        f"and {len(fired)} of {len(KINDS)} kinds of fault fired."
    )


def _shrink_and_show(result: SeedResult, client: str) -> None:
    from fakeslurm.replay.exploring import smallest_failure
    from fakeslurm.replay.simulation import CLIENTS, replay
    from fakeslurm.scenario import load_scenario, to_toml

    click.echo(f"Seed {result.seed} fails with {', '.join(result.errors)}. It shrinks to:\n")
    text = to_toml(smallest_failure(result, client))
    click.echo(text)
    path = _save(text, f"explore-{client}-{result.seed}")
    line = replay_line(str(path), client)
    verdicts.print_findings(verdicts.make_console(), replay(load_scenario(path), CLIENTS[client], rerun=line))
    click.echo(f"Saved as {path}. To replay it:\n{shlex.join(line)}")


def _save(text: str, stem: str) -> Path:
    """A file of that name may have been edited since, so only one with this very text is reused."""
    paths = itertools.chain([Path(f"{stem}.toml")], (Path(f"{stem}-{n}.toml") for n in itertools.count(2)))
    data = text.encode()
    while True:
        with writing(path := next(paths)), contextlib.suppress(FileExistsError):
            if not (path.is_file() and os.access(path, os.R_OK) and path.read_bytes() == data):
                with path.open("xb") as file:
                    file.write(data)
            return path
