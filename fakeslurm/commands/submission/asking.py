"""What sbatch and srun both ask of the daemons besides submitting: --clusters and --test-only."""

from collections.abc import Sequence

from fakeslurm.commands.clusters import reaches_cluster
from fakeslurm.commands.invocation import Invocation
from fakeslurm.commands.submission.options import Options
from fakeslurm.releases import changes
from fakeslurm.rpc.submit_job import TestJob
from fakeslurm.rpc.waiting import Run
from fakeslurm.syntax import hostlist
from fakeslurm.vocabulary.errors import SlurmError
from fakeslurm.vocabulary.job_request import JobRequest


def check_cluster(options: Options) -> Run[None]:
    if "clusters" in options and not (yield from reaches_cluster(options.call, options["clusters"])):
        options.refuse()


def report_refusal(call: Invocation, refusal: SlurmError, prefix: str) -> None:
    for remark in refusal.remarks:
        call.error(remark)
    call.err(prefix + refusal.reason)


def test_components(options: Options, requests: Sequence[JobRequest]) -> Run[int]:
    """sbatch gives one line for a heterogeneous job, though it tries each component alone."""
    call, estimates = options.call, []
    try:
        for request in requests:
            estimates.append((yield from call.send(TestJob(request))))
    except SlurmError as refusal:
        report_refusal(call, refusal, "allocation failure: ")
        return 1
    if "quiet" not in options:
        nodes = sorted(
            {node for each in estimates for node in hostlist.expand(each.nodes)}, key=hostlist.sort_key
        )
        when = call.format_moment(max(each.start for each in estimates))
        call.info(
            f"Job {estimates[0].job_id} to start at {when} "
            f"using {sum(each.cpus for each in estimates)} processors on {hostlist.fold(nodes)}"
        )
    return 0


def test_only(options: Options, request: JobRequest) -> Run[int]:
    call = options.call
    try:
        estimate = yield from call.send(TestJob(request))
    except SlurmError as refusal:
        report_refusal(call, refusal, "allocation failure: ")
        return 1
    if "quiet" not in options:
        when = call.format_moment(estimate.start)
        if options.has(changes.TEST_ONLY_LINE_REWORDED):
            when += f" on cluster {call.site.name} a" if "clusters" in options else " a"
        call.info(
            f"Job {estimate.job_id} to start at {when} using {estimate.cpus} "
            f"processors on nodes {estimate.nodes} in partition {estimate.partition}"
        )
    return 0
