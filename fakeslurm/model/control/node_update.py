"""What an administrator's update does to nodes."""

from msgspec.structs import replace

from fakeslurm.model.cluster import SimulatedCluster
from fakeslurm.model.control import node_control
from fakeslurm.model.records.nodes import Node
from fakeslurm.releases.changes import NODE_STATE_ERRORS_TOLD_APART
from fakeslurm.site.description import Gres
from fakeslurm.syntax import hostlist
from fakeslurm.syntax.gres import parse_gres
from fakeslurm.vocabulary.errors import SlurmError
from fakeslurm.vocabulary.refusals import Refusal
from fakeslurm.vocabulary.states import State
from fakeslurm.vocabulary.updates import NodeChanges

_TEXTS = {"address", "host_name", "cpu_bind", "comment", "extra", "instance_id", "instance_type"}


def update(cluster: SimulatedCluster, names: str, changes: NodeChanges, *, uid: int) -> None:
    """Change every node that can be, and then raise the last refusal."""
    nodes = cluster.inventory.nodes
    try:
        wanted = (
            list(nodes) if names.upper() == "ALL" else hostlist.expand(names, release=cluster.site.release)
        )
    except ValueError:
        wanted = []
    refused = None if wanted else Refusal.NODE_NAME.error()
    for name in wanted:
        try:
            if name not in nodes:
                raise Refusal.NODE_NAME.error()
            _update_one(cluster, nodes[name], changes, uid)
        except SlurmError as error:
            refused = error
    cluster.scheduler.resources_changed()
    if refused:
        raise refused


def _update_one(cluster: SimulatedCluster, node: Node, changes: NodeChanges, uid: int) -> None:
    if changes.get("topology"):
        raise Refusal.TOPOLOGY.error()
    _set_features(node, changes.get("available"), changes.get("active"))
    if "gres" in changes:
        _set_gres(node, changes["gres"])
    node.weight = changes.get("weight", node.weight)
    for key, text in changes.items():
        if key in _TEXTS:
            setattr(node, key, text or None)
    if "state" in changes:
        _set_state(cluster, node, changes["state"], changes.get("reason"), uid)
        _resume_later(cluster, node, changes.get("resume_after"))
    elif changes.get("reason") and (node.down or node.drained):
        node_control.set_reason(cluster, node, changes["reason"], uid=uid)
        node_control.note_change(cluster, node)


def _set_features(node: Node, available: tuple[str, ...] | None, active: tuple[str, ...] | None) -> None:
    """On a node with no active features, the available ones become active."""
    if active is None:
        active = node.features or available or ()
    available = node.available_features if available is None else available
    if not set(active) <= set(available):
        raise Refusal.ACTIVE_FEATURES.error()
    node.available_features, node.features = available, active


def _set_gres(node: Node, text: str) -> None:
    """GPUs are devices, so their number can only be set to zero."""
    try:
        wanted = tuple(Gres(*each) for each in parse_gres(text) if each.amount)
    except ValueError:
        raise Refusal.GRES.error() from None
    if any(each.name == "gpu" and each not in node.config.gres for each in wanted):
        raise Refusal.GRES.error()
    node.config = replace(node.config, gres=wanted)


def _set_state(cluster: SimulatedCluster, node: Node, state: str, reason: str | None, uid: int) -> None:
    busy = any(cluster.controller.jobs[job_id].state is State.RUNNING for job_id in node.job_ids)
    if state == "DOWN":
        node_control.set_down(cluster, node, reason, uid=uid, responding=node.responding)
    elif state in ("DRAIN", "FAIL"):
        node_control.drain(cluster, node, reason, uid=uid, failing=state == "FAIL")
    elif state == "UNDRAIN":
        node_control.undrain(cluster, node)
    elif (state == "RESUME" and (node.down or node.drained)) or (state == "IDLE" and not busy):
        node_control.resume(cluster, node)
    elif state == "NORESP":
        _set_responding(cluster, node, False)
        next_ping = cluster.clock.scaled(cluster.site.slurmd_timeout / 3)
        cluster.clock.after(next_ping, lambda: _set_responding(cluster, node, True))
    elif not (state == "ALLOCATED" and busy):
        refusal = Refusal.POWER_ACTION if state.startswith("POWER") else Refusal.NODE_TRANSITION
        raise (
            refusal if cluster.site.release.has(NODE_STATE_ERRORS_TOLD_APART) else Refusal.NODE_STATE
        ).error()


def _set_responding(cluster: SimulatedCluster, node: Node, responding: bool) -> None:
    node.responding = responding
    node_control.note_change(cluster, node)


def _resume_later(cluster: SimulatedCluster, node: Node, seconds: int | None) -> None:
    """Any change of state calls off an earlier wish."""
    if seconds is None or seconds < 0:
        node.resume_time = None
        return
    due = node.resume_time = cluster.clock.now + seconds

    def resume() -> None:
        if node.resume_time == due:
            node_control.resume(cluster, node)

    cluster.clock.after(seconds, resume)
