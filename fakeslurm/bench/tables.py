"""The experiments as text."""

from collections.abc import Iterator, Sequence

from rich.table import Column, Table

from fakeslurm.audit.load import DaemonLoad
from fakeslurm.audit.wording import span
from fakeslurm.bench import poll, users


def _table(*headings: str) -> Table:
    columns = (
        Column(text, justify="left" if "Strategy" in text else "right", overflow="fold") for text in headings
    )
    return Table(*columns, box=None, pad_edge=False, padding=(0, 1, 0, 0))


def _time(seconds: float | None, otherwise: str = "-") -> str:
    return otherwise if seconds is None else span(seconds)


def _rates(load: DaemonLoad) -> Iterator[str]:
    for rate in load.calls_per_second or 0, load.rpcs_per_second or 0:
        yield f"{rate:,.0f}" if rate >= 100 else f"{rate:.1f}"


def poll_report(
    results: Sequence[poll.PollResult],
    intervals: Sequence[poll.SafeInterval],
    conditions: poll.PollConditions,
) -> Iterator[str | Table]:
    table = _table(
        *("Clients", "Jobs\neach", "Strategy", "Calls"),
        *("slurmctld\ncalls/s", "\nRPCs/s", "slurmdbd\ncalls/s", "\nRPCs/s"),
        *("Peak\nports", "First\nfailure", "Calls\nfailed", "Delay\nmedian", "\np99"),
    )
    for result in results:
        load = result.load
        table.add_row(
            str(result.clients),
            str(result.jobs_per_client),
            f"{result.strategy} {result.interval:g}s" if result.interval else result.strategy,
            f"{load.calls:,}",
            *_rates(load.controller),
            *_rates(load.database),
            f"{load.peak_ports:,}",
            _time(load.first_failure),
            f"{load.failed_share:.1%}" if load.failed_calls else "0",
            _time(load.median_detection_delay) + "*" * bool(result.unnoticed),
            _time(load.p99_detection_delay) + "*" * bool(result.unnoticed),
        )
    yield table
    if any(result.unnoticed for result in results):
        yield "* Leaves out jobs whose end was never noticed."

    yield (
        f"\nIn simulated time, with {conditions.latency * 1000:g} ms a call and jobs of about "
        f"{span(conditions.job_length)}. {conditions.ports:,} ports last up to "
        f"{conditions.sustainable_rate:,.4g} sacct calls a second.\n\nShortest safe interval:"
    )
    table = _table("Clients", "Jobs each", " One call for all", " One call per job")
    for safe in intervals:
        sleeps = ("none" if sleep is None else f"{sleep:g} s" for sleep in (safe.batched, safe.per_job))
        table.add_row(str(safe.clients), str(safe.jobs_per_client), *sleeps)
    yield table


def users_report(
    results: Sequence[users.ListingResult], conditions: users.ListingConditions
) -> Iterator[str | Table]:
    table = _table(
        "Users", "Jobs", "Strategy", "Lookups by\nthe client", "Lookups by\nSlurm", "Modelled\ntime"
    )
    for result in results:
        counts = f"{result.client_lookups:,}", f"{result.slurm_lookups:,}"
        table.add_row(
            f"{result.users:,}", f"{result.jobs:,}", result.strategy, *counts, span(result.modelled_seconds)
        )
    yield table
    yield (
        f"\nLookups are counted. Times are modelled, not measured: "
        f"{conditions.lookup_delay * 1000:g} ms a lookup, "
        f"and {conditions.preload_delay * 1000:g} ms for each user that is preloaded."
    )
