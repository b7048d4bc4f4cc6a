"""`sacctmgr add`. Early releases work out what is new themselves, and say it in other words."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from fakeslurm.commands.console import Keyword, abbreviates_any
from fakeslurm.commands.options import NOT_MODELLED
from fakeslurm.commands.sacctmgr import summaries
from fakeslurm.commands.sacctmgr.manager import Manager
from fakeslurm.commands.sacctmgr.settings import OF_ACCOUNTS, OF_QOS, OF_USERS, Word, read_settings, unread
from fakeslurm.releases import changes
from fakeslurm.rpc.waiting import Run
from fakeslurm.site.accounts import Association
from fakeslurm.site.editing.additions import AddAccounts, AddCoordinators, AddQos, AddUsers
from fakeslurm.site.editing.edit import Edit, Objection, Outcome, Refused
from fakeslurm.vocabulary.errors import NotModelled
from fakeslurm.vocabulary.refusals import Refusal

ENTITIES = {
    "accounts": Keyword(1),
    "acct": Keyword(4),
    "clusters": Keyword(2),
    "coordinators": Keyword(2),
    "federation": Keyword(1, NOT_MODELLED),
    "qos": Keyword(1),
    "resource": Keyword(1, NOT_MODELLED),
    "users": Keyword(1),
}
VALID_ENTITIES = '"Account", "Cluster", "Coordinator", "Federation", "QOS", "Resource", or "User"'
NO_DEFAULT_QOS = "This request would make it so some associations would not have access to their default qos."
NO_PRIVILEGE = "Your user doesn't have privilege to perform this action"
_NOTHING_NEW = " Nothing new added."
_ASK_FOR_ACCOUNT = "        Contact your admin to add this account."
_DENIED = Refusal.ACCESS_DENIED.reason

Lists = dict[str, tuple[str, ...]]


def add(manager: Manager, words: list[str]) -> Run[None]:
    name = manager.entity("add", words, ENTITIES, VALID_ENTITIES)
    if name == "clusters":
        if split_lists(words[1:], {"Names": "Names:1 Clusters:3"})[0]["Names"] == (manager.call.site.name,):
            manager.abort_on_stdout(f" This cluster {manager.call.site.name} already exists.  Not adding.")
        raise NotModelled("add cluster")
    adders = {"coordinators": _add_coordinators, "qos": _add_qos, "users": _add_users}
    yield from adders.get(name, _add_accounts)(manager, words[1:])


def split_lists(words: Sequence[str], keys: Mapping[str, str]) -> tuple[Lists, list[Word]]:
    """The names that follow each of the keys, and the other words. Bare names are the first key's."""
    lists: Lists = dict.fromkeys(keys, ())
    others = []
    for word in map(Word.of, words):
        if word.value is None and word.whole.lower() in ("set", "where"):
            continue
        for name, spellings in keys.items():
            if word.value is None or abbreviates_any(word.key, spellings):
                lists[name] = tuple(dict.fromkeys((*lists[name], *word.names)))
                break
        else:
            others.append(word)
    return lists, others


def _commit(manager: Manager, edit: Edit, what: str) -> Run[None]:
    try:
        yield from manager.commit(edit)
    except Refused:
        manager.abort(f" Problem adding {what}: {_DENIED}")


def _cause(refusal: Refused) -> str:
    causes = {Objection.DEFAULT_QOS_OUT_OF_REACH: NO_DEFAULT_QOS, Objection.OUT_OF_REACH: f"{NO_PRIVILEGE}\n"}
    return causes.get(refusal.objection, "Only admins/operators/coordinators can add accounts")


def _add_qos(manager: Manager, words: list[str]) -> Run[None]:
    lists, others = split_lists(words, {"Names": "Names:1"})
    settings = read_settings(manager, others, OF_QOS)
    edit = AddQos(lists["Names"] or manager.abort(" Need name of qos to add."), settings)
    if not (new := manager.preview(edit).names):
        manager.abort_on_stdout(_NOTHING_NEW)
    manager.list_names(" Adding QOS(s)", new)
    manager.out(" Settings", f"  Description    = {settings.get('description', new[-1])}")
    manager.out(*summaries.qos_settings(settings, manager.call.release))
    yield from _commit(manager, edit, "QOS")


