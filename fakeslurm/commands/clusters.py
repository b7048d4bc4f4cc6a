"""--clusters, which can name only this cluster."""

from fakeslurm.commands.invocation import Exit, Invocation
from fakeslurm.commands.options import comma_list
from fakeslurm.releases import changes
from fakeslurm.rpc.daemons import FindClusters
from fakeslurm.rpc.waiting import Run
from fakeslurm.vocabulary.errors import SlurmError


def reaches_cluster(call: Invocation, names: str) -> Run[bool]:
    """Check the value of --clusters against the database, which knows only this cluster, or say why not."""
    asked = comma_list(names.lower()) or [""]
    try:
        if not call.site.accounting:
            raise SlurmError("no database")
        known = {name.lower() for name in (yield from call.send(FindClusters()))}
    except SlurmError:
        call.error("Problem talking to database")
    else:
        unknown = [name for name in asked if name not in known and name != "all"]
        for name in unknown:
            call.error(f"No cluster '{name}' known by database.")
        if unknown != asked:
            return True
    if names.lower() == "all":
        call.error("No clusters can be reached now. Contact your admin to resolve the problem.")
    else:
        call.error(
            f"'{names}' can't be reached now, or it is an invalid entry for --cluster.  "
            "Use 'sacctmgr list clusters' to see available clusters."
        )
    return False


def choose_cluster(call: Invocation, names: str) -> Run[None]:
    if (yield from reaches_cluster(call, names)):
        return
    if not call.release.has(changes.UNKNOWN_CLUSTER_IS_FATAL):
        raise Exit(1)
    call.fatal("Could not get cluster information")
