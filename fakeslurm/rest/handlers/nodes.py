"""Reading and changing nodes."""

import math
from typing import Any, cast

from fakeslurm.documents.api_changes import V43
from fakeslurm.documents.envelope import Listing
from fakeslurm.releases import changes
from fakeslurm.rest.call import Abandoned, RestCall
from fakeslurm.rest.handlers.common import listing_query, read, require_news
from fakeslurm.rest.problems import Problem
from fakeslurm.rest.reading import COUNT32, JOINED, NUMBER32, TEXT, Form, Key, Unreadable, flags
from fakeslurm.rest.slurm_values import USER
from fakeslurm.rpc.administration import UpdateNodes
from fakeslurm.rpc.load_nodes import LoadNodes
from fakeslurm.rpc.node_info import NodeInfo
from fakeslurm.rpc.waiting import Run
from fakeslurm.vocabulary.errors import NotModelled
from fakeslurm.vocabulary.refusals import Refusal
from fakeslurm.vocabulary.updates import NodeChanges

_STATES = flags(
    "INVALID UNKNOWN DOWN IDLE ALLOCATED ERROR MIXED FUTURE RESERVED UNDRAIN CLOUD RESUME DRAIN COMPLETING "
    "NOT_RESPONDING POWERED_DOWN FAIL POWERING_UP MAINTENANCE REBOOT_REQUESTED REBOOT_CANCELED POWERING_DOWN "
    "DYNAMIC_FUTURE REBOOT_ISSUED PLANNED INVALID_REG POWER_DOWN POWER_UP POWER_DRAIN DYNAMIC_NORM"
)
NODES_QUERY = listing_query("OPENAPI_NODES_QUERY")
NODE_UPDATE = Form(
    "UPDATE_NODE_MSG",
    {
        "comment": TEXT,
        "cpu_bind": COUNT32,
        "extra": TEXT,
        "features": JOINED,
        "features_act": JOINED,
        "gres": TEXT,
        "address": JOINED,
        "hostname": JOINED,
        "name": JOINED,
        "state": _STATES,
        "reason": TEXT,
        "reason_uid": USER,
        "resume_after": NUMBER32,
        "topology_str": Key(TEXT, since=V43),
        "weight": NUMBER32,
    },
)
_AS_GIVEN = {
    **{key: key for key in ("comment", "extra", "gres", "address", "reason")},
    "hostname": "host_name",
    "topology_str": "topology",
}


def list_nodes(call: RestCall) -> Run[Listing[NodeInfo]]:
    query = read(call, NODES_QUERY, "_dump_nodes")
    nodes = yield from call.ask(LoadNodes(), "Failure to query nodes", "_dump_nodes")
    require_news(call, query)
    return Listing([*nodes.values()], call.now)


def get_node(call: RestCall) -> Run[Listing[NodeInfo]]:
    read(call, NODES_QUERY, "_dump_nodes")
    failure = f"Failure to query node {call.subject}"
    if not (nodes := (yield from call.ask(LoadNodes((call.subject,)), failure, "_dump_nodes"))):
        call.fail(Problem.NONE, failure, "_dump_nodes")
    return Listing([*nodes.values()], call.now)


def update_nodes(call: RestCall) -> Run[tuple[()]]:
    """Those in the path, or else those in the body."""
    try:
        given = NODE_UPDATE.read(call, call.values)
    except Unreadable:
        raise Abandoned from None
    names = call.subject or given.get("name", "")
    source = "_update_node" if call.subject else "_update_nodes"
    yield from call.ask(
        UpdateNodes(names, _changes(given)), f"Failure to update node {names or '(null)'}", source
    )
    return ()


def _changes(given: dict[str, Any]) -> NodeChanges:
    fields = {field: given[key] for key, field in _AS_GIVEN.items() if key in given}
    for key, field in ("features", "available"), ("features_act", "active"):
        if key in given:
            fields[field] = tuple(filter(None, given[key].split(",")))
    if "weight" in given:
        fields["weight"] = min(given["weight"], 2**32 - 1)
    if "resume_after" in given:
        fields["resume_after"] = -1 if given["resume_after"] == math.inf else given["resume_after"]
    if "state" in given:
        if "FUTURE" in given["state"]:
            raise NotModelled("nodes in the state FUTURE")
        fields["state"] = "+".join(given["state"]).replace("NOT_RESPONDING", "NORESP")  # two are no state
    return cast(NodeChanges, fields)


def delete_node(call: RestCall) -> Run[tuple[()]]:
    """Only a node that was added while the cluster ran can go, and none is."""
    verb = "delete" if call.release.has(changes.REST_MESSAGES_REWORDED) else "update"
    failure, source = f"Failure to {verb} node {call.subject}", "op_handler_node"
    nodes = yield from call.ask(LoadNodes((call.subject,)), failure, source)
    call.fail(Refusal.NODE_STATE if nodes else Refusal.NODE_NAME, failure, source)
