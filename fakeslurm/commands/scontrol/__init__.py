"""scontrol: one command from the arguments, or else one from each line of stdin."""

import re
from collections.abc import Callable
from functools import partial

from fakeslurm.commands.clusters import choose_cluster
from fakeslurm.commands.console import Abandon, Console, Keyword, abbreviates
from fakeslurm.commands.document_options import JSON, SERIALIZERS, YAML, Serialization
from fakeslurm.commands.invocation import Invocation
from fakeslurm.commands.options import ACCEPTED, NOT_MODELLED, VALUE, Flag, OptionTable
from fakeslurm.commands.scontrol import administration, configuration, documents, job_actions, show, show_jobs
from fakeslurm.commands.scontrol.token import token
from fakeslurm.commands.scontrol.update_job import SETTINGS
from fakeslurm.commands.scontrol.update_node import NODE_SETTINGS
from fakeslurm.commands.scontrol.update_partition import PARTITION_SETTINGS
from fakeslurm.commands.scontrol.update_reservation import RESERVATION_SETTINGS
from fakeslurm.commands.scontrol.update_step import STEP_SETTINGS
from fakeslurm.journal.records import Digester
from fakeslurm.releases import changes
from fakeslurm.rpc.waiting import Run
from fakeslurm.vocabulary.errors import NotModelled
from fakeslurm.vocabulary.states import HELD_BY_ADMINISTRATOR, HELD_BY_USER

OPTIONS = OptionTable(
    Flag("autocomplete", None, VALUE, NOT_MODELLED, since=changes.AUTOCOMPLETE_OPTION),
    Flag("all", "a", variables=("SCONTROL_ALL",)),
    Flag("cluster", "M", VALUE, alias_of="clusters"),
    Flag("clusters", "M", VALUE, variables=("SLURM_CLUSTERS",)),
    Flag("details", "d"),
    Flag("federation", support=ACCEPTED, variables=("SCONTROL_FEDERATION",)),
    Flag("future", "F", support=ACCEPTED, variables=("SCONTROL_FUTURE",)),
    Flag("help", "h"),
    Flag("hide"),
    JSON,
    Flag("local", support=ACCEPTED, variables=("SCONTROL_LOCAL",)),
    Flag("oneliner", "o"),
    Flag("quiet", "Q"),
    Flag("sibling", support=ACCEPTED, variables=("SCONTROL_SIBLING",)),
    Flag("uid", "u", VALUE),
    Flag("usage", "h", alias_of="help"),
    Flag("verbose", "v"),
    Flag("version", "V"),
    YAML,
)

Handler = Callable[[Console, list[str]], Run[None] | None]


class Command(Keyword, frozen=True, kw_only=True):
    run: Handler | None = None
    least: int = 0  # arguments
    most: int | None = None
    too_few: str = "too few arguments for keyword:{}"


def _switch(**values: bool) -> Handler:
    def turn(console: Console, _words: list[str]) -> None:
        for name, value in values.items():
            setattr(console, name, value)

    return turn


def _version(console: Console, words: list[str]) -> None:
    release = console.call.release
    if len(words) > 1:
        console.status = 1
        console.call.err(f"too many arguments for {words[0]} keyword")
    console.call.out(f"slurm {release.full_name}")
    if console.verbose:
        api = release.api
        console.call.out(f"slurm_api_version: {api << 16}, {api}.0.0")


def _help(console: Console, _words: list[str]) -> None:
    call = console.call
    OPTIONS.print_help(call)
    call.out("Commands:")
    for name, command in COMMANDS.items():
        if command.exists_in(call.release):
            call.out(f"  {name:38} {command.support} by fakeslurm")


def _cluster(console: Console, words: list[str]) -> Run[None]:
    if len(words) > 1:
        yield from choose_cluster(console.call, words[1])


def _ping(console: Console, words: list[str]) -> Run[None]:
    return documents.ping(console) if console.serialization else configuration.ping(console, words)


def _hold(reason: str) -> Handler:
    return partial(job_actions.hold, update={"hold": reason})


