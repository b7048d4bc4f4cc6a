"""The scripts with which a job that has changed its own size brings its variables up to date."""

from collections.abc import Iterator, Mapping

from fakeslurm.commands.console import Console
from fakeslurm.commands.invocation import WriteFile
from fakeslurm.rpc.allocations import NodeShare
from fakeslurm.rpc.job_actions import LookUpAllocation
from fakeslurm.rpc.waiting import Run
from fakeslurm.syntax import hostlist
from fakeslurm.vocabulary.errors import SlurmError
from fakeslurm.vocabulary.variables import counts_per_node

# By the file's ending, how that shell sets a variable and how it removes one.
_SHELLS = {"csh": ("setenv {} {}\n", "unsetenv {}\n"), "sh": ("export {}={}\n", "unset {}\n")}


def write_resize_scripts(console: Console, job: str) -> Run[None]:
    """Only inside a job, though it can be any job. A failure leaves the exit status as it is."""
    call = console.call
    if "SLURM_JOBID" not in call.env:
        return
    try:
        shares = yield from call.send(LookUpAllocation(job))
    except SlurmError as error:
        call.err(f"slurm_allocation_lookup: {error.reason}")
        return
    stem = f"slurm_job_{job}_resize"
    for ending, (setting, removal) in _SHELLS.items():
        lines = (
            removal.format(name) if value is None else setting.format(name, value)
            for name, value in _variables(shares, call.env)
        )
        try:
            yield WriteFile(f"{stem}.{ending}", "".join(lines), executable=True)
        except OSError as error:
            call.err(f"Could not create file {stem}.{ending}: {error.strerror}")
            return
    call.out("To reset Slurm environment variables, execute")
    call.out(f"  For bash or sh shells:  . ./{stem}.sh")
    call.out(f"  For csh shells:         source ./{stem}.csh")


def _variables(shares: list[NodeShare], env: Mapping[str, str]) -> Iterator[tuple[str, object]]:
    """Only those that the caller has."""
    nodes = f'"{hostlist.fold(share.node for share in shares)}"'
    values = {
        "SLURM_NODELIST": nodes,
        "SLURM_JOB_NODELIST": nodes,
        "SLURM_NNODES": len(shares),
        "SLURM_JOB_NUM_NODES": len(shares),
        "SLURM_JOB_CPUS_PER_NODE": f'"{counts_per_node(share.cpus for share in shares)}"',
    }
    yield from ((name, value) for name, value in values.items() if name in env)
    if "SLURM_TASKS_PER_NODE" in env:
        yield from ((name, None) for name in ("SLURM_NPROCS", "SLURM_NTASKS", "SLURM_TASKS_PER_NODE"))
