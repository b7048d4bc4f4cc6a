"""One step, from asking for it to its tasks' end."""

import math
import re
import signal

from fakeslurm.commands.invocation import Exit
from fakeslurm.commands.srun.console import Console
from fakeslurm.commands.srun.environment import job_environment, task_environments
from fakeslurm.commands.srun.programs import Programs
from fakeslurm.commands.srun.shape import step_request
from fakeslurm.commands.srun.streams import LaunchFailed, open_streams
from fakeslurm.commands.srun.supervision import Supervisor
from fakeslurm.commands.submission.request import work_dir
from fakeslurm.model.control.steps import StepRun, create_step
from fakeslurm.model.records.jobs import Job
from fakeslurm.model.records.nodes import node_list
from fakeslurm.model.running.environment import counts_per_node
from fakeslurm.model.running.step_placement import NodesBusy, StepRequest
from fakeslurm.rpc.waiting import Run, Wait
from fakeslurm.vocabulary import wait_status
from fakeslurm.vocabulary.errors import SlurmError
from fakeslurm.vocabulary.job_request import JobRequest
from fakeslurm.vocabulary.machine import Launch, Task
from fakeslurm.vocabulary.refusals import Refusal
from fakeslurm.vocabulary.states import LIVE


def _obtain(console: Console, job: Job, request: StepRequest) -> Run[StepRun]:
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
            complaint = f"Unable to create step for job {job.id}: {error.reason}"
            if not isinstance(error, NodesBusy):
                console.options.refuse(complaint)
            if call.now >= deadline:
                console.give_up(complaint)
            if console.options.old and not waited and not patience:
                console.info(f"Job {job.id} step creation temporarily disabled, retrying ({error.reason})")
        waited = True
        yield Wait(job.id, deadline - call.now)
        if fatal := set(console.signals) - {signal.SIGCONT}:
            console.info(f"Cancelled pending job step with signal {min(fatal)}")
            console.options.refuse(f"Unable to create step for job {job.id}: {Refusal.ALREADY_DONE.reason}")
        console.signals.clear()
    if waited:
        console.info(
            f"Step created for {f'job {job.id}' if console.options.old else f'StepId={job.id}.{run.step.id}'}"
        )
    return run


def run_step(console: Console, job: Job, asked: JobRequest, programs: Programs) -> Run[Supervisor]:
    counts = re.sub(
        r"(?<![0-9x])([0-9]+)(?![0-9(])", r"\1(x1)", counts_per_node(s.cpus for s in job.allocation)
    )
    console.verbose(
        f"jobid {job.id}: nodes({len(job.allocation)}):`{node_list(job.allocation)}', cpu counts: {counts}"
    )
    request = step_request(console, job, asked)
    run = yield from _obtain(console, job, request)
    status = None
    try:
        yield from _run_hook(console, run, "prolog", programs)
        launch = yield from _prepare(console, run, request, programs)
        if run.job.state not in LIVE:
            console.options.refuse(
                f"Unable to create step for job {run.job.id}: {Refusal.ALREADY_DONE.reason}"
            )
        supervisor = Supervisor(console, run, launch)
        yield from supervisor.supervise()
    except LaunchFailed:
        status = wait_status.OUTPUT_UNWRITABLE
        raise
    except Exit:
        run.step.cancelled_by = console.call.caller.uid
        raise
    finally:
        run.abandon(status, at_once=console.own_job)
    yield from _run_hook(console, run, "epilog", programs)
    return supervisor


def _prepare(console: Console, run: StepRun, request: StepRequest, programs: Programs) -> Run[Launch]:
    options = console.options
    streams = yield from open_streams(console, run)
    width = len(str(request.ntasks - 1))
    tasks = []
    for rank, environment in enumerate(task_environments(console, run, request)):
        if not (argv := programs.argv(rank)):
            console.options.refuse(f"No executable program specified for task {rank}")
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


def _run_hook(console: Console, run: StepRun, option: str, programs: Programs) -> Run[None]:
    """--prolog and --epilog run beside srun, with the command as their arguments, and are no steps."""
    call = console.call
    program = console.options.get(option, "none")
    if program.lower() == "none":
        return
    if reason := (yield from console.why_unreadable(program)):
        console.info(f"Access denied for {program}: {reason}")
        return
    ended = []

    def on_exit(*_details: object) -> None:
        ended.append(True)
        call.wake()

    task = Task((program, *programs.command), job_environment(console, run), "/dev/null", 1, 2)
    launch = Launch(tasks=(task,), work_dir=call.caller.cwd, umask=call.caller.umask, streams=console.streams)
    body = call.gateway.machine.run(launch, on_exit)
    try:
        while not ended:
            yield Wait()
    finally:
        body.signal(signal.SIGKILL)
