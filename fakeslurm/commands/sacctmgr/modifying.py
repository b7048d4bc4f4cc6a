"""`sacctmgr modify ENTITY [where] CONDITION... set KEY=VALUE...`."""

from collections.abc import Collection, Iterator, Sequence
from typing import Any, NamedTuple, NoReturn

from fakeslurm.commands.console import Keyword
from fakeslurm.commands.options import NOT_MODELLED
from fakeslurm.commands.sacctmgr import entities, listing, summaries
from fakeslurm.commands.sacctmgr.adding import NO_DEFAULT_QOS, NO_PRIVILEGE
from fakeslurm.commands.sacctmgr.listing import Listing
from fakeslurm.commands.sacctmgr.manager import Manager
from fakeslurm.commands.sacctmgr.settings import (
    OF_ACCOUNTS,
    OF_ASSOCIATIONS,
    OF_QOS,
    OF_USERS,
    Setting,
    Word,
    read_settings,
)
from fakeslurm.releases import changes
from fakeslurm.rpc.change_database import ResetUsage
from fakeslurm.rpc.waiting import Run
from fakeslurm.site.accounts import Association
from fakeslurm.site.editing.edit import Edit, Objection, Outcome, Refused
from fakeslurm.site.editing.modifications import ModifyAccounts, ModifyAssociations, ModifyQos, ModifyUsers
from fakeslurm.vocabulary.refusals import Refusal

ENTITIES = {
    "accounts": Keyword(1),
    "acct": Keyword(4),
    "clusters": Keyword(1),
    "federation": Keyword(1, NOT_MODELLED),
    "job": Keyword(1, NOT_MODELLED),
    "qos": Keyword(1),
    "resource": Keyword(1, NOT_MODELLED),
    "users": Keyword(1),
}
_VALID_ENTITIES = '"Account", "Cluster", "Federation", "Job", "QOS", "Resource" or "User"'
_TABLES: dict[str, Sequence[Setting]] = {
    "clusters": [row for row in OF_ASSOCIATIONS if row.key != "usage"],
    "qos": OF_QOS,
    "users": OF_USERS,
}


class Part(NamedTuple):
    """A command may change both records and their associations, and tells of each under its own heading."""

    edit: Edit
    heading: str


def modify(manager: Manager, words: list[str]) -> Run[None]:
    name = manager.entity("modify", words, ENTITIES, _VALID_ENTITIES)
    conditions, assignments = _split(words[1:])
    wanted = listing.read_listing(manager, entities.ENTITIES[name], conditions, with_associations=False)
    settings = read_settings(manager, assignments, _TABLES.get(name, OF_ACCOUNTS))
    settings = {key: value for key, value in settings.items() if value or key != "admin_level"}
    if not settings:
        manager.abort(" You didn't give me anything to set")
    has_conditions = wanted.own or wanted.of_association
    if not has_conditions and not (yield from manager.goes_on("You didn't set any conditions with 'WHERE'.")):
        return
    if "usage" in settings:  # Slurm drops the other settings without a word
        yield from _reset_usage(manager, name, wanted, settings["usage"])
        return
    edits = []
    for part in list(_parts(manager, name, wanted, settings)):
        if (yield from _propose(manager, part)):
            edits.append(part.edit)
    if edits:
        yield from manager.confirm(*edits)


def _split(words: list[str]) -> tuple[list[str], list[Word]]:
    conditions, assignments, is_setting = [], [], False
    for word in words:
        if word.lower() in ("set", "where"):
            is_setting = word.lower() == "set"
        elif is_setting:
            assignments.append(Word.of(word))
        else:
            conditions.append(word)
    return conditions, assignments


def matching_names(manager: Manager, wanted: Listing) -> tuple[str, ...]:
    heading = wanted.entity.joins_on or "Name"
    return tuple(str(record[heading]) for record in listing.matching_records(manager, wanted))


