"""`sacctmgr load FILE`: add what a file of `dump` has, and change what differs from it."""

import re
from collections.abc import Iterable, Iterator
from typing import Any, NoReturn

from fakeslurm.commands.console import abbreviates
from fakeslurm.commands.invocation import read_whole
from fakeslurm.commands.sacctmgr import entities, listing
from fakeslurm.commands.sacctmgr.dumping import ASSOCIATION_LIMITS
from fakeslurm.commands.sacctmgr.manager import Manager
from fakeslurm.commands.sacctmgr.modifying import refuse_access
from fakeslurm.commands.sacctmgr.records import Record, association_cells, qos_cells
from fakeslurm.commands.sacctmgr.settings import OF_ACCOUNTS, OF_QOS, OF_USERS, Setting, Word, unread
from fakeslurm.commands.table import Style
from fakeslurm.releases import changes
from fakeslurm.rpc.waiting import Run
from fakeslurm.site.accounts import ROOT_ACCOUNT, Association
from fakeslurm.site.editing.additions import AddAccounts, AddCoordinators, AddQos, AddUsers
from fakeslurm.site.editing.edit import CLEARED, Edit, Outcome, Refused
from fakeslurm.site.editing.modifications import ModifyAccounts, ModifyAssociations, ModifyQos, ModifyUsers
from fakeslurm.vocabulary.errors import NotModelled

_ENTRY = re.compile(r"\s*([^-]*?)\s*-\s*(.*?)\s*")
_PIECE = re.compile(r"""(?:'[^']*'|"[^"]*"|[^:])+""")
_LIMITS = (
    "Share,GrpTRESMins,GrpTRESRunMins,GrpTRES,GrpJobs,GrpJobsAccrue,GrpMem,GrpNodes,GrpSubmit,GrpWall,"
    "MaxTRESMins,MaxTRES,MaxTRESPerNode,MaxJobs,MaxSubmit,MaxNodes,MaxWall,QOS,DefaultQOS"
)
_TABLES = {  # the columns, and the length of the rule below
    "Accounts": ("Name,Descr,Org,QOS", 51),
    "Account Associations": (f"Account,ParentName,{_LIMITS}", 62),
    "Users": ("Name,DefaultAccount,DefaultWCKey,QOS,Admin,Coord", 51),
    "User Associations": (f"User,Account,{_LIMITS}", 62),
}
_LABELS = {
    "description": "description",
    "organization": "organization",
    "default_account": "Default Account",
    "admin_level": "Admin Level",
    "shares": "fairshare",
    **{key: name for name, key in ASSOCIATION_LIMITS.items()},
    "priority": "Priority",
}


def load(manager: Manager, words: list[str]) -> Run[None]:
    path = ""
    for word in map(Word.of, words):
        if word.value is None and abbreviates(word.whole, "clean", 3):
            raise NotModelled("load clean")
        if word.value is None or abbreviates(word.key, "File", 1):
            path = word.whole if word.value is None else word.value
        elif not abbreviates(word.key, "Cluster", 3):
            manager.complain(f" Unknown option: {word.whole}")
    if not path:
        manager.abort(" No filename given, specify one with file=''")
    try:
        text = yield from read_whole(path)
    except OSError as error:
        manager.abort(f' Unable to read "{path}": {error.strerror}')
    if not manager.contents.is_operator:
        manager.abort(" Your user does not have sufficient privileges to load files.")
    yield from _Loader(manager).load(text.removeprefix("\ufeff").splitlines())


