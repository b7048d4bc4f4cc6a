"""`fakeslurm replay`"""

from __future__ import annotations

import contextlib
import sys
from typing import TYPE_CHECKING

import click

from fakeslurm.cli import verdicts
from fakeslurm.cli.cluster_options import site_option
from fakeslurm.cli.common import complete_scenario, warn_of_futile_faults
from fakeslurm.cli.output_files import Output, OutputFile, require_no_loss
from fakeslurm.cli.output_kinds import JOURNAL
from fakeslurm.cli.progress import track

if TYPE_CHECKING:
    from fakeslurm.audit.findings import Result
    from fakeslurm.journal.records import Sink
    from fakeslurm.scenario import Scenario
    from fakeslurm.scenario.sites import LoadedSite

client_option = click.option(
    "--client",
    type=click.Choice(["reference", "naive"]),
    default="reference",
    show_default=True,
    help="The built-in client to run. The naive one makes common mistakes.",
)


def replay_line(
    scenario: str, client: str, seed: int | None = None, site: LoadedSite | None = None
) -> list[str]:
    words = ["fakeslurm", "replay", f"./{scenario}" if scenario.startswith("-") else scenario]
    words += [] if client == "reference" else ["--client", client]
    words += [] if site is None else ["--site", site.name]
    return words + ([] if seed is None else ["--seed", str(seed)])


@click.command("replay")
@click.argument("names", metavar="[SCENARIO]...", nargs=-1, shell_complete=complete_scenario)
@client_option
@click.option("--seed", type=int, metavar="N", help="Use this seed instead of each scenario's own.")
@site_option
@verdicts.json_option
@click.option(
    "--journal",
    type=OutputFile(JOURNAL),
    metavar="F",
    help="Write the journal. It needs exactly one SCENARIO.",
)
@verdicts.report_option
def command(
    names: tuple[str, ...],
    client: str,
    seed: int | None,
    site: LoadedSite | None,
    as_json: bool,
    journal: Output | None,
    report: Output | None,
) -> None:
    """Run a built-in client on scenarios, in simulated time.

    What the client reports is compared with what really happened. With no SCENARIO, the whole library
    is run. The exit status is 1 if any scenario fails.

    \b
    Examples:
      fakeslurm replay
      fakeslurm replay lost-reply --client naive --report naive.html
      fakeslurm replay my-scenario.toml --seed 7 --journal run.jsonl
    """
    from fakeslurm.scenario import amend, library, load_scenario

    if journal and len(names) != 1:
        raise click.UsageError("--journal holds one run, so name exactly one scenario")
    scenarios = [amend(each, seed=seed, site=site) for each in [*map(load_scenario, names)] or library()]
    warn_of_futile_faults(scenarios)
    require_no_loss(scenarios, journal=journal, report=report)
    results = [
        _replay(each, client, replay_line(each.name, client, seed, site), journal)
        for each in track(scenarios, len(scenarios), "Replaying")
    ]
    verdicts.show(results, report, as_json=as_json)
    sys.exit(verdicts.exit_status(results))


def _replay(scenario: Scenario, client: str, rerun: list[str], journal: Output | None) -> Result:
    from fakeslurm.replay.simulation import CLIENTS, replay

    with contextlib.ExitStack() as stack:
        sink: Sink | None = None
        if journal:
            sink = stack.enter_context(journal.journal_writer())
        return replay(scenario, CLIENTS[client], sink, rerun=rerun)
