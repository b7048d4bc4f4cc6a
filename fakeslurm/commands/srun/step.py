"""One step, from asking for it to its tasks' end."""

import math
import re
import signal
from typing import NamedTuple

from msgspec.structs import replace

from fakeslurm.commands.invocation import Exit
from fakeslurm.commands.srun.environment import Span, job_environment, spans_of, task_environments
from fakeslurm.commands.srun.parts import Part
from fakeslurm.commands.srun.process import SrunProcess
from fakeslurm.commands.srun.programs import Programs
from fakeslurm.commands.srun.shape import as_part_of_plain_job, step_request
from fakeslurm.commands.srun.streams import LaunchFailed, open_streams
from fakeslurm.commands.srun.supervision import StepEnd, Supervisor, supervise
from fakeslurm.commands.submission.request import work_dir
from fakeslurm.releases import changes
from fakeslurm.rpc.allocations import JobHandle
from fakeslurm.rpc.create_step import CreateStep, StepHandle
from fakeslurm.rpc.waiting import Run, Wait
from fakeslurm.syntax import hostlist
from fakeslurm.vocabulary import wait_status
from fakeslurm.vocabulary.errors import SlurmError
from fakeslurm.vocabulary.job_request import JobRequest
from fakeslurm.vocabulary.machine import Launch, Task
from fakeslurm.vocabulary.refusals import Refusal
from fakeslurm.vocabulary.states import LIVE
from fakeslurm.vocabulary.step_request import NodesBusy, StepRequest
from fakeslurm.vocabulary.variables import counts_per_node


def _obtain(srun: SrunProcess, job: JobHandle, request: StepRequest) -> Run[StepHandle]:
    """Wait, if need be, until the job's other steps leave room for this one."""
    call = srun.call
    patience = srun.options.get("immediate", 0)
    deadline = call.now + {0: math.inf, 1: 0}.get(patience, patience)
    waited = False
    while True:
        try:
            step = yield from call.send(CreateStep(job.id, request))
            break
        except SlurmError as error:
            complaint = f"Unable to create step for job {job.id}: {error.reason}"
            if not isinstance(error, NodesBusy):
                srun.options.refuse(complaint)
            if call.now >= deadline:
                srun.give_up(complaint)
            if not waited and not patience and not srun.options.has(changes.BUSY_STEP_WAITS_SILENTLY):
                srun.info(f"Job {job.id} step creation temporarily disabled, retrying ({error.reason})")
        waited = True
        yield Wait(job.id, deadline - call.now)
        if fatal := set(srun.signals) - {signal.SIGCONT}:
            srun.info(f"Cancelled pending job step with signal {min(fatal)}")
            srun.options.refuse(f"Unable to create step for job {job.id}: {Refusal.ALREADY_DONE.reason}")
        srun.signals.clear()
    if waited:
        name = (
            f"StepId={job.id}.{step.id}" if srun.options.has(changes.CREATED_STEP_NAMED) else f"job {job.id}"
        )
        srun.info(f"Step created for {name}")
    return step


class _Piece(NamedTuple):
    """What one part of the step has been given."""

    part: Part
    job: JobHandle
    request: StepRequest
    step: StepHandle


class _NoNodesLeft(Exit):
    """For a later part of the step. Slurm then records the earlier ones as completed."""


def run_step(parts: list[Part], jobs: list[JobHandle], asked: list[JobRequest]) -> Run[StepEnd]:
    """Each part has a job and a request at the same place in the lists."""
    pieces: list[_Piece] = []
    status = None
    try:
        for part, job, wanted in zip(parts, jobs, asked, strict=True):
            _announce_job(part.srun, job)
            request = replace(
                step_request(part.srun, job, wanted), number=pieces[0].step.id if pieces else None
            )
            if len(parts) > 1 and len(job.components) == 1:
                request = _beside(pieces, part.srun, job, request)
            pieces.append(_Piece(part, job, request, (yield from _obtain(part.srun, job, request))))
        end = yield from supervise((yield from _supervisors(pieces)))
    except _NoNodesLeft:
        status = 0
        raise
    except LaunchFailed:
        status = wait_status.OUTPUT_UNWRITABLE
        raise
    except Exit:
        for piece in pieces:
            piece.step.mark_cancelled()
        raise
    finally:
        for piece in pieces:
            piece.step.abandon(status, at_once=piece.part.srun.own_job)
    for piece in pieces:
        yield from _run_hook(piece.part.srun, piece.job, piece.request.name, "epilog", piece.part.programs)
    return end


