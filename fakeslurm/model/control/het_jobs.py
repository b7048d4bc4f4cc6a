"""Heterogeneous jobs: components that are submitted, started and ended together, under the first one's id."""

from collections.abc import Sequence

from msgspec.structs import replace

from fakeslurm.model.cluster import SimulatedCluster
from fakeslurm.model.control import admission
from fakeslurm.model.records.jobs import Job
from fakeslurm.vocabulary.errors import SlurmError
from fakeslurm.vocabulary.job_request import JobRequest
from fakeslurm.vocabulary.refusals import Refusal
from fakeslurm.vocabulary.states import State
from fakeslurm.vocabulary.table_full import TableFull


def submit(cluster: SimulatedCluster, requests: Sequence[JobRequest]) -> Job:
    """Queue all the components and give the leader, or raise the SlurmError that refuses one of them."""
    if not cluster.site.backfill:  # nothing else would ever start it
        raise Refusal.NOT_SUPPORTED.error()
    if any(request.array for request in requests):
        raise Refusal.ARRAY.error()
    if not cluster.controller.has_ids_for(len(requests)):
        raise TableFull(cluster.site.release)
    jobs: list[Job] = []
    try:
        for request in requests:
            named = (node for job in jobs for node in job.request.required_nodes)
            excluded = tuple(dict.fromkeys((*request.excluded_nodes, *named)))
            jobs.append(
                admission.admit(cluster, replace(request, excluded_nodes=excluded), [job.id for job in jobs])
            )
            jobs[-1].components = jobs
            cluster.controller.count(jobs[-1], 1)  # against the limits that the next is checked with
    except SlurmError:
        for job in jobs:
            admission.keep_as_refused(cluster, job, State.CANCELLED)
        raise
    finally:
        for job in jobs:
            cluster.controller.count(job, -1)
    for job in jobs:
        cluster.controller.queue(job)
    return jobs[0]


def component(cluster: SimulatedCluster, leader_id: int, offset: int) -> Job:
    """The job that is written as LEADER+OFFSET."""
    leader = cluster.controller.jobs.get(leader_id)
    if leader and not leader.components:
        raise Refusal.NOT_HETEROGENEOUS.error()
    if not leader or leader.is_follower or offset >= len(leader.components):
        raise Refusal.JOB_ID.error()
    if cluster.controller.jobs.get(leader.components[offset].id) is not leader.components[offset]:
        raise Refusal.JOB_ID.error()  # it has been purged
    return leader.components[offset]
