"""sacctmgr: one command from the arguments, or else one from each line of stdin."""

import contextlib

from fakeslurm.commands.console import Abandon, Keyword
from fakeslurm.commands.document_options import JSON, SERIALIZERS, YAML, Serialization
from fakeslurm.commands.invocation import Invocation
from fakeslurm.commands.options import ACCEPTED, NOT_MODELLED, VALUE, Flag, OptionTable
from fakeslurm.commands.sacctmgr import adding, deleting, dumping, listing, loading, modifying, settings
from fakeslurm.commands.sacctmgr.configuration import configuration_lines
from fakeslurm.commands.sacctmgr.entities import ENTITIES, Entity
from fakeslurm.commands.sacctmgr.fields import FIELDS
from fakeslurm.commands.sacctmgr.manager import Manager
from fakeslurm.releases import changes
from fakeslurm.rpc.database import OpenDatabase
from fakeslurm.rpc.waiting import Run
from fakeslurm.vocabulary.errors import NotModelled, Unreachable
from fakeslurm.vocabulary.refusals import Refusal

OPTIONS = OptionTable(
    Flag("autocomplete", None, VALUE, NOT_MODELLED, since=changes.AUTOCOMPLETE_OPTION),
    Flag("help", "h"),
    Flag("usage", "h", alias_of="help"),
    Flag("immediate", "i"),
    Flag("noheader", "n"),
    Flag("oneliner", "o", support=ACCEPTED),
    Flag("parsable", "p"),
    Flag("parsable2", "P"),
    Flag("quiet", "Q"),
    Flag("readonly", "r"),
    Flag("associations", "s"),
    Flag("verbose", "v", support=ACCEPTED),
    Flag("version", "V"),
    JSON,
    YAML,
)
COMMANDS = {
    "add": Keyword(3),
    "archive": Keyword(3, NOT_MODELLED),
    "associations": Keyword(3),
    "clear": Keyword(3, NOT_MODELLED),
    "create": Keyword(3),
    "delete": Keyword(3),
    "dump": Keyword(3),
    "exit": Keyword(4),
    "help": Keyword(2),
    "list": Keyword(3),
    "load": Keyword(2),
    "modify": Keyword(1),
    "oneliner": Keyword(1, ACCEPTED),
    "ping": Keyword(4, since=changes.SACCTMGR_PING),
    "quiet": Keyword(4),
    "quit": Keyword(4),
    "readonly": Keyword(4),
    "reconfigure": Keyword(4, ACCEPTED),
    "remove": Keyword(3),
    "rollup": Keyword(2, ACCEPTED),
    "show": Keyword(3),
    "shutdown": Keyword(4, NOT_MODELLED),
    "update": Keyword(1),
    "verbose": Keyword(4, ACCEPTED),
    "version": Keyword(4),
}
TABLES = {
    "Options": OPTIONS,
    "Commands": COMMANDS,
    "sacctmgr show": ENTITIES,
    "sacctmgr add": adding.ENTITIES,
    "sacctmgr modify": modifying.ENTITIES,
    "sacctmgr delete": deleting.ENTITIES,
    "Settings of associations": {row.name: row for row in settings.OF_ASSOCIATIONS},
    "Settings of QOS": {row.name: row for row in settings.OF_QOS},
    "Fields": {field.name: field for field in FIELDS},
}

_CHANGES = ("add", "archive", "create", "delete", "modify", "remove", "update")
_NO_ENTITY = """No valid entity in list command
Input line must include "Account", "Association", "Cluster", "Configuration",
"Event", "Federation", "Problem", "QOS", "Resource", "Reservation",
"RunAwayJobs", "Stats", "Transaction", "TRES", "User", or "WCKey\""""


def main(call: Invocation) -> Run[int]:
    call.journal_args = [_journal_word(call, word) for word in call.args]
    manager, words = Manager(call), []
    for name, value in OPTIONS.scan(call, call.args):
        if name is None:
            words.append(value or "")
        elif name in ("parsable", "parsable2"):
            manager.style.make_parsable(closed=name == "parsable")
        elif name in SERIALIZERS:
            manager.serialization = Serialization(name, value)
        else:
            manager.switches.add(name)
    manager.style.header = "noheader" not in manager.switches
    if not call.site.accounting:
        call.err("You are not running a supported accounting_storage plugin")
        call.err("Only 'accounting_storage/slurmdbd' is supported.")
        return 1
    with contextlib.suppress(Unreachable):
        manager.database = yield from call.send(OpenDatabase())
    yield from _execute(manager, words) if words else manager.converse(_execute)
    return manager.status


