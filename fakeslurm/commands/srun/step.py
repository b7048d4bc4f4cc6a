"""One step, from asking for it to its tasks' end."""

import math
import signal

from fakeslurm.commands.call import Exit, Run, Wait
from fakeslurm.commands.srun.console import Console
from fakeslurm.commands.srun.environment import job_environment, task_environments
from fakeslurm.commands.srun.programs import Programs
from fakeslurm.commands.srun.streams import LaunchFailed, open_streams
from fakeslurm.commands.srun.supervision import Supervisor
from fakeslurm.commands.submission.request import work_dir
from fakeslurm.model import statuses
from fakeslurm.model.bodies import Launch, Task
from fakeslurm.model.errors import ALREADY_DONE, SlurmError
from fakeslurm.model.jobs import Job
from fakeslurm.model.states import LIVE
from fakeslurm.model.step_placement import NodesBusy, StepRequest
from fakeslurm.model.steps import StepRun, create_step


def obtain_step(console: Console, job: Job, request: StepRequest) -> Run[StepRun]:
    """Wait, if need be, until the job's other steps leave room for this one."""
    call = console.call
    patience = console.options.get("immediate", 0)
    deadline = call.now + {0: math.inf, 1: 0}.get(patience, patience)
    waited = False
    while True:
        try:
            run = yield from call.ask(
                ("REQUEST_JOB_STEP_CREATE",),
                lambda: create_step(call.cluster, job, request),
                job_names=lambda: [job.request.name],
            )
            break
        except SlurmError as error:
            busy = isinstance(error, NodesBusy)
            if not busy or call.now >= deadline:
                console.fail(f"Unable to create step for job {job.id}: {error.reason}", immediate=busy)
            if console.old and not waited and not patience:
                console.info(f"Job {job.id} step creation temporarily disabled, retrying ({error.reason})")
        waited = True
        yield Wait(job, deadline - call.now)
        if fatal := set(console.signals) - {signal.SIGCONT}:
            console.info(f"Cancelled pending job step with signal {min(fatal)}")
            console.fail(f"Unable to create step for job {job.id}: {ALREADY_DONE}")
        console.signals.clear()
    if waited:
        console.info(
            f"Step created for {f'job {job.id}' if console.old else f'StepId={job.id}.{run.step.id}'}"
        )
    return run


def run_step(
    console: Console, run: StepRun, request: StepRequest, programs: Programs, *, own_job: bool
) -> Run[Supervisor]:
    status = None
    try:
        yield from _run_hook(console, run, "prolog", programs, own_job)
        launch = yield from _prepare(console, run, request, programs, own_job)
        if run.job.state not in LIVE:
            console.fail(f"Unable to create step for job {run.job.id}: {ALREADY_DONE}")
        supervisor = Supervisor(console, run, launch)
        yield from supervisor.supervise()
    except LaunchFailed:
        status = statuses.OUTPUT_UNWRITABLE
        raise
    except Exit:
        run.step.cancelled_by = console.call.caller.uid
        raise
    finally:
        run.abandon(status, at_once=own_job)
    yield from _run_hook(console, run, "epilog", programs, own_job)
    return supervisor


def _prepare(
    console: Console, run: StepRun, request: StepRequest, programs: Programs, own_job: bool
) -> Run[Launch]:
    options = console.options
    streams = yield from open_streams(console, run)
    width = len(str(request.ntasks - 1))
    tasks = []
    for rank, environment in enumerate(task_environments(console, run, request, own_job=own_job)):
        if not (argv := programs.argv(rank)):
            console.fail(f"No executable program specified for task {rank}")
        label = f"{rank:{width}}: " if "label" in options else ""
        tasks.append(Task(argv, environment, *streams[rank], label))
    return Launch(
        tasks=tuple(tasks),
        work_dir=work_dir(options),
        umask=console.call.caller.umask,
        streams=console.streams,
        unbuffered="unbuffered" in options,
        interactive="pty" in options,
        task_prolog=options.get("task-prolog"),
        task_epilog=options.get("task-epilog"),
    )


def _run_hook(console: Console, run: StepRun, option: str, programs: Programs, own_job: bool) -> Run[None]:
    """--prolog and --epilog run beside srun, with the command as their arguments, and are no steps."""
    call = console.call
    program = console.options.get(option, "none")
    if program.lower() == "none":
        return
    ended = []

    def on_exit(*_details: object) -> None:
        ended.append(True)
        call.wake()

    task = Task(
        (program, *programs.command), job_environment(console, run, own_job=own_job), "/dev/null", 1, 2
    )
    launch = Launch(tasks=(task,), work_dir=call.caller.cwd, umask=call.caller.umask, streams=console.streams)
    body = call.cluster.machine.run(launch, on_exit)
    try:
        while not ended:
            yield Wait()
    finally:
        body.signal(signal.SIGKILL)
