"""Readers for the values of srun's own options."""

import re
import signal

from fakeslurm.commands.invocation import Exit, Invocation
from fakeslurm.commands.job_ids import check_job_id, read_selector
from fakeslurm.commands.submission.values import BAD_OPTION, number
from fakeslurm.releases import changes
from fakeslurm.syntax.signals import parse_signal

_MOST_THREADS = 60
_MPI_TYPES = ("none", "pmix", "cray_shasta", "pmi2")
_IGNORABLE = (signal.SIGINT, signal.SIGQUIT, signal.SIGTERM, signal.SIGHUP, signal.SIGUSR1, signal.SIGUSR2)
_DEBUG_LEVELS = "quiet|fatal|error|info|verbose|debug2?|[0-6]"


def mpi_type(call: Invocation, text: str) -> str:
    """PMIx is taken even where it is not listed, since most sites have it."""
    has_v5 = call.release.has(changes.PMIX_V5)
    pmix = "pmix_v5" if has_v5 else "pmix_v4"
    if text == "list":
        names = _MPI_TYPES if has_v5 else ("pmix", "none", *_MPI_TYPES[2:])
        lacks_pmix = call.release.has(changes.PMIX_NOT_BUILT)
        call.out("MPI plugin types are...")
        for name in names:
            if name != "pmix" or not lacks_pmix:
                call.out(f"\t{name}")
        if not lacks_pmix:
            call.out(f"specific pmix plugin versions available: {pmix}")
        raise Exit(0)
    if text not in (*_MPI_TYPES, pmix):
        if not call.release.has(changes.PLUGIN_SEARCH_IS_SILENT):
            call.error(f"Couldn't find the specified plugin name for mpi/{text} looking at all files")
            call.error(f"cannot find mpi plugin for mpi/{text}")
        call.error(f"MPI: Cannot create context for mpi/{text}")
        call.error("MPI: Unable to load any plugin")
        call.fail(f"Invalid MPI type '{text}', --mpi=list for acceptable types")
    return text


def thread_count(call: Invocation, text: str) -> int:
    count = number("--threads", least=1)(call, text)
    if count > _MOST_THREADS:
        call.error(f"Thread value --threads={count} exceeds recommended limit of {_MOST_THREADS}")
    return count


def job_id(call: Invocation, text: str) -> str:
    if call.release.has(changes.SRUN_CHECKS_JOB_ID):
        check_job_id(call, text)
    elif re.match("[0-9]", text):
        read_selector(call, text)  # for its refusals
    return text


def ignored_signals(call: Invocation, text: str) -> frozenset[int]:
    numbers = set()
    for name in filter(None, text.split(",")):
        try:
            found = parse_signal(name, release=call.release)
        except ValueError:
            found = 0
        if not found:
            call.fail(f"Invalid signal name or number: {name}", BAD_OPTION)
        if found not in _IGNORABLE:
            known = found in set(signal.Signals)
            call.fail(f"Signal {signal.Signals(found).name[3:] if known else found} cannot be ignored")
        numbers.add(found)
    if not numbers:
        call.fail("--ignore-signals requires at least one signal", BAD_OPTION)
    return frozenset(numbers)


def compression(call: Invocation, text: str) -> str:
    if text.lower() not in ("lz4", "none"):
        call.error(f"Compression type '{text}' unknown, disabling compression support.")
    return text


def debug_level(call: Invocation, text: str) -> str:
    if not re.fullmatch(_DEBUG_LEVELS, text, re.IGNORECASE):
        if call.release.has(changes.SLURMD_DEBUG_REWORKED):
            call.info("Using max slurmd-debug value of 'debug2'")
        else:
            call.info("Using srun's max debug increment of 4")
    return text
