"""`fakeslurm scenarios`"""

import click

from fakeslurm.cli.common import complete_scenario
from fakeslurm.scenario import library, library_text


@click.command("scenarios")
@click.argument("name", required=False, shell_complete=complete_scenario)
def command(name: str | None) -> None:
    """List the scenario library, or print one scenario's file.

    \b
    Example:
      fakeslurm scenarios accounting-lag > mine.toml
    """
    if name is not None:
        click.echo(library_text(name), nl=False)
        return
    scenarios = library(with_rest=True)
    width = max(len(scenario.name) for scenario in scenarios)
    for scenario in scenarios:
        click.echo(f"{scenario.name:{width}}  {scenario.description}")
