"""The experiments as pictures. This needs the extra `plot`."""

from collections.abc import Sequence

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from fakeslurm.bench import poll, users

_MARKERS = "osD^vP"


def _axes(title: str) -> tuple[Figure, Axes]:
    figure = Figure(figsize=(9, 5.5), layout="constrained")
    axes = figure.add_subplot(title=title)
    axes.grid(alpha=0.3)
    axes.set_axisbelow(True)
    return figure, axes


def plot_poll(results: Sequence[poll.PollResult], conditions: poll.PollConditions) -> Figure:
    figure, axes = _axes("What polling costs, and what it buys (simulated time)")
    axes.set(xscale="log", yscale="log", xlabel="p99 delay in noticing a job's end (s)")
    axes.set_ylabel("calls a second, to both daemons")
    for axis in axes.xaxis, axes.yaxis:
        axis.set_major_formatter("{x:g}")
    sizes = list(dict.fromkeys((result.clients, result.jobs_per_client) for result in results))
    for result in results:
        load = result.load
        if load.p99_detection_delay is None:
            continue
        point = max(load.p99_detection_delay, 1e-3), load.calls / load.duration
        marker = _MARKERS[sizes.index((result.clients, result.jobs_per_client)) % len(_MARKERS)]
        edge = "black" if load.failed_calls else "none"
        colour = f"C{poll.STRATEGIES.index(result.strategy)}"
        axes.scatter(*point, 70, color=colour, marker=marker, edgecolors=edge, linewidths=2, alpha=0.85)

    for strategy in dict.fromkeys(result.strategy for result in results):
        axes.plot([], [], linewidth=7, color=f"C{poll.STRATEGIES.index(strategy)}", label=strategy)
    for (clients, jobs), marker in zip(sizes, _MARKERS, strict=False):
        axes.scatter([], [], color="grey", marker=marker, label=f"clients: {clients}, jobs each: {jobs}")
    axes.scatter([], [], color="white", edgecolors="black", linewidths=2, label="some calls failed")
    limit = conditions.sustainable_rate
    axes.axhline(limit, color="grey", linestyle="--", label=f"ports last up to {limit:.3g} sacct/s")
    figure.legend(loc="outside right center", frameon=False)
    return figure


def plot_users(results: Sequence[users.ListingResult]) -> Figure:
    figure, axes = _axes(f"Listing {results[0].jobs:,} jobs with their owners (modelled time)")
    counts = list(dict.fromkeys(result.users for result in results))
    height = 0.8 / len(counts)
    for index, count in enumerate(counts):
        seconds = [result.modelled_seconds for result in results if result.users == count]
        places = [row - 0.4 + (index + 0.5) * height for row in range(len(seconds))]
        bars = axes.barh(places, seconds, height, label=f"{count:,} users")
        axes.bar_label(bars, fmt="%.3g", padding=3, fontsize=8)
    axes.set_yticks(range(len(users.STRATEGIES)), list(users.STRATEGIES))
    axes.invert_yaxis()
    axes.set_xlabel("modelled seconds")
    axes.legend(frameon=False)
    return figure
