"""sshare: who may use which account. There is no fair share here, so its figures show no usage."""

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
from fakeslurm.commands.table import BadField, Column, Style, print_table, split_width
from fakeslurm.releases import changes
from fakeslurm.rpc.database import LoadShares
from fakeslurm.rpc.waiting import Run
from fakeslurm.site.accounts import Association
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

Render = Callable[[Invocation, Association], str]
_NO_USAGE = "cpu=0,mem=0,energy=0,node=0,billing=0,fs/disk=0,vmem=0,pages=0"
_ZERO, _ONE = "0.000000", "1.000000"


class Field(NamedTuple):
    width: int
    render: Render


def _has_figures(call: Invocation) -> bool:
    """Only the multifactor plugin works them out."""
    return call.release.has(changes.MULTIFACTOR_PRIORITY_BY_DEFAULT)


def _figure(top: str, others: str, unknown: str) -> Render:
    return lambda call, each: unknown if not _has_figures(call) else others if each.parent_id else top


def _fair_share(call: Invocation, each: Association) -> str:
    return "" if not each.user else _ONE if _has_figures(call) else _ZERO


FIELDS = {
    "Account": Field(-20, lambda call, each: each.account),
    "Cluster": Field(10, lambda call, each: call.site.name),
    "EffectvUsage": Field(13, _figure(_ONE, _ZERO, _ZERO)),
    "FairShare": Field(10, _fair_share),
    "GrpTRESMins": Field(30, lambda call, each: ""),
    "GrpTRESRaw": Field(30, lambda call, each: _NO_USAGE),
    "ID": Field(6, lambda call, each: str(each.id)),
    "LevelFS": Field(10, _figure("", "inf", _ZERO)),
    "NormShares": Field(11, _figure(_ZERO, _ONE, "")),
    "NormUsage": Field(11, _figure("", _ZERO, "")),
    "Partition": Field(12, lambda call, each: ""),
    "RawShares": Field(10, lambda call, each: "1" if each.parent_id else ""),
    "RawUsage": Field(11, lambda call, each: "0"),
    "TRESRunMins": Field(30, lambda call, each: _NO_USAGE),
    "User": Field(10, lambda call, each: each.user),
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
    if "Users" in given:
        shown = [each for _, each in tree if each.user]
    else:
        shown = [each._replace(account=" " * depth + each.account) for depth, each in tree]
    rows = ([FIELDS[column.heading].render(call, each) for column in columns] for each in shown)
    print_table(call, style, columns, rows, len(shown))
    return 0


def _request(given: dict[str, str]) -> LoadShares:
    users = comma_list(given["users"].lower()) if "users" in given else None
    return LoadShares(comma_list(given.get("accounts", "").lower()), users, "all" in given)


def _columns(given: dict[str, str]) -> Iterator[Column]:
    default = f"Account,User,{'Partition,' * ('partition' in given)}{_LONG if 'long' in given else _SHORT}"
    for item in comma_list(given.get("format") or default):
        start, width = split_width(item)
        name = next((name for name in FIELDS if name.lower().startswith(start.lower())), None)
        if name is None:
            raise BadField(f'Invalid field requested: "{start}"')
        yield Column(name, width or FIELDS[name].width)
