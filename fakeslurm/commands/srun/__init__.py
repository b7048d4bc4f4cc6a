"""srun: run tasks as a step of a job, asking for the job first if there is none."""

from fakeslurm.commands.invocation import Exit, Invocation
from fakeslurm.commands.srun import allocation
from fakeslurm.commands.srun.checks import check_program
from fakeslurm.commands.srun.flags import OPTIONS
from fakeslurm.commands.srun.parts import Part, jobs_for, read_parts
from fakeslurm.commands.srun.process import SrunProcess
from fakeslurm.commands.srun.step import run_step
from fakeslurm.commands.srun.streams import LaunchFailed
from fakeslurm.commands.srun.supervision import exit_code
from fakeslurm.commands.submission import build_request, check_cluster, require_own_identity, test_only
from fakeslurm.releases import changes
from fakeslurm.rpc.waiting import Run
from fakeslurm.vocabulary.job_request import JobRequest

_REFUSED_STEP = 1  # not a wait status, but it is what srun reports
TABLES = {"Options": OPTIONS}


def main(call: Invocation) -> Run[int]:
    call.journal_args = OPTIONS.journal_args(call)
    parts = yield from read_parts(call)
    srun, options = parts[0].srun, parts[0].srun.options
    try:
        requests = [_request(part) for part in parts]
        yield from check_cluster(options)
    except Exit:
        if "test-only" in options:
            call.err("allocation failure: No error")
        raise
    if "test-only" in options:
        for request in requests:
            if status := (yield from test_only(options, request)):
                return status
        return 0
    require_own_identity(options)
    for part in parts if "SLURM_TEST_EXEC" in call.env else ():
        if "multi-prog" not in part.srun.options:
            yield from check_program(part.srun, part.programs.command[0])
    yield from srun.borrow()
    for part in parts[1:]:
        part.srun.streams = srun.streams
        part.srun.signals = srun.signals
    try:
        return exit_code((yield from (_in_own_job if srun.own_job else _in_job)(srun, parts, requests)))
    except LaunchFailed as failure:
        for rank in failure.ranks:
            call.error(f"task {rank} launch failed: Slurmd could not connect IO")
        return 1 if options.has(changes.FAILED_LAUNCH_EXITS_ONE) else 0


def _request(part: Part) -> JobRequest:
    options, program = part.srun.options, "".join(part.programs.command[:1])
    return build_request(options, name=options.get("job-name", program.rpartition("/")[2]), command=program)


def _in_job(srun: SrunProcess, parts: list[Part], requests: list[JobRequest]) -> Run[int]:
    job = yield from allocation.existing_job(srun)
    return (yield from run_step(parts, jobs_for(parts, job), requests)).status


def _in_own_job(srun: SrunProcess, parts: list[Part], requests: list[JobRequest]) -> Run[int]:
    job = yield from allocation.submit(
        srun, requests, [word for part in parts for word in part.programs.command]
    )
    try:
        yield from allocation.wait_for_nodes(srun, job)
        try:
            end = yield from run_step(parts, job.components, requests)
        except Exit:
            if not job.has_had_steps:
                yield from allocation.complete(srun, job, _REFUSED_STEP)
            raise
        except LaunchFailed:
            yield from allocation.complete(srun, job, 0)
            raise
        yield from allocation.complete(srun, job, None if end.interrupted else end.status)
        return end.status
    finally:
        job.release(None)
