"""NodeName, NodeSet and DownNodes."""

from collections.abc import Iterable

from fakeslurm.scenario.errors import shown, unknown
from fakeslurm.scenario.node_lists import MAX_NODES
from fakeslurm.scenario.slurm_conf import values
from fakeslurm.scenario.slurm_conf.gres import GresConf, gres_text
from fakeslurm.scenario.slurm_conf.lines import Line, Setting
from fakeslurm.scenario.slurm_conf.unmodelled import OF_A_NODE, Unmodelled
from fakeslurm.scenario.slurm_conf.values import Keys, Table, Vocabulary, value_of
from fakeslurm.syntax import hostlist

MAX_NAMES = 1_000_000  # in all the lists of nodes together

_OUT_OF_SERVICE = {state: state for state in ("down", "drain", "fail", "future")}
_OUT_OF_SERVICE |= {"drained": "drain", "failing": "fail"}
_read_state = values.one_of(("unknown", "idle", "up", "cloud", "alloc", "mixed", *_OUT_OF_SERVICE))
_SYNONYMS = {"procs": "cpus", "feature": "features"}
_KEYS: Keys = {
    "Boards": ("boards", lambda text: values.number(text) or 1),
    "CoresPerSocket": ("cores_per_socket", lambda text: values.number(text) or 1),
    "CPUs": ("cpus", values.number),
    "Features": ("features", values.words),
    "MemSpecLimit": ("system_memory", values.megabytes),
    "RealMemory": ("memory", values.megabytes),
    "Sockets": ("sockets", values.number),
    "ThreadsPerCore": ("threads_per_core", lambda text: values.number(text) or 1),
    "TmpDisk": ("tmp_disk", values.megabytes),
    "Weight": ("weight", values.number),
}
_MAKE = (*map(str.lower, _KEYS), "socketsperboard", "gres")
_VOCABULARY = Vocabulary(
    "key of a node",
    *(_KEYS, OF_A_NODE, ("NodeName", "Feature", "Gres", "Procs", "Reason", "SocketsPerBoard")),
    ("BcastAddr", "CpuBind", "NodeAddr", "NodeHostname", "Parameters", "Port", "SuspendTime", "Topology"),
)
_SET_VOCABULARY = Vocabulary("key of a node set", ("NodeSet", "Nodes", "Feature"))
_DOWN_VOCABULARY = Vocabulary("key of DownNodes", ("DownNodes", "State", "Reason"))


class Nodes:
    """Gathers the nodes that are alike into one table, however many lines they were written on."""

    def __init__(self, gres_conf: GresConf, unmodelled: Unmodelled) -> None:
        self._gres_conf, self._unmodelled = gres_conf, unmodelled
        self._defaults: Line = {}
        self._tables: dict[object, Table] = {}  # by what the nodes are made of
        self._table_of: dict[str, Table] = {}
        self._down: dict[str, tuple[str, str]] = {}
        self._names_left = MAX_NAMES
        self.sets: dict[str, list[str]] = {}

    def add(self, written: Line) -> None:
        _VOCABULARY.check(written)
        self._unmodelled.look_at(written, OF_A_NODE)
        line = self._defaults | {_SYNONYMS.get(key, key): setting for key, setting in written.items()}
        names = line["nodename"]
        if names.value.upper() == "DEFAULT":
            self._defaults = line
            return
        make = tuple(line[key].value if key in line else "" for key in _MAKE)
        listed = self._expand(names)
        if len(self._table_of) + len(listed) > MAX_NODES:
            raise names.mistake(f"a cluster can have at most {MAX_NODES} nodes")
        if not listed:
            raise names.mistake("names no node")
        for name in listed:
            if name in self._table_of:
                raise names.mistake(f"the node {shown(name)} is named twice")
            kind = make, self._gres_conf.of(name)
            if kind not in self._tables:
                self._tables[kind] = self._table(line, name)
            self._table_of[name] = self._tables[kind]
        self._note_state(line, listed, "unknown")

    def _table(self, line: Line, name: str) -> Table:
        table = Table(line["nodename"], names="", memory=1, boards=1, cores_per_socket=1, threads_per_core=1)
        table.fill(line, _KEYS)
        if per_board := line.get("socketsperboard"):
            table.put("sockets", per_board, lambda text: values.number(text) * table["boards"])
        _complete_layout(table)
        if gres := line.get("gres"):
            found, layout = self._gres_conf.of(name), (table["sockets"], table["cores_per_socket"])
            table.put("gres", gres, lambda text: gres_text(text, found, *layout, self._unmodelled))
        return table

    def add_set(self, line: Line) -> None:
        _SET_VOCABULARY.check(line)
        members = self.named(line["nodes"]) if "nodes" in line else []
        if feature := value_of(line, "Feature"):
            members += (
                name for name, table in self._table_of.items() if feature in table.get("features", ())
            )
            self._spend(line["feature"], len(self._table_of) // 10)
        self.sets[line["nodeset"].value] = members

    def add_down(self, line: Line) -> None:
        _DOWN_VOCABULARY.check(line)
        self._note_state(line, self.named(line["downnodes"]), "down")

    def _note_state(self, line: Line, names: Iterable[str], unsaid: str) -> None:
        state = values.read(line["state"], _read_state) if value_of(line, "State") else unsaid
        if state in _OUT_OF_SERVICE:
            reason = value_of(line, "Reason") or ("Set in slurm.conf" if "downnodes" in line else "")
            self._down |= dict.fromkeys(names, (_OUT_OF_SERVICE[state], reason))

    def named(self, setting: Setting) -> list[str]:
        """The nodes of a list that may also name node sets, or say ALL."""
        names: list[str] = []
        for name in self._expand(setting):
            if name in self._table_of:
                names.append(name)
            elif name in self.sets or name.upper() == "ALL":
                members = self.sets.get(name, self._table_of)
                self._spend(setting, len(members))
                names += members
            else:
                raise setting.mistake(unknown("node", name, self._table_of, lists_choices=False))
        return names

    def _expand(self, setting: Setting) -> list[str]:
        is_one = setting.value.isalnum()  # a large site may have a line for each node
        names: list[str] = [setting.value] if is_one else values.read(setting, hostlist.expand)
        self._spend(setting, len(names))
        return names

    def _spend(self, setting: Setting, names: int) -> None:
        self._names_left -= names
        if self._names_left < 0:
            raise setting.mistake(f"the lists of nodes come to more than {MAX_NAMES} names")

    def tables(self) -> list[Table]:
        members: dict[int, list[str]] = {}
        for name, table in self._table_of.items():
            members.setdefault(id(table), []).append(name)
        for table in self._tables.values():
            table["names"] = hostlist.fold(members[id(table)])
        return list(self._tables.values())

    def down_tables(self) -> list[Table]:
        groups: dict[tuple[str, str], list[str]] = {}
        for name, cause in self._down.items():
            groups.setdefault(cause, []).append(name)
        return [
            Table(names=hostlist.fold(names), state=state, reason=reason)
            for (state, reason), names in groups.items()
        ]


def _complete_layout(table: Table) -> None:
    """Slurm works out what is missing, and overrules a count of CPUs that the other numbers do not give."""
    cores, threads = table["cores_per_socket"], table["threads_per_core"]
    whole, rest = divmod(table.get("cpus", 0), cores * threads)
    sockets = table.get("sockets") or (0 if rest else whole) or table["boards"]
    table["sockets"] = sockets
    if sockets % table["boards"]:
        table["boards"] = 1
    if table.get("cpus") not in (sockets, sockets * cores, sockets * cores * threads):
        table["cpus"] = sockets * cores * threads
