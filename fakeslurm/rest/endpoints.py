"""Every endpoint that Slurm has. One without a handler is not modelled, and says so."""

from collections.abc import Callable, Iterator
from dataclasses import KW_ONLY, dataclass
from functools import cache
from typing import Any, NamedTuple

from fakeslurm.documents import api_changes
from fakeslurm.documents.accounted_jobs import ACCOUNTED_JOBS
from fakeslurm.documents.accounts import ACCOUNTS, ASSOCIATIONS, USERS
from fakeslurm.documents.api_changes import V41, V43, V44, V45
from fakeslurm.documents.clusters import CLUSTERS
from fakeslurm.documents.envelope import EMPTY, Document, Listing
from fakeslurm.documents.job_states import JOB_STATES
from fakeslurm.documents.jobs import JOBS
from fakeslurm.documents.nodes import NODES
from fakeslurm.documents.partitions import PARTITIONS
from fakeslurm.documents.pings import DATABASE_PING, PING
from fakeslurm.documents.qos import QOS
from fakeslurm.documents.reservations import LICENSES, RESERVATIONS
from fakeslurm.documents.statistics import DIAG
from fakeslurm.documents.tres import TRES
from fakeslurm.documents.versions import Api, ApiChange, apis_of
from fakeslurm.releases import Release, changes
from fakeslurm.releases.dating import Change
from fakeslurm.rest import replies
from fakeslurm.rest.call import RestCall
from fakeslurm.rest.handlers import (
    accounted_jobs,
    accounts,
    cluster,
    database,
    job_orders,
    jobs,
    nodes,
    signals,
)
from fakeslurm.rest.job_form import JOB, SUBMISSION
from fakeslurm.rest.reading import Form
from fakeslurm.rpc.waiting import Run


@dataclass(frozen=True)
class Endpoint:
    method: str
    path: str  # without the version, which follows the first segment
    operation: str = ""  # Slurm's name, after the method; generated clients name their functions by it
    handler: Callable[[RestCall], Run[object]] | None = None
    document: Document[Any] = EMPTY
    command: str = "scontrol"  # the one that does the same, which is what a fault's `commands` names
    _: KW_ONLY
    query: Form | None = None
    body: Form | None = None
    failed: object = None  # the document's body after a failure; with None, it has none of its own fields
    since: ApiChange | Change | None = None

    @property
    def name(self) -> str:
        return f"{self.method} /{self.path.rstrip('/')}"

    @property
    def needs_database(self) -> bool:
        return self.path.startswith("slurmdb/")

    def path_in(self, api: Api) -> str:
        return "/" + self.path.replace("/", f"/{api.name}/", 1)


def _get(path: str, *fields: Any, **keywords: Any) -> Endpoint:
    return Endpoint("GET", path, *fields, **keywords)


def _lacking(methods: str, *paths: str, since: ApiChange | Change | None = None) -> Iterator[Endpoint]:
    return (Endpoint(method, path, since=since) for method in methods.split() for path in paths)


_JOB, _NODE = "slurm/job/{job_id}", "slurm/node/{node_name}"
_PARTITION, _RESERVATION = "slurm/partition/{partition_name}", "slurm/reservation/{reservation_name}"
_ACCOUNT, _USER, _QOS = "slurmdb/account/{account_name}", "slurmdb/user/{name}", "slurmdb/qos/{qos}"
_CLUSTER = "slurmdb/cluster/{cluster_name}"
_NONE = Listing[Any]()