def _add_accounts(manager: Manager, words: list[str]) -> Run[None]:
    lists, others = split_lists(words, {"Names": "Names:1 Accounts:1 Acct:4", "Clusters": "Clusters:1"})
    settings = read_settings(manager, others, OF_ACCOUNTS)
    edit = AddAccounts(lists["Names"] or manager.abort(" Need name of account to add."), settings)
    if not manager.has(changes.SLURMDBD_ADDS_ASSOCIATIONS):
        yield from _add_accounts_as_client(manager, edit, lists["Clusters"])
        return
    cluster = manager.call.site.name
    for name in _other_clusters(manager, lists["Clusters"]):
        manager.abort(
            f" error: Cluster '{name}' has not been added yet, "
            "please contact your admin before adding accounts to it"
        )
    try:
        [outcome] = yield from manager.propose(edit)
    except Refused as refusal:
        if refusal.objection is Objection.UNKNOWN_PARENT:
            manager.abort(f" error: No parent account '{edit.parent}' on cluster '{cluster}'")
        manager.abort(f" error: {_cause(refusal)}")
    added = {each.account: f"  {summaries.association_line(cluster, each)}" for each in outcome.associations}
    lines = [added.get(name, f"Already existing account {name} on cluster {cluster}") for name in edit.names]
    if not added:
        manager.abort_on_stdout(" " + "\n".join(lines))
    _say_new_accounts(manager, edit, outcome)
    manager.out(*[" Associations ="] * (edit.names[0] in added), *lines)
    _say_settings(manager, " Settings", settings)
    yield from manager.confirm(edit)


def _add_accounts_as_client(manager: Manager, edit: AddAccounts, clusters: Sequence[str]) -> Run[None]:
    cluster = manager.call.site.name
    _check_clusters(manager, clusters)
    if not manager.contents.records.find(edit.parent):
        manager.abort(
            f" Parent account '{edit.parent}' doesn't exist on cluster {cluster}",
            _ASK_FOR_ACCOUNT,
            " No associations created.",
        )
    outcome = manager.preview(edit)
    if not outcome.associations:
        manager.abort_on_stdout(_NOTHING_NEW)
    _say_new_accounts(manager, edit, outcome)
    manager.list_names(
        " Associations", (f"A = {a.account:10.10} C = {cluster:10.10}" for a in outcome.associations)
    )
    if edit.settings:
        _say_settings(manager, " Settings", {**edit.settings, "parent": edit.parent})
    yield from _commit(manager, edit, "accounts")


def _say_new_accounts(manager: Manager, edit: AddAccounts, outcome: Outcome) -> None:
    if outcome.names:
        manager.list_names(" Adding Account(s)", outcome.names)
        manager.out(
            " Settings",
            f"  Description     = {edit.settings.get('description', 'Account Name')}",
            f"  Organization    = {edit.settings.get('organization', 'Parent/Account Name')}",
        )


def _say_settings(manager: Manager, heading: str, settings: Mapping[str, Any]) -> None:
    if settings:  # even if none of them is the association's
        manager.out(heading, *summaries.association_settings(settings, manager.call.release))


def _other_clusters(manager: Manager, names: Sequence[str]) -> list[str]:
    return [name for name in names if name != manager.call.site.name.lower()]


def _check_clusters(manager: Manager, names: Sequence[str]) -> None:
    for name in _other_clusters(manager, names):
        manager.abort(
            f" This cluster '{name}' doesn't exist.", "        Contact your admin to add it to accounting."
        )


def _add_users(manager: Manager, words: list[str]) -> Run[None]:
    keys = {"Names": "Names:1 Users:1", "Accounts": "Accounts:2 Acct:4", "Clusters": "Clusters:1"}
    lists, others = split_lists(words, keys | {"Partitions": "Partitions:4"})
    settings: dict[str, Any] = {}
    if complaints := [
        f" Unknown option: {word.whole}" for word in unread(manager, others, OF_USERS, settings)
    ]:
        manager.abort(*complaints)
    names = lists["Names"] or manager.abort(" Need name of user to add.")
    default, level = settings.pop("default_account", ""), settings.pop("admin_level", "")
    accounts = tuple(dict.fromkeys(filter(None, (*lists["Accounts"], default))))
    by_daemon = manager.has(changes.SLURMDBD_ADDS_ASSOCIATIONS)
    if not accounts:
        manager.abort(f" Need name of account {'or wckey to add' if by_daemon else 'to add user to'}.")
    for name in names:
        if name not in manager.contents.records.users and manager.call.users.find_user(name) is None:
            question = f"There is no uid for user '{name}'\nAre you sure you want to continue?"
            if not (yield from manager.agrees(question)):
                manager.abort()
    edit = AddUsers(names, accounts, settings, lists["Partitions"], default, level or "None")
    own = [f"  Default Account = {default}"] * bool(default) + [f"  Admin Level     = {level}"] * bool(level)
    yield from (_add_users_in_daemon if by_daemon else _add_users_as_client)(manager, edit, lists, own)


