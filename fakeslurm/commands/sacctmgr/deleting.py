"""`sacctmgr delete ENTITY [where] CONDITION...`."""

from collections.abc import Iterator
from typing import NoReturn

from fakeslurm.commands.console import Keyword
from fakeslurm.commands.options import NOT_MODELLED
from fakeslurm.commands.sacctmgr import adding, entities, listing, summaries
from fakeslurm.commands.sacctmgr.listing import Listing
from fakeslurm.commands.sacctmgr.manager import Manager
from fakeslurm.commands.sacctmgr.modifying import matching_names, own_associations, refuse_access
from fakeslurm.releases import changes
from fakeslurm.rpc.waiting import Run
from fakeslurm.site.accounts import ROOT_ACCOUNT
from fakeslurm.site.editing.edit import Edit, Objection, Outcome, Refused
from fakeslurm.site.editing.removals import (
    RemoveAccounts,
    RemoveAssociations,
    RemoveCoordinators,
    RemoveQos,
    RemoveUsers,
)

ENTITIES = adding.ENTITIES | {"clusters": Keyword(2, NOT_MODELLED)}
_DISCARDED = " Changes Discarded"
_KEEP_DEFAULT_ACCOUNTS = (
    " Please either remove the accounts listed above from list and resubmit,",
    " or change these users' default accounts to remove the account(s).",
)
_KEEP_DEFAULT_ASSOCIATIONS = (
    " You must change the default account of these users or remove the users completely from the affected "
    "clusters to allow these changes.",
)


def delete(manager: Manager, words: list[str]) -> Run[None]:
    name = manager.entity("delete", words, ENTITIES, adding.VALID_ENTITIES)
    if name == "coordinators":
        yield from _delete_coordinators(manager, words[1:])
        return
    wanted = listing.read_listing(manager, entities.ENTITIES[name], words[1:], with_associations=False)
    if not (wanted.own or wanted.of_association):
        manager.abort(" No conditions given to remove, not executing.")
    if wanted.entity.joins_on == "Account" and ROOT_ACCOUNT in wanted.own.get("Account", ()):
        manager.abort(" You are not allowed to remove the root account.", " Use remove cluster instead.")
    edit, what = _edit(manager, wanted)
    before = manager.contents.records.associations
    outcome = yield from _propose(manager, edit)
    cluster = manager.call.site.name
    lines = [
        summaries.association_line(cluster, each, width=10)
        if each.user
        else summaries.account_line(cluster, each, before.get(each.parent_id))
        for each in outcome.associations
    ]
    if not (lines or outcome.names):
        is_indented = isinstance(edit, RemoveQos) and manager.has(changes.MODIFY_HEADING_COMES_FIRST)
        manager.abort_on_stdout(f"{' ' * is_indented} Nothing deleted")
    manager.list_names(f" Deleting {what}...", lines or outcome.names)
    if lines and outcome.names:
        manager.list_names(" Deleting users (No Associations)...", outcome.names)
    yield from manager.confirm(edit)


def _edit(manager: Manager, wanted: Listing) -> tuple[Edit, str]:
    """With what sacctmgr calls the records."""
    kind = wanted.entity.joins_on
    if kind and wanted.of_association:
        ids = own_associations(manager, wanted)
        root_id = manager.contents.records.root.id
        return RemoveAssociations(
            tuple(each for each in ids if each != root_id)
        ), f"{kind.lower()} associations"
    names = matching_names(manager, wanted)
    if kind == "Account":
        return RemoveAccounts(tuple(name for name in names if name != ROOT_ACCOUNT)), "accounts"
    return (RemoveUsers(names), "users") if kind else (RemoveQos(names), "QOS(s)")


def _propose(manager: Manager, edit: Edit) -> Run[Outcome]:
    try:
        [outcome] = yield from manager.propose(edit)
    except Refused as refusal:
        _explain(manager, edit, refusal)
    return outcome


def _explain(manager: Manager, edit: Edit, refusal: Refused) -> NoReturn:
    cluster, at_fault = manager.call.site.name, refusal.at_fault.associations
    if refusal.objection is Objection.JOBS_ACTIVE:
        lines = (" " * (1 if isinstance(edit, RemoveQos) else 2) + line for line in _jobs(manager, refusal))
        manager.abort(" Error with request: Job(s) active, cancel job(s) before remove", *lines)
    if refusal.objection is Objection.IS_DEFAULT_QOS:
        manager.abort(
            " Associations listed below have these as their Default QOS.",
            *(f"  DefQOS = {a.default_qos:10} {summaries.association_line(cluster, a)}" for a in at_fault),
            " Please either remove the qos' listed above from list and resubmit,",
            " or change the default qos to remove the qos.",
            _DISCARDED,
        )
    if refusal.objection is Objection.IS_DEFAULT_ACCOUNT:
        manager.abort(
            " Error with request: You can not remove the default account of a user",
            *(f"  C = {cluster:15} A = {each.account:10} U = {each.user:9}" for each in at_fault),
            *(_KEEP_DEFAULT_ACCOUNTS if isinstance(edit, RemoveAccounts) else _KEEP_DEFAULT_ASSOCIATIONS),
            _DISCARDED,
        )
    if refusal.objection is Objection.OUT_OF_REACH and isinstance(edit, RemoveAssociations):
        manager.call.info("accounting_storage/slurmdbd: acct_storage_p_remove_assocs: No error")
        manager.abort_on_stdout(" Nothing deleted")
    refuse_access(manager)


def _jobs(manager: Manager, refusal: Refused) -> Iterator[str]:
    for job in refusal.at_fault.jobs:
        qos = f" Q = {job.qos:9}" if manager.has(changes.JOBS_KEEP_THEIR_QOS) else ""
        association = summaries.association_line(manager.call.site.name, job.association, width=10)
        yield f"JobID = {job.id:<10} {association}{qos}"


def _delete_coordinators(manager: Manager, words: list[str]) -> Run[None]:
    names, accounts = adding.read_coordinators(words)
    if not (names or accounts):
        manager.abort(" You need to specify a user list or account list here.")
    adding.check_coordinators(manager, names, accounts)
    manager.list_names(
        f" Removing {'Coordinators with user name' if names else 'all users from Accounts'}",
        names or accounts,
    )
    if names:
        manager.list_names(" From Account(s)" if accounts else " From all accounts", accounts)
    edit = RemoveCoordinators(names, accounts)
    if not (posts := (yield from _propose(manager, edit)).associations):
        manager.abort_on_stdout(" Nothing removed")
    lines = (f"U = {post.user:9} A = {post.account:10}" for post in posts)
    manager.list_names(" Removed Coordinators (sub accounts not listed)...", lines)
    yield from manager.confirm(edit)
