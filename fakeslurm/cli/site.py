"""`fakeslurm site`"""

import click

from fakeslurm.cli.common import complete_site
from fakeslurm.releases import RELEASES
from fakeslurm.scenario import Scenario, amend, load_scenario, to_toml
from fakeslurm.scenario.files import library_site_paths


@click.command("site")
@click.argument("file", required=False, shell_complete=complete_site)
@click.option(
    "--slurm-version",
    type=click.Choice(list(RELEASES)),
    help="The release that FILE is for. It decides some of the defaults of a slurm.conf.",
)
@click.option("--list", "lists", is_flag=True, help="List the sites that come with fakeslurm.")
def command(file: str | None, slurm_version: str | None, lists: bool) -> None:
    """Print a cluster's nodes and settings as a scenario file.

    FILE is a slurm.conf, a scenario file or a name from --list. Without FILE, this command asks the Slurm
    on PATH, with a few queries that change nothing. The result includes no user but you.

    \b
    Examples:
      fakeslurm site > ours.toml       # on your cluster's login node
      fakeslurm site /etc/slurm/slurm.conf
      fakeslurm check --site ours.toml -- ./my-pipeline.sh
    """
    if lists and file is not None:
        raise click.UsageError("--list takes no FILE")
    if slurm_version and file is None:
        raise click.UsageError("--slurm-version needs a FILE")
    if lists:
        width = max(map(len, names := library_site_paths()))
        for name in names:
            click.echo(f"{name:{width}}  {load_scenario(name).description}")
    elif file is None:
        from fakeslurm.scenario.survey import survey

        click.echo(to_toml(survey()), nl=False)
    else:
        click.echo(to_toml(amend(Scenario(), site=file, slurm_version=slurm_version)), nl=False)