SUBMIT = Endpoint(
    "POST",
    "slurm/job/submit",
    "job_submit",
    job_orders.submit_job,
    replies.SUBMITTED,
    "sbatch",
    body=SUBMISSION,
)
# The first that fits a request is the one.
ENDPOINTS = (
    SUBMIT,
    *_lacking("POST", "slurm/job/allocate", since=V41),
    _get(_JOB, "job", jobs.get_job, JOBS, "squeue", query=jobs.JOBS_QUERY, failed=_NONE),
    Endpoint("POST", _JOB, "job", job_orders.update_job, replies.UPDATED, body=JOB, failed=()),
    Endpoint(
        "DELETE",
        _JOB,
        "job",
        signals.signal_job,
        replies.JOB_SIGNALLED,
        "scancel",
        query=signals.SIGNAL_QUERY,
        failed=[],
    ),
    _get("slurm/jobs/", "jobs", jobs.list_jobs, JOBS, "squeue", query=jobs.JOBS_QUERY, failed=_NONE),
    Endpoint(
        "DELETE",
        "slurm/jobs/",
        "jobs",
        signals.signal_jobs,
        replies.JOBS_SIGNALLED,
        "scancel",
        body=signals.SIGNAL_ORDER,
        failed=[],
    ),
    _get(
        "slurm/jobs/state/", "jobs_state", jobs.list_job_states, JOB_STATES, "squeue", query=jobs.STATES_QUERY
    ),
    _get("slurm/nodes/", "nodes", nodes.list_nodes, NODES, "sinfo", query=nodes.NODES_QUERY),
    Endpoint("POST", "slurm/nodes/", "nodes", nodes.update_nodes, body=nodes.NODE_UPDATE),
    _get(_NODE, "node", nodes.get_node, NODES, "sinfo", query=nodes.NODES_QUERY),
    Endpoint("POST", _NODE, "node", nodes.update_nodes, body=nodes.NODE_UPDATE),
    Endpoint("DELETE", _NODE, "node", nodes.delete_node),
    _get(
        "slurm/partitions/",
        "partitions",
        cluster.list_partitions,
        PARTITIONS,
        "sinfo",
        query=cluster.PARTITIONS_QUERY,
    ),
    _get(_PARTITION, "partition", cluster.get_partition, PARTITIONS, "sinfo", query=cluster.PARTITIONS_QUERY),
    _get(
        "slurm/reservations/",
        "reservations",
        cluster.list_reservations,
        RESERVATIONS,
        query=cluster.RESERVATIONS_QUERY,
    ),
    _get(
        _RESERVATION, "reservation", cluster.list_reservations, RESERVATIONS, query=cluster.RESERVATIONS_QUERY
    ),
    _get("slurm/licenses/", "licenses", cluster.list_licenses, LICENSES, failed=_NONE),
    _get("slurm/ping/", "ping", cluster.ping, PING),
    _get("slurm/diag/", "diag", cluster.diagnose, DIAG, "sdiag"),
    _get("slurm/reconfigure/", "reconfigure", cluster.reconfigure),
    _get("slurmdb/job/{job_id}", "job", accounted_jobs.get_accounted_job, ACCOUNTED_JOBS, "sacct"),
    _get(
        "slurmdb/jobs/",
        "jobs",
        accounted_jobs.list_accounted_jobs,
        ACCOUNTED_JOBS,
        "sacct",
        query=accounted_jobs.JOBS_CONDITION,
    ),
    _get(
        "slurmdb/accounts/",
        "accounts",
        accounts.list_accounts,
        ACCOUNTS,
        "sacctmgr",
        query=accounts.ACCOUNTS_CONDITION,
    ),
    _get(_ACCOUNT, "account", accounts.list_accounts, ACCOUNTS, "sacctmgr", query=accounts.ACCOUNT_QUERY),
    _get(
        "slurmdb/associations/",
        "associations",
        accounts.list_associations,
        ASSOCIATIONS,
        "sacctmgr",
        query=accounts.ASSOCIATIONS_CONDITION,
    ),
    _get(
        "slurmdb/association/",
        "association",
        accounts.get_association,
        ASSOCIATIONS,
        "sacctmgr",
        query=accounts.ASSOCIATIONS_CONDITION,
    ),
    _get("slurmdb/qos/", "qos", accounts.list_qos, QOS, "sacctmgr"),
    _get(_QOS, "single_qos", accounts.list_qos, QOS, "sacctmgr", query=accounts.QOS_QUERY),
    _get("slurmdb/users/", "users", accounts.list_users, USERS, "sacctmgr", query=accounts.USERS_CONDITION),
    _get(_USER, "user", accounts.list_users, USERS, "sacctmgr", query=accounts.USER_QUERY),
    _get("slurmdb/clusters/", "clusters", accounts.list_clusters, CLUSTERS, "sacctmgr"),
    _get(_CLUSTER, "cluster", accounts.list_clusters, CLUSTERS, "sacctmgr"),
    _get("slurmdb/tres/", "tres", accounts.list_tres, TRES, "sacctmgr"),
    _get(
        "slurmdb/ping/",
        "ping",
        database.ping_database,
        DATABASE_PING,
        "sacctmgr",
        since=api_changes.DATABASE_PING,
    ),
    *_lacking(
        "GET", "slurm/shares", "slurmdb/config", "slurmdb/diag/", "slurmdb/instance/", "slurmdb/instances/"
    ),
    *_lacking("GET POST", "slurmdb/wckeys/"),
    *_lacking("GET DELETE", "slurmdb/wckey/{id}"),
    *_lacking(
        "POST",
        *(f"slurmdb/{name}/" for name in ("accounts", "associations", "clusters", "qos", "tres", "users")),
    ),
    *_lacking("POST", "slurmdb/accounts_association/", "slurmdb/users_association/", "slurmdb/config"),
    *_lacking("DELETE", _ACCOUNT, _CLUSTER, _QOS, _USER, "slurmdb/association/", "slurmdb/associations/"),
    *_lacking("DELETE", _RESERVATION, since=changes.REST_DELETES_RESERVATIONS),
    *_lacking("POST", "slurm/reservation", "slurm/reservations/", since=V43),
    *_lacking("GET", "slurm/resources/{job_id}", since=V44),
    *_lacking("POST", "slurm/new/node/", "slurmdb/job/{job_id}", "slurmdb/jobs/", since=V44),
    *_lacking("POST", "util/hostlist", "util/hostnames", since=V44),
    *_lacking("GET", "slurm/conf", "slurmdb/conf", "slurm/job/{job_id}/requeue", since=V45),
    *_lacking("POST", "slurm/jobs/requeue", "slurm/partitions/", since=V45),
    *_lacking("DELETE", _PARTITION, since=V45),
)


class Route(NamedTuple):
    api: Api
    endpoint: Endpoint
    subject: str  # what stands for the path's parameter, if it has one


@cache
def endpoints_of(api: Api, *, accounting: bool) -> list[Endpoint]:
    return [
        each for each in ENDPOINTS if api.is_within(each.since) and (accounting or not each.needs_database)
    ]


def find_route(method: str, path: list[str], release: Release) -> Route | None:
    if len(path) < 3 or not (api := apis_of(release).get(path[1])):
        return None
    given = [path[0], *path[2:]]
    for endpoint in endpoints_of(api, accounting=True):
        segments = endpoint.path.rstrip("/").split("/")
        if endpoint.method == method and len(segments) == len(given):
            pairs = [*zip(segments, given, strict=True)]
            if all(segment == word or segment.startswith("{") for segment, word in pairs):
                return Route(api, endpoint, next((word for segment, word in pairs if "{" in segment), ""))
    return None