_SHORT = "too few arguments for {} keyword"
_MISSING = "missing argument for keyword:{}"
_quietly = administration.without_effect
COMMANDS = {
    "abort": Command(5, NOT_MODELLED),
    "all": Command(2, run=_switch(hidden_too=True)),
    "cancel_reboot": Command(3, run=administration.cancel_reboot, least=1, most=1, too_few=_MISSING),
    "completing": Command(2, run=show_jobs.completing, most=0),
    "cluster": Command(2, run=_cluster),
    "create": Command(2, run=administration.create, least=1, too_few=_SHORT),
    "details": Command(1, run=_switch(details=True), most=0),
    "delete": Command(3, run=administration.delete, least=1, too_few=_SHORT),
    "errnumstr": Command(2, run=administration.describe_error),
    "exit": Command(2, run=_switch(finished=True), most=0),
    "fsdampeningfactor": Command(
        3,
        ACCEPTED,
        run=_quietly("SET_FS_DAMPENING_FACTOR", "slurm_set_fs_dampeningfactor"),
        least=1,
        most=1,
    ),
    "getaddrs": Command(8, NOT_MODELLED, since=changes.SCONTROL_GETADDRS),
    "getent": Command(6, NOT_MODELLED, since=changes.SCONTROL_GETENT),
    "gethost": Command(7, NOT_MODELLED),
    "help": Command(2, run=_help),
    "hide": Command(2, run=_switch(hidden_too=False)),
    "hold": Command(4, run=_hold(HELD_BY_ADMINISTRATOR), least=1),
    "holdu": Command(5, run=_hold(HELD_BY_USER), least=1),
    "listjobs": Command(5, NOT_MODELLED, since=changes.SCONTROL_LISTS_LOCAL_JOBS),
    "liststeps": Command(5, NOT_MODELLED, since=changes.SCONTROL_LISTS_LOCAL_JOBS),
    "listpids": Command(1, NOT_MODELLED),
    "notify": Command(1, run=job_actions.notify, least=2),
    "oneliner": Command(1, run=_switch(one_line=True), most=0),
    "pidinfo": Command(3, NOT_MODELLED),
    "ping": Command(3, run=_ping, most=0),
    "power": Command(2, NOT_MODELLED, since=changes.SCONTROL_POWER),
    "quiet": Command(4, run=_switch(quiet=True, verbose=False), most=0),
    "quit": Command(4, run=_switch(finished=True), most=0),
    "reboot_nodes": Command(3, run=administration.reboot),
    "reconfigure": Command(3, ACCEPTED, run=_quietly("RECONFIGURE", "slurm_reconfigure"), most=1),
    "release": Command(3, run=partial(job_actions.hold, update={"release": True}), least=1),
    "requeue": Command(3, run=job_actions.requeue, least=1),
    "requeuehold": Command(11, run=partial(job_actions.requeue, held=True), least=1),
    "resume": Command(3, run=partial(job_actions.suspend, resume=True), least=1),
    "schedloglevel": Command(3, run=administration.set_scheduler_log_level, least=1, most=1),
    "setdebugflags": Command(9, ACCEPTED, run=_quietly("SET_DEBUG_FLAGS", "slurm_set_debug_flags"), least=1),
    "setdebug": Command(2, ACCEPTED, run=administration.set_log_level, least=1),
    "show": Command(3, run=show.show, least=1),
    "shutdown": Command(8, NOT_MODELLED),
    "suspend": Command(2, run=job_actions.suspend, least=1),
    "takeover": Command(8, NOT_MODELLED),
    "token": Command(3, run=token),
    "top": Command(3, run=job_actions.top, least=1, most=1),
    "uhold": Command(5, run=_hold(HELD_BY_USER), least=1),
    "update": Command(1, run=administration.update, least=1, too_few=_SHORT),
    "verbose": Command(4, run=_switch(quiet=False, verbose=True)),
    "version": Command(4, run=_version),
    "wait_job": Command(2, run=job_actions.wait_job, least=1, most=1),
    "write": Command(5, run=job_actions.write, least=1),
}
_UPDATES = {
    "job": SETTINGS,
    "step": STEP_SETTINGS,
    "node": NODE_SETTINGS,
    "partition": PARTITION_SETTINGS,
    "reservation": RESERVATION_SETTINGS,
}
TABLES = {
    "Options": OPTIONS,
    "Commands": COMMANDS,
    "scontrol show": show.ENTITIES,
    **{f"scontrol update {entity}": table for entity, table in _UPDATES.items()},
}
_PLAIN_KEYS = {"job", "node", "clusters", "uid"} | {
    name.lower() for table in _UPDATES.values() for name, setting in table.items() if not setting.secret
}


def main(call: Invocation) -> Run[int]:
    call.journal_args = _journal_args(call.args, call.gateway.digest)
    console, words, clusters = Console(call), [], None
    for name, value in [*OPTIONS.from_environment(call), *OPTIONS.scan(call, call.args)]:
        if name is None:
            words.append(value or "")
        elif name == "clusters":
            clusters = value
        elif name in SERIALIZERS:
            console.serialization = Serialization(name, value)
        elif name == "uid":
            console.uid = call.users.find_user(value or "")
            if console.uid is None:
                call.fail(f'--uid="{value}" invalid', status=0)
        elif name in ("all", "details", "hide", "oneliner", "quiet", "verbose"):
            yield from _execute(console, [name])
    if clusters is not None:
        yield from choose_cluster(call, clusters)
    if console.serialization and not words:
        from fakeslurm.commands.document_printing import print_parsers

        if print_parsers(call, console.serialization):
            return 0
    yield from _execute(console, words) if words else console.converse(_execute)
    return console.status


def _journal_args(args: list[str], digest: Digester) -> list[str]:
    """Comments, reasons and messages are free text, so the journal gets only their digests."""
    message = next((i + 2 for i, word in enumerate(args) if abbreviates(word, "notify", 1)), len(args))
    return [*(_journal_word(word, digest) for word in args[:message]), *map(digest, args[message:])]


def _journal_word(word: str, digest: Digester) -> str:
    key, equals, value = word.partition("=")
    if not re.search(r"\s", word) and (not equals or key.lower().strip("+-") in _PLAIN_KEYS):
        return word
    return f"{key}={digest(value)}" if equals and key.isalpha() else digest(word)


def _execute(console: Console, words: list[str]) -> Run[None]:
    console.words = words
    try:
        name, command = console.look_up(words[0], COMMANDS) or console.abort(f"invalid keyword: {words[0]}")
        if not command.run:
            raise NotModelled(name)
        if len(words) - 1 < command.least:
            console.give_up(command.too_few.format(words[0]))
        if command.most is not None and len(words) - 1 > command.most:
            console.give_up(f"too many arguments for keyword:{words[0]}")
        yield from command.run(console, words) or ()
    except Abandon:
        pass
