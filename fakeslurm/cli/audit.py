"""`fakeslurm audit`"""

import sys
from pathlib import Path

import click

from fakeslurm.cli import verdicts
from fakeslurm.cli.common import BadInput
from fakeslurm.cli.output_files import Output, require_no_loss


@click.command("audit")
@click.argument("journal", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@verdicts.allow_option
@verdicts.json_option
@verdicts.report_option
def command(journal: Path, allow: tuple[str, ...], as_json: bool, report: Output | None) -> None:
    """Say what a client did wrong, from its journal.

    The exit status is 1 if any finding is an error. The journal of a run that was killed never passes.

    \b
    Example:
      fakeslurm run -s lost-reply --journal run.jsonl -- ./my-pipeline.sh
      fakeslurm audit run.jsonl --report run.html
    """
    from fakeslurm.audit.findings import audit
    from fakeslurm.audit.terms import check_definition
    from fakeslurm.journal.file import JournalError, read_journal

    try:
        entries = read_journal(
            journal, lambda text: click.echo(f"Warning: {text}", err=True), check_definition
        )
        results = [audit(entries, allow)]
    except JournalError as error:
        raise BadInput(str(error)) from None
    except OSError as error:
        raise BadInput(f"cannot read {click.format_filename(journal)}: {error.strerror}") from None
    require_no_loss(journal=journal, report=report)
    verdicts.show(results, report, as_json=as_json)
    sys.exit(verdicts.exit_status(results))
