"""--clusters, which can name only this cluster."""

from fakeslurm.commands.invocation import Exit, Invocation
from fakeslurm.commands.options import comma_list
from fakeslurm.rpc.waiting import Run
from fakeslurm.vocabulary.errors import SlurmError


def reaches_cluster(call: Invocation, names: str) -> Run[bool]:
    """Check the value of --clusters against the database, which knows only this cluster, or say why not."""
    own = call.site.name
    asked = comma_list(names.lower()) or [""]
    unknown = [name for name in asked if name not in (own.lower(), "all")]
    try:
        if not call.site.accounting:
            raise SlurmError("no database")
        yield from call.ask(("DBD_GET_CLUSTERS",), lambda: None, daemon="database")
    except SlurmError:
        call.error("Problem talking to database")
    else:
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
    if call.release.is_old:
        raise Exit(1)
    call.fatal("Could not get cluster information")
