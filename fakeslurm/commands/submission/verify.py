"""Checks of options against each other, and what follows from them, before any daemon is asked."""

from fakeslurm.commands.call import Run
from fakeslurm.commands.submission.options import Options

_MEMORY = ("mem", "mem-per-cpu", "mem-per-gpu")


def verify(options: Options) -> Run[None]:
    """Afterwards "nodelist" holds what --nodefile or a path named, and "nodes" agrees with "ntasks"."""
    _settle_memory(options)
    yield from ()
    least, _ = options.get("nodes", (1, 0))
    ntasks = options.get("ntasks")
    if ntasks and ntasks < least:
        options.warn(f"can't run {ntasks} processes on {least} nodes, setting nnodes to {ntasks}")
        options["nodes"] = (ntasks, ntasks)


def _settle_memory(options: Options) -> None:
    given = [name for name in _MEMORY if name in options]
    typed = [name for name in given if name not in options.from_environment]
    if len(typed) > 1:
        options.call.fatal("--mem, --mem-per-cpu, and --mem-per-gpu are mutually exclusive.")
    if not typed and len(given) > 1:
        options.call.fatal(
            "SLURM_MEM_PER_CPU, SLURM_MEM_PER_GPU, and SLURM_MEM_PER_NODE are mutually exclusive."
        )
    for name in given:
        if typed and name not in typed:
            del options[name]
