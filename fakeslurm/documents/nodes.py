"""The controller's nodes."""

from math import inf

from fakeslurm.documents import api_changes as changes
from fakeslurm.documents.envelope import LAST_UPDATE, Document, Listing, if_empty
from fakeslurm.documents.shapes import FLOAT, INT32, INT64, TEXT, TEXTS, Field, Flags, ListOf, Object, View
from fakeslurm.documents.values import COUNT32, MOMENT, NOTHING, NUMBER32, NUMBER64, TRES_TEXT, USER
from fakeslurm.releases.changes import NODES_WEIGHTED_TRES_IS_ZERO
from fakeslurm.rpc.node_info import NodeInfo
from fakeslurm.rpc.resource_text import NULL, format_gres, format_gres_used

F = Field[NodeInfo]

NODE_STATE = Flags(
    "INVALID UNKNOWN DOWN IDLE ALLOCATED MIXED RESERVED DRAIN COMPLETING NOT_RESPONDING FAIL "
    "MAINTENANCE PLANNED"
)
# The bit that stands for each, and its name.
CPU_BINDINGS = {
    "thread": (2, "CPU_BIND_TO_THREADS"),
    "core": (4, "CPU_BIND_TO_CORES"),
    "socket": (8, "CPU_BIND_TO_SOCKETS"),
    "ldom": (16, "CPU_BIND_TO_LDOMS"),
    "none": (32, "CPU_BIND_NONE"),
    "off": (0x20000, "CPU_BIND_OFF"),
    "verbose": (1, "VERBOSE"),
}


def cpu_bindings(text: str | None) -> list[tuple[int, str]]:
    return [binding for word, binding in CPU_BINDINGS.items() if word in (text or "")]


def cpu_binding_bits(text: str | None) -> int:
    return sum(bit for bit, _ in cpu_bindings(text))


def gres(node: NodeInfo) -> str:
    return format_gres(node.gres) if node.gres else ""


def gres_used(node: NodeInfo, view: View) -> str:
    text = format_gres_used(node.gres_used, view.site.gres_names, view.api.release)
    return "" if text == NULL else text


def hundredfold_load(node: NodeInfo) -> int:
    return round(node.load * 100)


def _weighted_tres(node: NodeInfo, view: View) -> int:
    return 0 if view.api.has(NODES_WEIGHTED_TRES_IS_ZERO) else node.status.cpus


_ENERGY = Object[tuple[()]](
    "acct_gather_energy",
    [
        Field("average_watts", INT32),
        Field("base_consumed_energy", INT64),
        Field("consumed_energy", INT64),
        Field("current_watts", COUNT32),
        Field("previous_consumed_energy", INT64),
        Field("last_collected", INT64),
    ],
)
_NODE = Object[NodeInfo](
    "node",
    [
        F("architecture", TEXT, value="x86_64"),
        F("burstbuffer_network_address", TEXT),
        F("boards", INT32, "boards"),
        F("boot_time", MOMENT, "boot_time"),
        F("tls_cert_last_renewal", MOMENT, since=changes.TOPOLOGY_AND_CERTIFICATES),
        F("cert_flags", TEXTS, since=changes.TOPOLOGY_AND_CERTIFICATES),
        F("cluster_name", TEXT),
        F("cores", INT32, "cores_per_socket"),
        F("specialized_cores", INT32),
        F("cpu_binding", INT32, lambda node: cpu_binding_bits(node.cpu_bind)),
        F("cpu_load", INT32, hundredfold_load),
        F("free_mem", NUMBER64, "free_memory"),
        F("cpus", INT32, "cpus"),
        F("effective_cpus", INT32, "cpus"),
        F("specialized_cpus", TEXT),
        F("energy", _ENERGY, value=()),
        F("external_sensors", NOTHING, until=changes.DEAD_FIELDS_DROPPED),
        F("extra", TEXT, "extra"),
        F("power", NOTHING, until=changes.DEAD_FIELDS_DROPPED),
        F("features", TEXTS, "available_features"),
        F("active_features", TEXTS, "active_features"),
        F("gpu_spec", TEXT, since=changes.NODES_TELL_OF_GPU_CORES),
        F("gres", TEXT, gres),
        F("gres_drained", TEXT, value="N/A"),
        F("gres_used", TEXT, read_with=gres_used),
        F("instance_id", TEXT, "instance_id"),
        F("instance_type", TEXT, "instance_type"),
        F("last_busy", MOMENT, "last_busy_time"),
        F("mcs_label", TEXT),
        F("specialized_memory", INT64, "system_memory"),
        F("name", TEXT, "name"),
        F("next_state_after_reboot", NODE_STATE, value=["INVALID"]),
        F("address", TEXT, "address"),
        F("hostname", TEXT, "host_name"),
        F("state", NODE_STATE, "status.words"),
        F("operating_system", TEXT, value="Linux"),
        F("owner", TEXT),
        F("partitions", TEXTS, "partitions"),
        F("port", INT32, "port"),
        F("real_memory", INT64, "memory"),
        F("res_cores_per_gpu", INT32, since=changes.NODES_TELL_OF_GPU_CORES),
        F("comment", TEXT, "comment"),
        F("reason", TEXT, "reason"),
        F("reason_changed_at", MOMENT, "reason_time"),
        F("reason_set_by_user", USER, "reason_uid"),
        F("resume_after", MOMENT, "resume_time"),
        F("reservation", TEXT, "reservation"),
        F("suspend_time", NUMBER32, value=inf, since=changes.NODE_SUSPEND_TIME),
        F("alloc_memory", INT64, "status.memory"),
        F("alloc_cpus", INT32, "status.cpus"),
        F("alloc_idle_cpus", INT32, lambda node: node.cpus - node.status.cpus),
        F("tres_used", TRES_TEXT, "allocated_tres"),
        F("tres_weighted", FLOAT, read_with=_weighted_tres, until=changes.DEAD_FIELDS_DROPPED),
        F("slurmd_start_time", MOMENT, "boot_time"),
        F("sockets", INT32, "sockets"),
        F("threads", INT32, "threads_per_core"),
        F("temporary_disk", INT32, "tmp_disk"),
        F("weight", INT32, "weight"),
        F("topology", TEXT, since=changes.TOPOLOGY_AND_CERTIFICATES),
        F("tres", TRES_TEXT, "configured_tres"),
        F("version", TEXT, "version"),
    ],
)

NODES = Document[Listing[NodeInfo]](
    "openapi_nodes_resp", [Field("nodes", ListOf(_NODE), "items"), LAST_UPDATE], if_empty("No nodes to dump")
)