def own_associations(manager: Manager, wanted: Listing) -> tuple[int, ...]:
    """The ids of those of the users that are meant, or the accounts' own, or the cluster's."""
    if not wanted.entity.joins_on:
        return (manager.contents.records.root.id,) * len(listing.matching_records(manager, wanted))
    names, of_users = set(matching_names(manager, wanted)), wanted.entity.joins_on == "User"
    return tuple(
        each.id
        for each in listing.matching_associations(manager, wanted)
        if (each.user in names if of_users else not each.user and each.account in names)
    )


def _parts(manager: Manager, name: str, wanted: Listing, settings: dict[str, Any]) -> Iterator[Part]:
    if name == "qos":
        yield Part(ModifyQos(matching_names(manager, wanted), settings), " Modified qos...")
    elif name == "clusters":
        manager.out(
            " Setting", "  Default Limits:", *summaries.association_settings(settings, manager.call.release)
        )
        ids = own_associations(manager, wanted)
        yield Part(ModifyAssociations(ids, settings), " Modified cluster defaults for associations...")
    else:
        kind = "user" if name == "users" else "account"
        if own := _taken(settings, ("admin_level", "default_account", "description", "organization")):
            edit = (ModifyUsers if kind == "user" else ModifyAccounts)(matching_names(manager, wanted), own)
            yield Part(edit, f" Modified {kind}s...")
        if settings:
            yield Part(
                ModifyAssociations(own_associations(manager, wanted), settings),
                f" Modified {kind} associations...",
            )


def _taken(settings: dict[str, Any], keys: Collection[str]) -> dict[str, Any]:
    return {key: settings.pop(key) for key in keys if key in settings}


def _propose(manager: Manager, part: Part) -> Run[bool]:
    """Say what it does, and give whether it does anything."""
    heading_first = manager.has(changes.MODIFY_HEADING_COMES_FIRST) and not isinstance(part.edit, ModifyQos)
    if heading_first:
        manager.out(part.heading)
    before = manager.contents.records.associations
    try:
        [outcome] = yield from manager.propose(part.edit)
    except Refused as refusal:
        outcome = _explain(manager, part.edit, refusal)
    lines = [*outcome.names, *_association_lines(manager, part.edit, outcome.associations, before)]
    if lines:
        manager.out(*[part.heading] * (not heading_first), *(f"  {line}" for line in lines))
    else:
        _say_nothing_modified(manager, part.edit)
    return bool(lines)


def _association_lines(
    manager: Manager, edit: Edit, named: Sequence[Association], before: dict[int, Association]
) -> Iterator[str]:
    cluster, ids = manager.call.site.name, set(edit.ids if isinstance(edit, ModifyAssociations) else ())
    for each in named:
        if each.id in ids and not each.user:
            ids.remove(each.id)
            yield summaries.account_line(cluster, each, before.get(each.parent_id))
        else:
            yield summaries.association_line(cluster, each)


def _say_nothing_modified(manager: Manager, edit: Edit) -> None:
    manager.status = 1
    if manager.has(changes.MODIFY_HEADING_COMES_FIRST):
        manager.out("  Nothing modified")
    elif isinstance(edit, ModifyAssociations) and manager.has(changes.SLURMDBD_ADDS_ASSOCIATIONS):
        manager.call.error("Request didn't affect anything")
        manager.call.err(" Error with request: Data has not changed since time specified")
    else:
        manager.out(" Nothing modified")


def refuse_access(manager: Manager, cause: str = NO_PRIVILEGE) -> NoReturn:
    manager.abort(f"sacctmgr: error: {cause}", f" Error with request: {Refusal.ACCESS_DENIED.reason}")


