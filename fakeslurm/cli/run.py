"""`fakeslurm run`"""

import contextlib
import errno
import os
import shutil
import signal
import sys
from collections.abc import Callable

import click

from fakeslurm.cli import verdicts
from fakeslurm.cli.cluster_options import ClusterOptions, cluster_options, scenario_option
from fakeslurm.cli.common import TAKES_A_COMMAND, BadInput
from fakeslurm.cli.output_files import Output, OutputFile, program_file, require_no_loss
from fakeslurm.cli.output_kinds import JOURNAL
from fakeslurm.journal.records import Sink, to_all, with_rerun
from fakeslurm.live.server.loop import Server
from fakeslurm.live.server.options import ServerOptions
from fakeslurm.live.under_test.command import Ending, run_command
from fakeslurm.live.under_test.redaction import hiding_arguments, without_secrets
from fakeslurm.scenario import Scenario, library


@click.command("run", context_settings=TAKES_A_COMMAND)
@scenario_option
@cluster_options
@click.option(
    "--journal",
    type=OutputFile(JOURNAL),
    metavar="F",
    help="Record every call and every change of a job's state in this file.",
)
@click.option(
    "--audit", is_flag=True, help="Afterwards, print on stderr what CMD did wrong, and the load it caused."
)
@verdicts.allow_option
@verdicts.report_option
@click.argument("argv", metavar="-- CMD...", nargs=-1, required=True)
def command(
    scenario_name: str | None,
    cluster: ClusterOptions,
    journal: Output | None,
    audit: bool,
    allow: tuple[str, ...],
    report: Output | None,
    argv: tuple[str, ...],
) -> None:
    """Run a command on a private cluster, and exit with its status.

    With --journal, --audit or --report, the cluster runs for up to 5 s after CMD has exited, to see
    whether CMD has left jobs behind. --allow needs one of those three options.

    \b
    Examples:
      fakeslurm run -- sbatch --wait job.sh
      fakeslurm run -s accounting-lag --audit -- ./my-pipeline.sh
      fakeslurm run --fault squeue-gap:times=2 -- bash
    """
    scenario, options = cluster.load(scenario_name), cluster.for_server()
    if not (journal or audit or report):
        if allow:
            raise click.UsageError("--allow needs --audit, --journal or --report")
        sys.exit(_run(scenario, options, argv).shell_status)

    from fakeslurm.audit.findings import Auditor, allowing
    from fakeslurm.audit.leaks import LEAK_WATCH

    require_no_loss([scenario], command=program_file(argv), journal=journal, report=report)
    auditor = Auditor()
    chosen = [*(["-s", scenario_name] if scenario_name else []), *cluster.arguments()]
    rerun = ["fakeslurm", "run", "--audit", *chosen, "--", *without_secrets(argv)]
    with contextlib.ExitStack() as stack:
        sinks: list[Sink] = [auditor] if audit or report else []
        if journal:
            sinks.append(stack.enter_context(journal.journal_writer()))
        sink = with_rerun(allowing(hiding_arguments(to_all(*sinks), argv), allow), rerun)
        ending = _run(scenario, options, argv, sink, LEAK_WATCH)
    if journal and not journal.path.exists():
        click.echo(f"Warning: {click.format_filename(journal.path)} was deleted during the run", err=True)
    if audit:
        verdicts.print_results([verdicts.with_command(auditor.result(), argv)], stderr=True)
    if report:
        verdicts.write_report(report, [auditor.result()])
    sys.exit(ending.shell_status)


def _run(
    scenario: Scenario,
    options: ServerOptions,
    argv: tuple[str, ...],
    journal: Sink | None = None,
    linger: float = 0,
) -> Ending:
    try:
        server = Server(scenario, options, journal=journal)
    except OSError as error:
        raise BadInput(f"the cluster could not start: {error}") from None
    with server:
        try:
            return run_command(server, argv, linger=linger, cancelled=_note_interrupts())
        except OSError as error:
            click.echo(f"Error: {why_not_started(argv[0], error)}", err=True)
            sys.exit(127 if isinstance(error, FileNotFoundError) else 126)  # as a shell does


def _note_interrupts() -> Callable[[], bool]:
    """Once the command has ended, Ctrl-C only cuts the watch on its jobs short: the results are still due."""
    caught: list[int] = []
    if signal.getsignal(signal.SIGINT) != signal.SIG_IGN:
        previous = signal.signal(signal.SIGINT, lambda number, _frame: caught.append(number))
        click.get_current_context().call_on_close(lambda: signal.signal(signal.SIGINT, previous))
    return lambda: bool(caught)


def why_not_started(program: str, error: OSError) -> str:
    reason = error.strerror
    if error.errno == errno.ENOEXEC:
        reason = "it is not a program; a script needs a first line such as #!/bin/sh"
    elif error.errno == errno.ENOENT and shutil.which(program):
        reason = "its #! line names no interpreter that exists, or ends in a Windows line break"
    elif error.errno == errno.ENOENT and os.path.isfile(program):
        reason = f"it is not on PATH; for the file in this folder, write ./{program}"
    elif error.errno == errno.EACCES and os.path.isfile(program):
        reason = f"{reason}; make it executable with chmod +x"
    elif error.errno == errno.ENOENT and program.startswith("-"):
        reason = "fakeslurm's own options go before the --"
    elif error.errno == errno.ENOENT and program in (scenario.name for scenario in library()):
        reason = f"for the scenario, write -s {program}"
    elif error.errno == errno.ENOENT and " " in program:
        reason = f"{reason}; give each word as an argument of its own, or use sh -c"
    return f"cannot run {program}: {reason}"
