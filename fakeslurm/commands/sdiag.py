"""sdiag: what the controller has counted of its jobs, its schedulers and the requests that it got."""

from collections.abc import Callable, Iterator

from fakeslurm.commands.clusters import choose_cluster
from fakeslurm.commands.document_options import JSON, SERIALIZERS, UNKNOWN_PARSER_STATUS, YAML, Serialization
from fakeslurm.commands.invocation import Invocation
from fakeslurm.commands.options import ACCEPTED, VALUE, Flag, OptionTable
from fakeslurm.releases import changes
from fakeslurm.rpc.statistics import CycleInfo, LoadStatistics, ResetStatistics, StatisticsInfo, TrafficInfo
from fakeslurm.rpc.waiting import Run
from fakeslurm.syntax.times import format_date_line
from fakeslurm.vocabulary.errors import SlurmError

OPTIONS = OptionTable(
    Flag("autocomplete", None, VALUE, ACCEPTED, since=changes.AUTOCOMPLETE_OPTION),
    Flag("all", "a"),
    Flag("help", "h"),
    Flag("reset", "r"),
    Flag("sort-by-id", "i"),
    Flag("cluster", "M", VALUE, alias_of="clusters"),
    Flag("clusters", "M", VALUE, variables=("SLURM_CLUSTERS",)),
    Flag("no-trunc", support=ACCEPTED, since=changes.SDIAG_NO_TRUNC_OPTION),
    Flag("sort-by-time", "t"),
    Flag("sort-by-time2", "T"),
    Flag("usage"),
    Flag("version", "V"),
    JSON,
    YAML,
)
TABLES = {"Options": OPTIONS}

Order = Callable[[TrafficInfo], int]
_ORDERS: dict[str, Order] = {
    "count": lambda traffic: -traffic.total_count,
    "sort-by-id": lambda traffic: traffic.number,
    "sort-by-time": lambda traffic: -traffic.total_time,
    "sort-by-time2": lambda traffic: -traffic.mean_time,
}
_MAIN_EXITS = (
    "Hit default_queue_depth",
    "Hit sched_max_job_start",
    "Blocked on licenses",
    "Hit max_rpc_cnt",
    "Timeout (max_sched_time)",
)
_BACKFILL_EXITS = (
    "Hit bf_max_job_start",
    "Hit bf_max_job_test",
    "System state changed",
    "Hit table size limit (bf_node_space_size)",
    "Timeout (bf_max_time)",
)


def main(call: Invocation) -> Run[int]:
    resets, order, clusters, serialization = False, _ORDERS["count"], None, None
    for name, value in *OPTIONS.from_environment(call), *OPTIONS.scan(call, call.args):
        if name == "autocomplete":
            return 0
        if name == "clusters":
            clusters = value
        elif name in SERIALIZERS:
            serialization = Serialization(name, value)
        elif name in ("all", "reset"):
            resets = name == "reset"
        else:
            order = _ORDERS.get(name or "", order)
    if clusters is not None:
        yield from choose_cluster(call, clusters)
    try:
        if resets:
            yield from call.send(ResetStatistics())
            call.out("Reset scheduling statistics")
        elif serialization:
            return _print_document(call, serialization, (yield from call.send(LoadStatistics())))
        else:
            _report(call, (yield from call.send(LoadStatistics())), order)
    except SlurmError as error:
        call.err(f"slurm_{'reset' if resets else 'get'}_statistics: {error.reason}")
        return 255
    return 0


def _print_document(call: Invocation, asked: Serialization, statistics: StatisticsInfo) -> int:
    from fakeslurm.commands.document_printing import print_document
    from fakeslurm.documents.statistics import DIAG

    return 0 if print_document(call, asked, DIAG, statistics) else UNKNOWN_PARSER_STATUS


def _report(call: Invocation, it: StatisticsInfo, order: Order) -> None:
    sections = (
        _heading(call, it),
        _totals(it),
        _census(call, it),
        _main_scheduler(it),
        _exits(call, "Main scheduler exit:", it.main, _MAIN_EXITS),
        _backfill(call, it),
        _exits(call, "Backfill exit", it.backfill, _BACKFILL_EXITS),
        [f"Latency for 1000 calls to gettimeofday(): {it.clock_latency} microseconds"],
        _traffic("message type", it.by_message, order, lambda each: f"{each.name:40}({each.number:5})"),
        _traffic(
            "user", it.by_user, order, lambda each: f"{call.user_name(each.number):16}({each.number:8})"
        ),
        ["Pending RPC statistics", "\tNo pending RPCs"],
    )
    call.out("\n\n".join(filter(None, map("\n".join, sections))))


