"""sbatch: submit a batch script."""

from fakeslurm.commands.call import Call, Run
from fakeslurm.commands.sbatch.directives import read_directives
from fakeslurm.commands.sbatch.environment import job_environment
from fakeslurm.commands.sbatch.flags import OPTIONS
from fakeslurm.commands.sbatch.script import Script, read_script, wrapped
from fakeslurm.commands.sbatch.waiting import wait_for_end
from fakeslurm.commands.submission import Options, build_request, check_cluster, report_refusal, verify
from fakeslurm.model.errors import NotModelled, SlurmError
from fakeslurm.model.jobs import Job
from fakeslurm.model.journal import digest
from fakeslurm.model.request import JobRequest

TABLES = {"Options": OPTIONS}


def main(call: Call) -> Run[int]:
    call.journal_args = OPTIONS.journal_args(call)
    script, operands, default_name = yield from _find_script(call)
    options = Options(call, OPTIONS)
    read_directives(options, script.text, operands[0] if operands else "stdin")
    options.read_environment()
    options.read_arguments(call.args)
    yield from verify(options)
    request = build_request(
        options,
        name=options.get("job-name", default_name),
        script=script.text,
        command=script.path,
        arguments=tuple(operands[1:]),
        environment=job_environment(options),
        stdin=options.get("input"),
        stdout=options.get("output"),
        stderr=options.get("error"),
        requeue="no-requeue" not in options,
        kill_on_invalid_dependency=options.get("kill-on-invalid-dep") == "yes",
    )
    names_cluster = check_cluster(options)
    try:
        job = yield from _submit(call, request)
    except SlurmError as refusal:
        report_refusal(call, refusal, "sbatch: error: Batch job submission failed: ")
        return 1
    _announce(options, job, names_cluster or bool(call.exchange and call.exchange.names_cluster))
    return (yield from wait_for_end(call, job)) if "wait" in options else 0


def _find_script(call: Call) -> Run[tuple[Script, list[str], str]]:
    """The script, its name and arguments as typed, and the job's name if no option gives one."""
    scanned = list(OPTIONS.scan(call, call.args))
    operands = [word for name, word in scanned if name is None and word is not None]
    if operands[:1] == [":"]:
        raise NotModelled("heterogeneous jobs")
    if (command := dict(scanned).get("wrap")) is not None:
        if operands:
            call.fail("Script arguments not permitted with --wrap option")
        return wrapped(command), [], "wrap"
    script = yield from read_script(call, operands[0] if operands else None)
    if not operands:
        return script, [], "sbatch"
    if call.journal_args:
        call.journal_args[-len(operands)] = operands[0]  # now known to be a file's name
    return script, operands, operands[0].rpartition("/")[2]


def _submit(call: Call, request: JobRequest) -> Run[Job]:
    def submit() -> Job:
        job = call.cluster.controller.submit(request)
        call.record.submitted = str(job.id)
        return job

    call.record.fingerprint = digest(request.script or "", call.caller.cwd, *call.args)
    return (yield from call.ask(("REQUEST_SUBMIT_BATCH_JOB",), submit, job_names=lambda: [request.name]))


def _announce(options: Options, job: Job, names_cluster: bool) -> None:
    call, cluster = options.call, options.call.cluster.config.name
    if "quiet" in options:
        return
    if "parsable" in options:
        call.out(f"{job.id};{cluster}" if names_cluster else str(job.id))
    else:
        call.out(f"Submitted batch job {job.id}" + (f" on cluster {cluster}" if names_cluster else ""))
