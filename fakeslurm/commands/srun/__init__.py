"""srun: run tasks as a step of a job, asking for the job first if there is none."""

from fakeslurm.commands.invocation import Exit, Invocation
from fakeslurm.commands.srun import allocation
from fakeslurm.commands.srun.checks import check_program
from fakeslurm.commands.srun.flags import OPTIONS
from fakeslurm.commands.srun.process import SrunProcess
from fakeslurm.commands.srun.programs import Programs
from fakeslurm.commands.srun.settings import read_options
from fakeslurm.commands.srun.step import run_step
from fakeslurm.commands.srun.streams import LaunchFailed
from fakeslurm.commands.srun.supervision import exit_code
from fakeslurm.commands.submission import (
    Options,
    build_request,
    check_cluster,
    require_own_identity,
    test_only,
)
from fakeslurm.releases import changes
from fakeslurm.rpc.waiting import Run
from fakeslurm.vocabulary.job_request import JobRequest

_REFUSED_STEP = 1  # not a wait status, but it is what srun reports
TABLES = {"Options": OPTIONS}


def main(call: Invocation) -> Run[int]:
    call.journal_args = OPTIONS.journal_args(call)
    options = Options(call, OPTIONS)
    programs = yield from read_options(options)
    program = "".join(programs.command[:1])
    try:
        name = options.get("job-name", program.rpartition("/")[2])
        request = build_request(options, name=name, command=program)
        yield from check_cluster(options)
    except Exit:
        if "test-only" in options:
            call.err("allocation failure: No error")
        raise
    if "test-only" in options:
        return (yield from test_only(options, request))
    require_own_identity(options)
    srun = SrunProcess(options)
    if "SLURM_TEST_EXEC" in call.env and "multi-prog" not in options:
        yield from check_program(srun, program)
    yield from srun.borrow()
    try:
        return exit_code((yield from (_in_own_job if srun.own_job else _in_job)(srun, request, programs)))
    except LaunchFailed as failure:
        for rank in failure.ranks:
            call.error(f"task {rank} launch failed: Slurmd could not connect IO")
        return 1 if options.has(changes.FAILED_LAUNCH_EXITS_ONE) else 0


def _in_job(srun: SrunProcess, request: JobRequest, programs: Programs) -> Run[int]:
    job = yield from allocation.existing_job(srun)
    return (yield from run_step(srun, job, request, programs)).status


def _in_own_job(srun: SrunProcess, request: JobRequest, programs: Programs) -> Run[int]:
    job = yield from allocation.submit(srun, request, programs.command)
    try:
        yield from allocation.wait_for_nodes(srun, job)
        try:
            supervisor = yield from run_step(srun, job, request, programs)
        except Exit:
            if not job.has_had_steps:
                yield from allocation.complete(srun, job, _REFUSED_STEP)
            raise
        except LaunchFailed:
            yield from allocation.complete(srun, job, 0)
            raise
        yield from allocation.complete(srun, job, None if supervisor.interrupted else supervisor.status)
        return supervisor.status
    finally:
        job.release(None)