def _moment(call: Invocation, when: float) -> str:
    return f"{format_date_line(when, call.zone)} ({int(when)})"


def _heading(call: Invocation, it: StatisticsInfo) -> Iterator[str]:
    yield "*" * 55
    yield f"sdiag output at {_moment(call, it.time)}"
    yield f"Data since      {_moment(call, it.since)}"
    yield "*" * 55
    if call.release.has(changes.SDIAG_TELLS_OF_RPC_QUEUE):
        yield from ("Server thread count:  1", "RPC queue enabled:    0")
    else:
        yield "Server thread count:  3"
    yield from ("Agent queue size:     0", "Agent count:          0", "Agent thread count:   0")
    yield f"DBD Agent queue size: {it.database_queue}"


def _totals(it: StatisticsInfo) -> Iterator[str]:
    yield f"Jobs submitted: {it.submitted}"
    yield f"Jobs started:   {it.started}"
    yield f"Jobs completed: {it.completed}"
    yield f"Jobs canceled:  {it.cancelled}"
    yield f"Jobs failed:    {it.failed}"


def _census(call: Invocation, it: StatisticsInfo) -> Iterator[str]:
    yield f"Job states ts:  {_moment(call, it.census_time)}"
    yield f"Jobs pending:   {it.pending}"
    yield f"Jobs running:   {it.running}"


def _main_scheduler(it: StatisticsInfo) -> Iterator[str]:
    cycles = it.main
    yield "Main schedule statistics (microseconds):"
    yield f"\tLast cycle:   {cycles.duration}"
    yield f"\tMax cycle:    {cycles.duration}"
    yield f"\tTotal cycles: {cycles.passes}"
    if cycles.passes:
        yield f"\tMean cycle:   {cycles.duration}"
        yield f"\tMean depth cycle:  {cycles.mean_depth}"
    if it.cycles_per_minute is not None:
        yield f"\tCycles per minute: {it.cycles_per_minute}"
    yield f"\tLast queue length: {cycles.last_queue}"


def _exits(call: Invocation, heading: str, cycles: CycleInfo, others: tuple[str, ...]) -> Iterator[str]:
    if call.release.has(changes.SDIAG_TELLS_WHY_PASSES_END):
        yield heading
        yield f"\tEnd of job queue:{cycles.passes:2}"
        yield from (f"\t{cause}: 0" for cause in others)


def _backfill(call: Invocation, it: StatisticsInfo) -> Iterator[str]:
    cycles = it.backfill
    yield "Backfilling stats"
    yield f"\tTotal backfilled jobs (since last slurm start): {it.backfilled_ever}"
    yield f"\tTotal backfilled jobs (since last stats cycle start): {it.backfilled}"
    yield f"\tTotal backfilled heterogeneous job components: {it.backfilled_components}"
    yield f"\tTotal cycles: {cycles.passes}"
    yield f"\tLast cycle when: {_moment(call, cycles.last_time) if cycles.last_time else 'N/A'}"
    figures = {
        "Last cycle: ": cycles.duration,
        "Max cycle:  ": cycles.duration,
        "Mean cycle: ": cycles.duration,
        "Last depth cycle: ": cycles.last_depth,
        "Last depth cycle (try sched): ": cycles.last_depth,
        "Depth Mean: ": cycles.mean_depth,
        "Depth Mean (try depth): ": cycles.mean_depth,
        "Last queue length: ": cycles.last_queue,
        "Queue length mean: ": cycles.mean_queue,
        "Last table size: ": cycles.table_size,
        "Mean table size: ": cycles.table_size,
    }
    for label, figure in figures.items():
        if cycles.passes or "mean" not in label.lower():
            yield f"\t{label}{figure}"


def _traffic(
    kind: str, rows: list[TrafficInfo], order: Order, label: Callable[[TrafficInfo], str]
) -> Iterator[str]:
    yield f"Remote Procedure Call statistics by {kind}"
    for each in sorted(rows, key=order):
        figures = f"count:{each.total_count:<6} ave_time:{each.mean_time:<6} total_time:{each.total_time}"
        yield f"\t{label(each)} {figures}"