def _add_users_in_daemon(manager: Manager, edit: AddUsers, lists: Lists, own: list[str]) -> Run[None]:
    """`own` has the lines of the users' own settings."""
    clusters = lists["Clusters"]
    others, outcome = _other_clusters(manager, clusters), Outcome()
    is_here = len(others) < len(clusters) or not clusters
    try:
        if is_here:
            [outcome] = yield from manager.propose(edit)
    except Refused as refusal:
        reason = NO_DEFAULT_QOS if refusal.objection is Objection.DEFAULT_QOS_OUT_OF_REACH else _DENIED
        again = f" ({_cause(refusal)})" if manager.has(changes.ADD_USER_REPEATS_ITS_ERROR) else ""
        manager.abort(f" error: Problem adding user associations: {reason}{again}")
    lines = list(_user_lines(manager, edit, outcome.associations)) if is_here else []
    lines += (_skipping(account, cluster) for cluster in others for account in edit.accounts)
    if not outcome.associations:
        manager.abort_on_stdout(
            *lines or ["Request didn't affect anything"],
            "Nothing added.",
            "Make sure the accounts requested here have been added to the system/cluster. "
            "(sacctmgr add account...)",
        )
    if outcome.names:
        manager.list_names(" Adding User(s)", outcome.names)
        manager.out(" Settings", *own)
    manager.out(*[" Associations ="] * lines[0].startswith(" "), *lines)
    _say_settings(manager, " Non Default Settings", edit.settings)
    yield from manager.confirm(edit)


def _user_lines(manager: Manager, edit: AddUsers, added: Sequence[Association]) -> Iterator[str]:
    cluster = manager.call.site.name
    for account in edit.accounts:
        if not manager.contents.records.find(account):
            yield _skipping(account, cluster)
        yield from (f"  {summaries.association_line(cluster, a)}" for a in added if a.account == account)


def _skipping(account: str, cluster: str) -> str:
    return f"No account {account} on cluster {cluster}, skipping."


def _add_users_as_client(manager: Manager, edit: AddUsers, lists: Lists, own: list[str]) -> Run[None]:
    _check_clusters(manager, lists["Clusters"])
    for account in edit.accounts:
        if not manager.contents.records.find(account):
            where = (
                f" on cluster {manager.call.site.name}"
                if account in manager.contents.records.accounts
                else "."
            )
            manager.complain(f" This account '{account}' doesn't exist{where}\n{_ASK_FOR_ACCOUNT}")
            if account == edit.default_account:
                manager.abort_on_stdout(_NOTHING_NEW)
    outcome = manager.preview(edit)
    if not outcome.associations:
        if not manager.contents.records.users.keys() >= set(edit.names):
            manager.abort(" No associations or wckeys created.")
        manager.abort_on_stdout(_NOTHING_NEW)
    if outcome.names:
        manager.list_names(" Adding User(s)", outcome.names)
        manager.out(*[" Settings ="] * bool(own), *own)
    manager.out(" Associations =")
    for each in outcome.associations:
        partition = f" P = {each.partition:10.10}" if each.partition else ""
        manager.out(
            f"  U = {each.user:9.9} A = {each.account:10.10} C = {manager.call.site.name:10.10}{partition}"
        )
    if edit.settings or any(lists[key] for key in ("Accounts", "Clusters", "Partitions")):
        manager.out(
            " Non Default Settings", *summaries.association_settings(edit.settings, manager.call.release)
        )
    yield from _commit(manager, edit, "users" if outcome.names else "user associations")


def read_coordinators(words: Sequence[str]) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """The users and the accounts."""
    lists, _ = split_lists(words, {"Names": "Names:1 Users:1", "Accounts": "Accounts:2 Acct:4"})
    return lists["Names"], lists["Accounts"]


def _add_coordinators(manager: Manager, words: list[str]) -> Run[None]:
    names, accounts = read_coordinators(words)
    if not (names and accounts):
        manager.abort(f" You need to specify {'an account' if names else 'a user'} list here.")
    check_coordinators(manager, names, accounts)
    manager.list_names(" Adding Coordinator User(s)", names)
    manager.list_names(" To Account(s) and all sub-accounts", accounts)
    yield from _commit(manager, AddCoordinators(names, accounts), "coordinator")


def check_coordinators(manager: Manager, names: Sequence[str], accounts: Sequence[str]) -> None:
    records = manager.contents.records
    unknown = [f"account '{name}'" for name in accounts if name not in records.accounts]
    unknown += (f"user '{name}'" for name in names if name not in records.users)
    if unknown:
        manager.abort(*(f" You specified a non-existent {what}." for what in unknown))
