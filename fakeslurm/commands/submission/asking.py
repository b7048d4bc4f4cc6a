"""What sbatch and srun both ask of the daemons besides submitting: --clusters and --test-only."""

from fakeslurm.commands.clusters import reaches_cluster
from fakeslurm.commands.invocation import Invocation
from fakeslurm.commands.submission.options import Options
from fakeslurm.model.control.admission import try_out
from fakeslurm.model.records.nodes import node_list
from fakeslurm.rpc.waiting import Run
from fakeslurm.vocabulary.errors import SlurmError
from fakeslurm.vocabulary.job_request import JobRequest


def check_cluster(options: Options) -> Run[None]:
    if "clusters" in options and not (yield from reaches_cluster(options.call, options["clusters"])):
        options.refuse()


def report_refusal(call: Invocation, refusal: SlurmError, prefix: str) -> None:
    for remark in refusal.remarks:
        call.error(remark)
    call.err(prefix + refusal.reason)


def test_only(options: Options, request: JobRequest) -> Run[int]:
    call = options.call
    try:
        job_id, partition, (start, allocation) = yield from call.ask(
            ("REQUEST_FED_INFO", "REQUEST_JOB_WILL_RUN"),
            lambda: try_out(call.cluster, request),
            job_names=lambda: [request.name],
        )
    except SlurmError as refusal:
        report_refusal(call, refusal, "allocation failure: ")
        return 1
    if "quiet" not in options:
        cpus = sum(share.cpus for share in allocation)
        call.info(
            f"Job {job_id} to start at {call.format_moment(start)} using {cpus} processors "
            f"on nodes {node_list(allocation)} in partition {partition}"
        )
    return 0
