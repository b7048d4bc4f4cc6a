"""sacct: lists what the accounting store holds. It never looks at the controller."""

from fakeslurm.commands.document_options import Serialization
from fakeslurm.commands.invocation import Exit, Invocation, ReadFile
from fakeslurm.commands.job_listing import look_up_owners
from fakeslurm.commands.layout import print_grid
from fakeslurm.commands.sacct.arguments import Arguments, complete_query, read_arguments
from fakeslurm.commands.sacct.fields import (
    BRIEF_FORMAT,
    DEFAULT_FORMAT,
    FIELDS,
    LONG_FORMAT,
    RemovedField,
    choose_fields,
)
from fakeslurm.commands.sacct.filters import are_known_qos
from fakeslurm.commands.sacct.lines import Line, View, lines_of
from fakeslurm.commands.sacct.options import OPTIONS
from fakeslurm.commands.sacct.reasons import reasons_of
from fakeslurm.commands.table import BadField, print_table
from fakeslurm.releases import changes
from fakeslurm.rpc.accounted_job import AccountedJob
from fakeslurm.rpc.accounted_line import AccountedLine, Reading
from fakeslurm.rpc.accounting_query import AccountingQuery
from fakeslurm.rpc.database import LoadQosNames
from fakeslurm.rpc.get_accounted_jobs import GetAccountedJobs
from fakeslurm.rpc.waiting import Run
from fakeslurm.syntax.times import format_date_line
from fakeslurm.vocabulary.errors import Unreachable
from fakeslurm.vocabulary.states import BASE_STATES

TABLES = {"Options": OPTIONS, "Fields": {field.name: field for field in FIELDS}}

# Slurm stores these only when told to, so it has a heading for them and then NONE.
_UNSTORED = {
    "batch-script": ("scripts", "Batch Script for {}"),
    "env-vars": ("environment", "Environment used for {} (must be batch to display)"),
}


def main(call: Invocation) -> Run[int]:
    arguments = read_arguments(call)
    _check_combinations(call, arguments)
    complete_query(call, arguments)
    _check_window(call, arguments.query)
    if "verbose" in arguments.switches:
        _describe_window(call, arguments.query)
    if call.release.has(changes.SACCT_HELP_NEEDS_NO_DATABASE) and _print_vocabulary(call, arguments.switches):
        return 0
    yield from _check_storage(call, arguments)
    if arguments.operands:
        call.error("Unknown arguments:")
        for word in arguments.operands:
            call.error(f" {word}")
        return 1
    try:
        fields, columns = choose_fields(_format_of(call, arguments), call.release)
    except RemovedField as error:
        call.fatal(str(error))
    except BadField as error:
        call.fail(str(error))
    if _print_vocabulary(call, arguments.switches):
        return 0

    jobs = yield from _fetch(call, arguments.query)
    view = _view(call, arguments)
    if arguments.serialization:
        _print_document(view, arguments.serialization, jobs)
        return 0
    lines = [line for job in jobs for line in lines_of(view, job)]
    if unstored := arguments.switches & _UNSTORED.keys():
        _print_unstored(call, arguments, _UNSTORED[unstored.pop()][1], lines)
    else:
        rows = ([str(field.render(line)) for field in fields] for line in lines)
        print_table(call, arguments.style, columns, rows, len(lines))
        _journal(call, lines)
    return 0


def _check_combinations(call: Invocation, arguments: Arguments) -> None:
    if arguments.formats and "long" in arguments.switches:
        call.fatal("Options -o(--format) and -l(--long) are mutually exclusive. Please remove one and retry.")
    unstored = arguments.switches & _UNSTORED.keys()
    if unstored and not arguments.query.selectors:
        what = _UNSTORED[min(unstored)][0]
        call.fatal(f"When requesting job {what} you must also request specific jobs with the '-j' option.")
    if len(unstored) > 1:
        call.fatal("Options --batch-script and --env-vars are mutually exclusive")


def _check_window(call: Invocation, query: AccountingQuery) -> None:
    if query.start > query.end:
        start, end = call.format_moment(query.start), call.format_moment(query.end)
        call.fail(f"Start time ({start}) requested is after end time ({end}).")


