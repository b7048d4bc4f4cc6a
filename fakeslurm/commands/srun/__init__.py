"""srun: run tasks as a step of a job, asking for the job first if there is none."""

from fakeslurm.commands.call import Call, Exit, Run
from fakeslurm.commands.srun import allocation
from fakeslurm.commands.srun.console import Console
from fakeslurm.commands.srun.flags import OPTIONS
from fakeslurm.commands.srun.programs import Programs
from fakeslurm.commands.srun.settings import read_options
from fakeslurm.commands.srun.shape import step_request
from fakeslurm.commands.srun.step import obtain_step, run_step
from fakeslurm.commands.srun.streams import LaunchFailed
from fakeslurm.commands.srun.supervision import Supervisor, exit_code
from fakeslurm.commands.submission import Options, build_request, check_cluster
from fakeslurm.model import statuses
from fakeslurm.model.jobs import Job
from fakeslurm.model.request import JobRequest

TABLES = {"Options": OPTIONS}


def main(call: Call) -> Run[int]:
    call.journal_args = OPTIONS.journal_args(call)
    options = Options(call, OPTIONS)
    console = Console(options)
    programs = yield from read_options(console)
    name = options.get("job-name", "".join(programs.command[:1]).rpartition("/")[2])
    request = build_request(options, name=name, command="".join(programs.command[:1]))
    check_cluster(options)
    yield from console.borrow()
    try:
        return (yield from _run(console, request, programs))
    except LaunchFailed as failure:
        for rank in failure.ranks:
            call.error(f"task {rank} launch failed: Slurmd could not connect IO")
        return 0 if console.old else 1


def _run(console: Console, request: JobRequest, programs: Programs) -> Run[int]:
    options = console.options
    if "jobid" in options:
        job = yield from allocation.existing_job(console, options.texts["jobid"])
        supervisor = yield from _step(console, job, request, programs, own_job=False)
        return exit_code(supervisor.status)

    job = yield from allocation.submit(console, request)
    try:
        yield from allocation.wait_for_nodes(console, job)
        try:
            supervisor = yield from _step(console, job, request, programs, own_job=True)
        except Exit:
            if not job.next_step_id:
                yield from allocation.complete(console, job, statuses.exited(1))
            raise
        except LaunchFailed:
            yield from allocation.complete(console, job, 0)
            raise
        yield from allocation.complete(console, job, None if supervisor.interrupted else supervisor.status)
        return exit_code(supervisor.status)
    finally:
        allocation.abandon(console, job)


def _step(
    console: Console, job: Job, asked: JobRequest, programs: Programs, *, own_job: bool
) -> Run[Supervisor]:
    request = step_request(console, job, asked, own_job=own_job)
    run = yield from obtain_step(console, job, request)
    return (yield from run_step(console, run, request, programs, own_job=own_job))