def _journal_word(call: Invocation, word: str) -> str:
    """Comments and descriptions are free text, so the journal gets only their digests."""
    key, _, value = word.partition("=")
    is_free_text = value and key.lower().startswith(("com", "adminc", "des", "or", "reas"))
    return f"{key}={call.gateway.digest(value)}" if is_free_text else word


def _execute(manager: Manager, words: list[str]) -> Run[None]:
    try:
        name, command = manager.look_up(words[0], COMMANDS) or manager.abort(f"invalid keyword: {words[0]}")
        if name in _CHANGES and "readonly" in manager.switches:
            manager.abort("Can't run this command in readonly mode.")
        if command.support is NOT_MODELLED:
            raise NotModelled(name)
        if name in _ON_RECORDS:
            if not manager.database:
                manager.abort()
            yield from _ON_RECORDS[name](manager, words[1:])
        else:
            _run_simple(manager, name, words)
    except Abandon:
        pass


def _run_simple(manager: Manager, name: str, words: list[str]) -> None:
    call = manager.call
    if len(words) > 1 and name not in ("reconfigure", "rollup"):
        manager.complain(f"too many arguments for {words[0]} keyword")
    if name == "version":
        call.out(f"slurm {call.release.full_name}")
    elif name == "help":
        OPTIONS.print_help(call)
    elif name == "ping" and manager.serialization:
        from fakeslurm.commands.sacctmgr.documents import print_ping

        print_ping(manager)
    elif name == "ping":
        call.out(f"slurmdbd(primary) at localhost is {'UP' if manager.database else 'DOWN'}")
        manager.status |= not manager.database
    elif name in ("exit", "quit"):
        manager.finished = True
    else:
        manager.switches.add(name)


def _show(manager: Manager, words: list[str]) -> Run[None]:
    call = manager.call
    name, entity = manager.look_up(words[0] if words else "", ENTITIES) or manager.abort(_NO_ENTITY)
    if entity.support is NOT_MODELLED:
        raise NotModelled(f"show {name}")
    if name == "configuration":
        if manager.serialization and manager.has(changes.CONFIGURATION_DOCUMENTS):
            raise NotModelled(f"--{manager.serialization.language} show {name}")
        call.out("\n".join(configuration_lines(call, manager.contents)))
    elif name == "runawayjobs":
        call.out(f"Runaway Jobs: No runaway jobs found on cluster {call.site.name}")
    else:
        joined = "associations" in manager.switches
        wanted = listing.read_listing(manager, entity, words[1:], with_associations=joined)
        _check_privacy(manager, entity)
        if (yield from listing.confirm(manager, wanted)):
            columns = listing.choose_columns(manager, wanted)
            if manager.serialization:
                from fakeslurm.commands.sacctmgr import documents

                if name in documents.DOCUMENTS:
                    return documents.print_records(manager, name, wanted, words[1:])
            listing.print_records(manager, manager.style, columns, listing.select(manager, wanted))


def _check_privacy(manager: Manager, entity: Entity) -> None:
    contents, denied = manager.contents, Refusal.ACCESS_DENIED.reason
    if entity is ENTITIES["accounts"] and "accounts" in contents.private and not contents.coordinated:
        manager.abort(f"sacctmgr: error: {denied}", " Problem with query.")
    if entity is ENTITIES["events"] and "events" in contents.private:
        manager.abort(f"sacctmgr: error: {denied}", f" Error with request: {denied}")


_ON_RECORDS = {
    **dict.fromkeys(("list", "show"), _show),
    **dict.fromkeys(("add", "create"), adding.add),
    **dict.fromkeys(("modify", "update"), modifying.modify),
    **dict.fromkeys(("delete", "remove"), deleting.delete),
    "dump": dumping.dump,
    "load": loading.load,
}