class _Loader:
    """It tries each line on a database of its own, and at the end sends the edits that they made."""

    def __init__(self, manager: Manager) -> None:
        self._manager = manager
        self._database = manager.contents.records.copy()
        self._edits: list[Edit] = []
        self._new: dict[str, list[Record]] = {title: [] for title in ("QOS", *_TABLES)}
        self._has_cluster = False
        self._parent = ""
        self._number = 0  # of the line

    def load(self, lines: Iterable[str]) -> Run[None]:
        manager = self._manager
        for self._number, line in enumerate(lines, 1):
            if not (text := line.partition("#")[0].strip()):
                continue
            if not (entry := _ENTRY.fullmatch(text)):
                break
            first, *words = _PIECE.findall(entry[2]) or [""]
            kind, name = entry[1].lower(), Word("", "", "", first).text
            if kind != "qos":
                yield from self._commit_qos()
            if not entry[2]:
                manager.abort(f" Nothing after object name '{entry[1]}'. line({self._number})", _UNSPECIFIED)
            if entry[2].startswith(":") or not (name or kind == "parent"):
                self._refuse_line(" No name given")
            if not self._read(kind, name, [*map(Word.of, words)]):
                manager.abort(f" Misformatted line({self._number}): {line}", "", _UNSPECIFIED)
        yield from self._commit_qos()
        if not self._edits:
            manager.out(" Nothing new added.")
            return
        for title, (columns, rule) in _TABLES.items():
            self._print_new(title, columns, rule)
        manager.call.info("Done adding cluster in usec=1000")
        yield from self._commit()

    def _commit_qos(self) -> Run[None]:
        """The QOS come first, and stay even if a later line is wrong."""
        if self._edits and not self._has_cluster:
            self._print_new("QOS", entities.ENTITIES["qos"].columns.replace("Name", "Name%20", 1), 62)
            known = self._manager.database
            yield from self._commit()
            self._manager.database = known  # Slurm goes on with the names that it knew before

    def _commit(self) -> Run[None]:
        try:
            yield from self._manager.commit(*self._edits)
        except Refused:
            refuse_access(self._manager)
        self._edits = []

    def _print_new(self, title: str, columns: str, rule: int) -> None:
        if records := self._new[title]:
            manager, wanted = (
                self._manager,
                listing.Listing(entities.ENTITIES["qos"], set(), columns.split(",")),
            )
            manager.out(title)
            chosen = listing.choose_columns(manager, wanted)
            rows = [{field.heading: "" for field, _ in chosen} | record for record in records]
            listing.print_records(manager, Style(), chosen, rows)
            manager.out("-" * rule, "")

    def _read(self, kind: str, name: str, words: list[Word]) -> bool:
        manager = self._manager
        if kind == "qos" and manager.has(changes.DUMP_HAS_QOS):
            self._read_qos(name, self._settings(words, OF_QOS))
        elif kind in ("cluster", "machine"):
            self._read_cluster(name, words)
        elif not self._has_cluster:
            self._stop(" You need to specify a cluster name first with 'Cluster - $NAME' in your file")
        elif kind == "parent":
            if not self._database.find(name):
                self._stop(
                    f" line({self._number}) You need to add this parent ({name}) as a child before you can "
                    "add children to it."
                )
            self._parent = name
        else:
            if not self._parent:
                self._parent = ROOT_ACCOUNT
                manager.out(
                    " No parent given creating off root, If incorrect specify 'Parent - name' before any "
                    "children in your file"
                )
            if kind in ("account", "project"):
                self._read_account(name, self._settings(words, OF_ACCOUNTS))
            elif kind == "user":
                self._read_user(name, words)
            return kind in ("account", "project", "user")
        return True

    def _stop(self, complaint: str) -> NoReturn:
        self._manager.out(" Nothing new added.")
        self._manager.abort(complaint)

    def _refuse_line(self, *complaints: str) -> NoReturn:
        self._manager.abort(*complaints, f" Problem with line({self._number})", _UNSPECIFIED)

    def _settings(self, words: list[Word], table: tuple[Setting, ...]) -> dict[str, Any]:
        settings: dict[str, Any] = {}
        words = [word._replace(value=word.value and word.text) for word in words]
        for word in unread(self._manager, words, table, settings):
            self._refuse_line(f" Unknown option: {word.whole}")
        return settings

    def _apply(self, edit: Edit) -> Outcome:
        try:
            outcome = edit.apply(self._database, self._manager.call.release)
        except Refused:
            self._refuse_line()
        self._edits.append(edit)
        return outcome

    def _read_qos(self, name: str, settings: dict[str, Any]) -> None:
        if before := self._database.qos.get(name):
            self._apply(ModifyQos((name,), settings))
            if self._database.qos[name] in (before, before._replace(description=before.description.lower())):
                self._database.qos[name] = before
                self._edits.pop()
            return
        self._apply(AddQos((name,), settings))
        cells = qos_cells(self._database.qos[name], self._manager.call.release)
        unset = {"Priority": "priority", "GraceTime": "grace_time", "UsageFactor": "usage_factor"}
        self._new["QOS"].append(
            cells | {heading: "" for heading, key in unset.items() if key not in settings}
        )

    def _read_cluster(self, name: str, words: list[Word]) -> None:
        if name != self._manager.call.site.name.lower():
            raise NotModelled("load for another cluster")
        self._has_cluster = True
        self._manager.out(f"For cluster {name}")
        self._update(self._database.root, self._settings(words, OF_ACCOUNTS), "Cluster", name)

    def _read_account(self, name: str, settings: dict[str, Any]) -> None:
        database = self._database
        account = database.accounts.get(name)
        if account and (own := self._differences("Account", name, account._asdict(), settings)):
            self._apply(ModifyAccounts((name,), own))
        if association := database.find(name):
            self._update(association, settings, "Account", name)
            if association.parent_id and database.lineage(association)[1].account != self._parent:
                self._apply(ModifyAssociations((association.id,), {"parent": self._parent}))
            return
        outcome = self._apply(AddAccounts((name,), settings | {"parent": self._parent}))
        if outcome.names:
            _, description, organization = database.accounts[name]
            self._new["Accounts"].append({"Name": name, "Descr": description, "Org": organization})
        self._note("Account Associations", outcome, settings)

    def _read_user(self, name: str, words: list[Word]) -> None:
        lists: dict[str, tuple[str, ...]] = {"Partition": (), "Coordinator": ()}
        for key in lists:
            lists[key] = tuple(n for word in words if abbreviates(word.key, key, 3) for n in word.names)
            words = [word for word in words if not abbreviates(word.key, key, 3)]
        settings, database = self._settings(words, OF_USERS), self._database
        default, level = settings.get("default_account", ""), settings.get("admin_level") or None
        user = database.users.get(name)
        if not user:
            own: Record = {"Name": name, "Def Acct": default or self._parent, "Admin": level or "Not Set"}
            self._new["Users"].append(own | {"Coord Accounts": ",".join(lists["Coordinator"])})
        elif level and self._differences("User", name, {"admin_level": user.admin_level}, settings):
            self._apply(ModifyUsers((name,), {"admin_level": level}))
        if association := database.find(self._parent, name, "".join(lists["Partition"][:1])):
            if (
                user
                and default == self._parent
                and self._differences("User", name, {"default_account": user.default_account}, settings)
            ):
                self._apply(ModifyUsers((name,), {"default_account": default}))
            self._update(association, settings, "User", name)
        else:
            edit = AddUsers((name,), (self._parent,), settings, lists["Partition"], default, level or "None")
            self._note("User Associations", self._apply(edit), settings)
        if not set(database.users[name].coordinator_of) >= set(lists["Coordinator"]):
            self._apply(AddCoordinators((name,), lists["Coordinator"]))

    def _note(self, title: str, outcome: Outcome, settings: dict[str, Any]) -> None:
        for each in outcome.associations:
            unset: Record = {} if "shares" in settings else {"Share": ""}
            self._new[title].append(association_cells(each) | {"ParentName": self._parent} | unset)

    def _update(self, association: Association, settings: dict[str, Any], kind: str, name: str) -> None:
        current = association._asdict() | {
            key: getattr(association.limits, key) for key in ASSOCIATION_LIMITS.values()
        }
        changed = self._differences(kind, name, current, settings)
        if added := [each for each in settings.get("qos", ()) if each not in association.qos]:
            self._manager.out(f"{' Added QOS':30} for {kind:7.7} {name:10.10} {','.join(added):>8}")
            changed["qos"] = settings["qos"]
        if settings.get("default_qos", association.default_qos) != association.default_qos:
            changed["default_qos"] = settings["default_qos"]
        if changed:
            self._apply(ModifyAssociations((association.id,), changed))

    def _differences(
        self, kind: str, name: str, current: dict[str, Any], settings: dict[str, Any]
    ) -> dict[str, Any]:
        """The settings that differ from the record's. It tells of each."""
        changed = {
            key: settings[key]
            for key in _LABELS
            if key in settings.keys() & current and settings[key] != current[key]
        }
        for key, value in changed.items():
            old, new = self._texts(current[key], value)
            self._manager.out(
                f"{f' Changed {_LABELS[key]}':30.30} for {kind:7.7} {name:10.10} {old:>8} -> {new}"
            )
        return changed

    def _texts(self, *values: Any) -> Iterator[str]:
        ids = self._manager.call.site.tracked_resources
        for value in values:
            if isinstance(value, dict):
                yield ",".join(f"{ids[name]}={value[name]}" for name in ids if name in value) or "(null)"
            else:
                yield str(CLEARED if value is None else value)


_UNSPECIFIED = " Problem with requests: Unspecified error"
