"""sshare: each association's shares, what its jobs have used, and the fair share that follows."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from fakeslurm.commands.clusters import choose_cluster
from fakeslurm.commands.invocation import Invocation
from fakeslurm.commands.layout import print_grid
from fakeslurm.commands.options import (
    ACCEPTED,
    NOT_MODELLED,
    OPTIONAL_VALUE,
    VALUE,
    Flag,
    OptionTable,
    comma_list,
)
from fakeslurm.commands.table import BadField, Column, Style, full_name, print_table, split_width
from fakeslurm.releases import changes
from fakeslurm.rpc.priorities import FairShare, LoadShares
from fakeslurm.rpc.waiting import Run
from fakeslurm.site.accounts import PARENTS_SHARES
from fakeslurm.site.priority import is_multifactor
from fakeslurm.vocabulary.errors import SlurmError

OPTIONS = OptionTable(
    Flag("accounts", "A", VALUE),
    Flag("all", "a"),
    Flag("helpformat", "e"),
    Flag("long", "l"),
    Flag("partition", "m"),
    Flag("cluster", "M", VALUE, alias_of="clusters"),
    Flag("clusters", "M", VALUE),
    Flag("noheader", "n"),
    Flag("format", "o", VALUE),
    Flag("parsable", "p"),
    Flag("parsable2", "P"),
    Flag("users", "u", VALUE),
    Flag("Users", "U"),
    Flag("verbose", "v", support=ACCEPTED),
    Flag("version", "V"),
    Flag("help"),
    Flag("usage"),
    Flag("json", None, OPTIONAL_VALUE, NOT_MODELLED, since=changes.JSON_ON_MORE_COMMANDS),
    Flag("yaml", None, OPTIONAL_VALUE, NOT_MODELLED, since=changes.JSON_ON_MORE_COMMANDS),
)

Render = Callable[[Invocation, FairShare], str]
_ZERO = "0.000000"


class Field(NamedTuple):
    width: int
    render: Render


def _figure(read: Callable[[FairShare], float | None], *, under_basic: str) -> Render:
    """Only the multifactor plugin works these out."""

    def render(call: Invocation, share: FairShare) -> str:
        if not is_multifactor(call.site.priority, call.release):
            return under_basic
        return "" if (number := read(share)) is None else f"{number:f}"

    return render


def _fair_share(call: Invocation, share: FairShare) -> str:
    return (
        _figure(lambda it: it.standing.factor, under_basic=_ZERO)(call, share)
        if share.association.user
        else ""
    )


def _level(share: FairShare) -> float | None:
    has_none = not share.association.parent_id or share.association.shares == PARENTS_SHARES
    return None if has_none else share.standing.level


def _raw_shares(call: Invocation, share: FairShare) -> str:
    shares = share.association.shares
    return "parent" if shares == PARENTS_SHARES else str(shares) if share.association.parent_id else ""


def _raw_usage(call: Invocation, share: FairShare) -> str:
    return str(int(share.spent("billing")) * is_multifactor(call.site.priority, call.release))


def _minutes(seconds: Callable[[FairShare, str], float]) -> Render:
    return lambda call, share: ",".join(
        f"{name}={int(seconds(share, name) // 60)}" for name in call.site.tracked_resources
    )


def _budget(call: Invocation, share: FairShare) -> str:
    limits = share.association.limits.grp_tres_mins
    return ",".join(f"{name}={limits[name]}" for name in call.site.tracked_resources if name in limits)


FIELDS = {
    "Account": Field(-20, lambda call, share: share.association.account),
    "Cluster": Field(10, lambda call, share: call.site.name),
    "EffectvUsage": Field(13, _figure(lambda it: it.standing.effective_usage, under_basic=_ZERO)),
    "FairShare": Field(10, _fair_share),
    "GrpTRESMins": Field(30, _budget),
    "GrpTRESRaw": Field(30, _minutes(FairShare.spent)),
    "ID": Field(6, lambda call, share: str(share.association.id)),
    "LevelFS": Field(10, _figure(_level, under_basic=_ZERO)),
    "NormShares": Field(11, _figure(lambda it: it.normalised_shares, under_basic="")),
    "NormUsage": Field(11, _figure(lambda it: it.standing.normalised_usage, under_basic="")),
    "Partition": Field(12, lambda call, share: share.association.partition),
    "RawShares": Field(10, _raw_shares),
    "RawUsage": Field(11, _raw_usage),
    "TRESRunMins": Field(30, _minutes(FairShare.yet_to_run)),
    "User": Field(10, lambda call, share: share.association.user),
}
TABLES = {"Options": OPTIONS, "Format fields": FIELDS}

_SHORT = "RawShares,NormShares,RawUsage,EffectvUsage,FairShare"
_LONG = "RawShares,NormShares,RawUsage,NormUsage,EffectvUsage,FairShare,LevelFS,GrpTRESMins,TRESRunMins"


def main(call: Invocation) -> Run[int]:
    given: dict[str, str] = {}
    style = Style()
    for name, value in OPTIONS.scan(call, call.args):
        if name in ("parsable", "parsable2"):
            style.make_parsable(closed=name == "parsable")
        elif name:
            given[name] = f"{given.get(name, '')},{value or ''}".lstrip(",")
    style.header = "noheader" not in given
    if "helpformat" in given:
        print_grid(call, list(FIELDS), across=4, width=17, gap=" ")
        return 0
    if "clusters" in given:
        yield from choose_cluster(call, given["clusters"])
        call.out(f"CLUSTER: {call.site.name}")
    try:
        tree = yield from call.send(_request(given))
        columns = list(_columns(given))
    except SlurmError as error:
        call.err(f"Couldn't get shares from controller: {error.reason}")
        return 255
    except BadField as complaint:
        call.fail(str(complaint))
    shown = [share for share in tree if share.association.user or "Users" not in given]
    print_table(call, style, columns, _rows(call, columns, shown), len(shown))
    return 0


def _rows(call: Invocation, columns: list[Column], shares: list[FairShare]) -> Iterator[list[str]]:
    """An association stands one place further in than its parent, if that is listed."""
    depths: dict[int, int] = {}
    for share in shares:
        depth = depths[share.association.id] = depths.get(share.association.parent_id, -1) + 1
        yield [
            " " * depth * (each.heading == "Account") + FIELDS[each.heading].render(call, share)
            for each in columns
        ]


def _request(given: dict[str, str]) -> LoadShares:
    users = comma_list(given["users"].lower()) if "users" in given else None
    return LoadShares(comma_list(given.get("accounts", "").lower()), users, "all" in given)


def _columns(given: dict[str, str]) -> Iterator[Column]:
    default = f"Account,User,{'Partition,' * ('partition' in given)}{_LONG if 'long' in given else _SHORT}"
    for item in comma_list(given.get("format") or default):
        start, width = split_width(item)
        name = full_name(start, FIELDS)
        yield Column(name, width or FIELDS[name].width)