def _beside(earlier: list[_Piece], srun: SrunProcess, job: JobHandle, request: StepRequest) -> StepRequest:
    """The request of a part that shares an ordinary job with the `earlier` ones."""
    taken = tuple(share.node for piece in earlier for share in piece.step.shares)
    request = as_part_of_plain_job(srun, job, request, len(earlier), taken)
    if len(taken) + request.min_nodes > len(job.shares):
        srun.call.error(
            f"Allocation failure of {request.min_nodes} nodes: job size of {len(job.shares)}, "
            f"already allocated {len(taken)} nodes to previous components."
        )
        raise _NoNodesLeft(srun.options.error_status)
    return request


def _supervisors(pieces: list[_Piece]) -> Run[list[Supervisor]]:
    supervisors = []
    spans = spans_of([(piece.part.srun, piece.job, piece.step) for piece in pieces])
    for piece, span in zip(pieces, spans, strict=True):
        srun, job = piece.part.srun, piece.job
        yield from _run_hook(srun, job, piece.request.name, "prolog", piece.part.programs)
        launch = yield from _prepare(piece, span)
        if job.state not in LIVE:
            srun.options.refuse(f"Unable to create step for job {job.id}: {Refusal.ALREADY_DONE.reason}")
        supervisors.append(Supervisor(srun, job, piece.step, launch))
    return supervisors


def _announce_job(srun: SrunProcess, job: JobHandle) -> None:
    counts = counts_per_node(share.cpus for share in job.shares)
    counts = re.sub(r"(?<![0-9x])([0-9]+)(?![0-9(])", r"\1(x1)", counts)
    nodes = hostlist.fold(share.node for share in job.shares)
    srun.verbose(f"jobid {job.id}: nodes({len(job.shares)}):`{nodes}', cpu counts: {counts}")


def _prepare(piece: _Piece, span: Span) -> Run[Launch]:
    (_, srun, programs), job, request, step = piece
    options = srun.options
    streams = yield from open_streams(srun, job, step, span.first_rank)
    width = len(str(sum(share.tasks for share in span.shares) - 1))
    tasks = []
    for rank, environment in enumerate(task_environments(srun, job, step, request, span)):
        if not (argv := programs.argv(rank)):
            srun.options.refuse(f"No executable program specified for task {rank}")
        label = f"{span.first_rank + rank:{width}}: " if "label" in options else ""
        tasks.append(Task(argv, environment, *streams[rank], label))
    return Launch(
        tasks=tuple(tasks),
        work_dir=work_dir(options),
        umask=srun.call.caller.umask,
        streams=srun.streams,
        unbuffered="unbuffered" in options,
        interactive="pty" in options,
        task_prolog=options.get("task-prolog"),
        task_epilog=options.get("task-epilog"),
    )


def _run_hook(srun: SrunProcess, job: JobHandle, name: str, option: str, programs: Programs) -> Run[None]:
    """--prolog and --epilog run beside srun, with the command as their arguments, and are no steps."""
    call = srun.call
    program = srun.options.get(option, "none")
    if program.lower() == "none":
        return
    if reason := (yield from srun.why_unreadable(program)):
        srun.info(f"Access denied for {program}: {reason}")
        return
    ended = []

    def on_exit(*_details: object) -> None:
        ended.append(True)
        call.wake()

    task = Task((program, *programs.command), job_environment(srun, job, name), "/dev/null", 1, 2)
    launch = Launch(tasks=(task,), work_dir=call.caller.cwd, umask=call.caller.umask, streams=srun.streams)
    body = call.gateway.machine.run(launch, on_exit)
    try:
        while not ended:
            yield Wait()
    finally:
        body.signal(signal.SIGKILL)
