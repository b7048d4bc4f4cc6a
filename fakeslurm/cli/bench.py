"""`fakeslurm bench`"""

import importlib.util
import io
import itertools
from collections.abc import Callable, Iterable
from functools import partial
from typing import TYPE_CHECKING, Any, TypeVar

import click

from fakeslurm.bench import poll, users
from fakeslurm.cli import verdicts
from fakeslurm.cli.common import BadInput, Duration, print_document
from fakeslurm.cli.output_files import Output, OutputFile, require_no_loss
from fakeslurm.cli.output_kinds import PLOT, PLOT_MAKER
from fakeslurm.cli.progress import on_all_cores
from fakeslurm.replay.simulation import MAX_CALLS

if TYPE_CHECKING:
    from matplotlib.figure import Figure

F = TypeVar("F", bound=Callable[..., None])
MAX_VALUES = 20  # in one list
DAY = 86400


def _list_option(name: str, convert: Callable[..., object], default: str, help: str) -> Callable[[F], F]:
    """Its values are parted by commas, or it is repeated."""

    def split(ctx: click.Context, param: click.Parameter, texts: tuple[str, ...]) -> list[Any]:
        words = [word.strip() for text in texts for word in text.split(",")]
        if len(words) > MAX_VALUES:
            raise click.BadParameter(f"give at most {MAX_VALUES} values")
        if any(len(word) > 1 and word.isdigit() and word.startswith("0") for word in words):
            raise click.BadParameter("commas part the values, so write 2000 and not 2,000")
        return list(dict.fromkeys(convert(word, param, ctx) for word in words))

    return click.option(
        name, multiple=True, default=[default], show_default=True, metavar="A,B", callback=split, help=help
    )


def _plottable(_ctx: click.Context, _param: click.Parameter, plot: Output | None) -> Output | None:
    if plot and plot.path.suffix.lower() not in (".png", ".svg"):
        raise click.BadParameter("its name must end in .png or .svg")
    if plot and not importlib.util.find_spec("matplotlib"):
        raise BadInput("--plot needs matplotlib: pip install matplotlib")
    require_no_loss(plot=plot)
    return plot


plot_option = click.option(
    "--plot", type=OutputFile(PLOT), metavar="F", callback=_plottable, help="Plot the results, as PNG or SVG."
)


@click.group("bench")
def command() -> None:
    """Measure what a way of using Slurm costs, in simulated time.

    \b
    Examples:
      fakeslurm bench poll
      fakeslurm bench users
    """


@command.command("poll")
@_list_option("--clients", click.IntRange(1, 10_000), "5,45", "How many clients poll from one host.")
@_list_option("--jobs", click.IntRange(1, poll.MAX_JOBS), "1,5", "How many jobs each client has.")
@_list_option(
    "--strategy", click.Choice(poll.STRATEGIES), ",".join(poll.STRATEGIES), "The ways of polling to compare."
)
@_list_option(
    "--interval", Duration(0, DAY), "1s,10s", "The sleep between polls, for the strategies fixed and per-job."
)
@click.option(
    "--latency", type=Duration(1e-3, 30), default="20ms", show_default=True, help="How long a call takes."
)
@click.option(
    "--ports",
    type=click.IntRange(1, 65535),
    default=28232,
    show_default=True,
    help="How many TCP ports the host has.",
)
@click.option(
    "--job-length",
    type=Duration(0, 30 * DAY),
    default="40s",
    show_default=True,
    help="How long a job runs on average.",
)
@verdicts.json_option
@plot_option
def poll_command(
    clients: list[int],
    jobs: list[int],
    strategy: list[str],
    interval: list[float],
    as_json: bool,
    plot: Output | None,
    **others: Any,
) -> None:
    """Measure what polling costs, and find the shortest safe interval.

    A,B stands for a list of values, each of which is tried.

    \b
    Example:
      fakeslurm bench poll --clients 200 --jobs 20 --strategy fixed,reference --interval 5s --latency 0.1
    """
    from fakeslurm.bench.tables import poll_report

    conditions = poll.PollConditions(**others)
    setups = poll.sweep(clients, jobs, strategy, interval)
    cost = partial(poll.estimated_calls, conditions=conditions)
    _refuse_above(max(clients) * max(jobs), poll.MAX_JOBS, "jobs in one run")
    _refuse_above(sum(map(cost, setups)), MAX_CALLS, "calls", "; no-sleep makes the most")
    results = on_all_cores(partial(poll.measure, conditions), setups, cost, "Polling")
    safe = [poll.safe_interval(*size, conditions) for size in itertools.product(clients, jobs)]
    if as_json:
        rate = conditions.sustainable_rate
        print_document(conditions=conditions, results=results, sustainable_rate=rate, safe_intervals=safe)
    else:
        _print(poll_report(results, safe, conditions))
    if plot:
        from fakeslurm.bench.plots import plot_poll

        _write_plot(plot, plot_poll(results, conditions))


@command.command("users")
@_list_option(
    "--users",
    click.IntRange(1, 50_000),
    "2000,5000,20000",
    "How many users the site has. Each value is tried.",
)
@click.option(
    "--jobs",
    type=click.IntRange(min=1),
    default=10_000,
    show_default=True,
    help="How many jobs are in the queue.",
)
@click.option(
    "--lookup-delay",
    type=Duration(0, 60),
    default="2ms",
    show_default=True,
    help="How long it takes to look up one user's name.",
)
@click.option(
    "--preload-delay",
    type=Duration(0, 60),
    default="0.1ms",
    show_default=True,
    help="How long each user's name takes, when all names are read in one request.",
)
@verdicts.json_option
@plot_option
def users_command(as_json: bool, plot: Output | None, **others: Any) -> None:
    """Measure how much looking up users' names slows a job listing.

    \b
    Example:
      fakeslurm bench users --users 2000,10000 --jobs 5000 --lookup-delay 5ms
    """
    from fakeslurm.bench.tables import users_report

    counts = others.pop("users")
    conditions = users.ListingConditions(**others)
    _refuse_above(sum(counts) + len(counts) * conditions.jobs, users.MAX_ROWS, "users and jobs")
    groups = on_all_cores(partial(users.measure, conditions), counts, conditions.jobs.__add__, "Listing")
    results = [result for group in groups for result in group]
    if as_json:
        print_document(conditions=conditions, results=results)
    else:
        _print(users_report(results, conditions))
    if plot:
        from fakeslurm.bench.plots import plot_users

        _write_plot(plot, plot_users(results))


def _write_plot(plot: Output, figure: "Figure") -> None:
    picture, file_type = io.BytesIO(), plot.path.suffix.lower().removeprefix(".")
    figure.savefig(picture, format=file_type, dpi=110, metadata={"Creator": PLOT_MAKER})
    plot.write(picture.getvalue())


def _refuse_above(size: float, limit: int, what: str, hint: str = "") -> None:
    if size > limit:
        raise BadInput(f"this sweep comes to about {size:,.0f} {what}, and the limit is {limit:,}{hint}")


def _print(parts: Iterable[object]) -> None:
    console = verdicts.make_console()
    for part in parts:
        console.print(part)