def _describe_window(call: Invocation, query: AccountingQuery) -> None:
    start = format_date_line(query.start, call.zone) if query.start else "Epoch 0"
    end = format_date_line(query.end, call.zone)
    call.info(f"Jobs {','.join(query.states) or 'Eligible'} in the time window from {start} to {end}")
    if not call.release.has(changes.SACCT_HIDES_PLUGIN_LOADING):
        kind, name = ("slurmdbd", "SLURMDBD") if call.site.accounting else ("none", "NOT INVOKED")
        call.info(f"accounting_storage/{kind}: init: Accounting storage {name} plugin loaded")


def _check_storage(call: Invocation, arguments: Arguments) -> Run[None]:
    if arguments.file is not None:
        try:
            yield ReadFile(arguments.file, limit=1)
        except OSError:
            call.err(f"{arguments.file} is not a valid file")
            raise Exit(1) from None
    if arguments.file is not None or "completion" in arguments.switches:
        call.err("Slurm job completion is disabled")
        raise Exit(1)
    if not call.site.accounting:
        call.err("Slurm accounting storage is disabled")
        raise Exit(1)


def _format_of(call: Invocation, arguments: Arguments) -> str:
    presets = {"brief": BRIEF_FORMAT, "long": LONG_FORMAT}
    chosen = [*arguments.formats, *(text for name, text in presets.items() if name in arguments.switches)]
    return ",".join(chosen) if chosen else call.env.get("SACCT_FORMAT", DEFAULT_FORMAT)


def _print_vocabulary(call: Invocation, switches: set[str]) -> bool:
    if "helpformat" in switches:
        print_grid(
            call,
            [field.name for field in FIELDS if field.exists_in(call.release)],
            across=4,
            width=19,
            gap=" ",
        )
    elif "helpstate" in switches:
        print_grid(call, BASE_STATES, across=4, width=19, gap=" ")
    elif "helpreason" in switches:
        print_grid(call, reasons_of(call.release), across=2, width=39, gap=" ")
    return bool(call.stdout)


def _fetch(call: Invocation, query: AccountingQuery) -> Run[list[AccountedJob]]:
    try:
        if names := query.one_of.get("qos"):
            known = yield from call.send(LoadQosNames())
            if not are_known_qos(call, filter(None, names), known):
                call.fatal("problem processing qos list")
        return (yield from call.send(GetAccountedJobs(query)))
    except Unreachable as error:
        call.fail(f"Problem talking to the database: {error.reason}")


def _view(call: Invocation, arguments: Arguments) -> View:
    switches = arguments.switches
    return View(
        call,
        Reading(
            arguments.query, call.release, call.now, "allocations" not in switches, "truncate" in switches
        ),
        unit=arguments.unit,
        convert="noconvert" not in switches,
        expand_arrays="array" in switches,
        expand_patterns="expand-patterns" in switches,
    )


def _print_document(view: View, asked: Serialization, jobs: list[AccountedJob]) -> None:
    """Slurm exits 0 even if it does not know the version."""
    from fakeslurm.commands.document_printing import print_document
    from fakeslurm.documents.accounted_jobs import ACCOUNTED_JOBS
    from fakeslurm.documents.envelope import Listing

    lines = [Line(view, job, None, job.task_id) for job in jobs]
    look_up_owners(view.call, (job.request for job in jobs))
    if print_document(view.call, asked, ACCOUNTED_JOBS, Listing[AccountedLine](lines)):
        _journal(view.call, lines)


def _print_unstored(call: Invocation, arguments: Arguments, heading: str, lines: list[Line]) -> None:
    is_header = call.release.has(changes.SACCT_SCRIPT_HEADING_IS_A_HEADER)
    for line in lines:
        if not line.step:
            if arguments.style.header or not is_header:
                call.out(f"{heading.format(line.job_label)}\n{'-' * 80}")
            call.out("NONE" if is_header else "NONE\n")


def _journal(call: Invocation, lines: list[Line]) -> None:
    """Under --duplicates a job has several lines, and its last says where it stands."""
    if not call.gateway.is_journalled:
        return
    states = {
        label: line.state
        for line in lines
        if not line.step and not line.job.is_background
        for label in (line.job.labels if line.task is None else [line.job_label])
    }
    for label, state in states.items():
        call.said(state, [label])