def _explain(manager: Manager, edit: Edit, refusal: Refused) -> Outcome:
    """Give up, or give what Slurm goes on to report in spite of the refusal."""
    objection, at_fault, cluster = refusal.objection, refusal.at_fault, manager.call.site.name
    if objection is Objection.DEFAULT_QOS_OUT_OF_REACH:
        _refuse_default_qos(manager, at_fault.associations)
    if objection is Objection.ABOVE_PARENTS_LIMITS:
        cause = "Coordinators can not increase job limits beyond the parent ones"
        manager.abort(f"sacctmgr: error: {cause}", f" Error with request: {cause}")
    if isinstance(edit, ModifyUsers) and objection is Objection.NOT_IN_DEFAULT_ACCOUNT:
        manager.abort_on_stdout(
            " Can't modify because these users aren't associated with new default account "
            f"'{edit.settings['default_account']}'...",
            *(f"  U = {name} C = {cluster}" for name in at_fault.names),
        )
    if isinstance(edit, ModifyAssociations):
        if objection in (Objection.UNKNOWN_PARENT, Objection.PARENT_IS_BELOW):
            return _explain_parent(manager, edit, objection, at_fault.associations[0])
        if at_fault.names:  # the user's own, which Slurm takes for a change of nothing
            if not manager.has(changes.SLURMDBD_ADDS_ASSOCIATIONS):
                manager.call.info(
                    "accounting_storage/slurmdbd: acct_storage_p_modify_assocs: Request didn't affect "
                    "anything or your user doesn't have privilege to perform this action"
                )
            return Outcome()
    if at_fault.names:
        refuse_access(manager, "You can only change your own default account, default wckey nothing else")
    refuse_access(manager)


def _refuse_default_qos(manager: Manager, at_fault: Sequence[Association]) -> None:
    is_error, cluster = manager.has(changes.SLURMDBD_ADDS_ASSOCIATIONS), manager.call.site.name
    lines = [
        " These associations don't have access to their default qos.",
        " Please give them access before they the default can be set to this.",
        *(
            f"  DefQOS = {each.default_qos:10} {summaries.association_line(cluster, each)}"
            + " " * (not is_error and not each.user)
            for each in at_fault
        ),
    ]
    if is_error:
        manager.abort("sacctmgr: error: ", *lines, "", f" Error with request: {NO_DEFAULT_QOS}")
    manager.abort(*lines, status=0)


def _explain_parent(
    manager: Manager, edit: ModifyAssociations, objection: Objection, moved: Association
) -> Outcome:
    parent, cluster = edit.settings["parent"], manager.call.site.name
    is_unknown = objection is Objection.UNKNOWN_PARENT
    if manager.has(changes.MODIFY_HEADING_COMES_FIRST):
        manager.out(
            f"  Parent account {parent} doesn't exist on cluster {cluster}"
            if is_unknown
            else f"  Requested parent account {parent} is a child of {moved.account} on cluster {cluster}. "
            f"Please re-parent {parent} before using it as a parent."
        )
        manager.abort(status=0)
    if not is_unknown or not moved.parent_id:
        return Outcome()
    if not manager.has(changes.ASSOCIATION_LINEAGE):
        manager.abort(f" Parent Account {parent} doesn't exist.")
    # It reports a move, and makes none.
    stays = manager.contents.records.associations[moved.parent_id].account
    return manager.preview(ModifyAssociations(edit.ids, {"parent": stays}))


def _reset_usage(manager: Manager, name: str, wanted: Listing, usage: int) -> Run[None]:
    if name == "users" and "Account" not in wanted.of_association:
        manager.fail("An account must be specified")
    if usage and name != "qos":
        manager.fail("Raw usage can only be set to 0 (zero)")
    if "Cluster" not in wanted.of_association:
        manager.out(f"No cluster specified, resetting on local cluster {manager.call.site.name}")
    if (yield from manager.agrees("Would you like to reset usage?")):
        ids, qos = (
            ((), matching_names(manager, wanted))
            if name == "qos"
            else (own_associations(manager, wanted), ())
        )
        yield from manager.request(ResetUsage(ids, qos), failure=" Error with request")
