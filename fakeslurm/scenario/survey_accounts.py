"""From what sacctmgr lists to a scenario's QOS, and to the accounts that the caller is in."""

from collections.abc import Sequence
from typing import get_args

from fakeslurm.scenario.slurm_conf import values
from fakeslurm.scenario.slurm_conf.lines import Line
from fakeslurm.scenario.slurm_conf.unmodelled import Unmodelled
from fakeslurm.scenario.slurm_conf.values import Keys, Table, value_of
from fakeslurm.site.accounts import ROOT_ACCOUNT, QosFlag
from fakeslurm.syntax.durations import parse_seconds

_LIMITS: Keys = {
    "GrpJobs": ("grp_jobs", int),
    "GrpJobsAccrue": ("grp_jobs_accrue", int),
    "GrpSubmit": ("grp_submit_jobs", int),
    "GrpWall": ("grp_wall", values.time_limit),
    "GrpTRES": ("grp_tres", str),
    "GrpTRESMins": ("grp_tres_mins", str),
    "GrpTRESRunMins": ("grp_tres_run_mins", str),
    "MaxWall": ("max_wall", values.time_limit),
    "MaxTRES": ("max_tres", str),
    "MaxTRESPerNode": ("max_tres_per_node", str),
    "MaxTRESMins": ("max_tres_mins", str),
    "MinPrioThresh": ("min_prio_threshold", int),
    "Priority": ("priority", int),
}
QOS_KEYS: Keys = {
    "Name": ("name", str),
    "ID": ("id", int),
    **_LIMITS,
    "Flags": ("flags", values.words),
    "MaxJobsPU": ("max_jobs_per_user", int),
    "MaxJobsPA": ("max_jobs_per_account", int),
    "MaxJobsAccruePU": ("max_jobs_accrue_per_user", int),
    "MaxJobsAccruePA": ("max_jobs_accrue_per_account", int),
    "MaxSubmitPU": ("max_submit_jobs_per_user", int),
    "MaxSubmitPA": ("max_submit_jobs_per_account", int),
    "MaxTRESPU": ("max_tres_per_user", str),
    "MaxTRESPA": ("max_tres_per_account", str),
    "MinTRES": ("min_tres", str),
    "UsageFactor": ("usage_factor", float),
    "UsageThres": ("usage_threshold", float),
    "LimitFactor": ("limit_factor", float),
    "GraceTime": ("grace_time", parse_seconds),
    "Preempt": ("preempt", values.words),
    "PreemptMode": ("preempt_mode", str),
    "PreemptExemptTime": ("preempt_exempt_time", parse_seconds),
    "MaxTRESRunMinsPU": ("max_tres_run_mins_per_user", str),
    "MaxTRESRunMinsPA": ("max_tres_run_mins_per_account", str),
}
_ASSOCIATION_KEYS: Keys = {
    **_LIMITS,
    "Share": ("shares", lambda text: 1 if text == "parent" else int(text)),
    "QOS": ("qos", values.words),
    "DefaultQOS": ("default_qos", str),
    "MaxJobs": ("max_jobs", int),
    "MaxJobsAccrue": ("max_jobs_accrue", int),
    "MaxSubmit": ("max_submit_jobs", int),
}
ASSOCIATION_FIELDS = ("Account", "User", "Partition", "ParentName", *_ASSOCIATION_KEYS)
USER_FIELDS = ("User", "DefaultAccount", "AdminLevel")
CALLER = "me"  # on the fake, the caller goes by their login name there


def qos_tables(rows: Sequence[Line], unmodelled: Unmodelled) -> list[Table]:
    tables = []
    for row in rows:
        table = Table(row["name"])
        table.fill(row, QOS_KEYS)
        for flag in [flag for flag in table.get("flags", ()) if flag not in get_args(QosFlag)]:
            table["flags"].remove(flag)
            unmodelled.add(f"the QOS flag {flag}")
        tables.append(table)
    return tables


def membership(login: str, user: Line, associations: Sequence[Line]) -> Table:
    """The keys of [cluster] for the user's own associations, and for the accounts above those."""
    own = [row for row in associations if value_of(row, "User") == login.lower()]
    default = value_of(user, "DefaultAccount")
    name = login if login == "root" and default in (ROOT_ACCOUNT, "") else CALLER
    own.sort(key=lambda row: value_of(row, "Account") != default)
    account_rows = {value_of(row, "Account"): row for row in associations if not value_of(row, "User")}
    accounts: dict[str, Table] = {}
    for row in own:
        account = value_of(row, "Account")
        while account and account not in accounts:  # PrivateData may hide those above
            found = account_rows.get(account, {})
            parent = value_of(found, "ParentName")
            accounts[account] = _association(found, name=account, parent=parent or ROOT_ACCOUNT)
            account = parent
    return Table(
        caller=name,
        accounts=list(reversed(accounts.values())),
        users=[Table(name=name, admin_level=value_of(user, "AdminLevel") or "None")],
        associations=[
            _association(
                row, user=name, account=value_of(row, "Account"), partition=value_of(row, "Partition") or None
            )
            for row in own
        ],
    )


def _association(row: Line, **names: str | None) -> Table:
    table = Table(row.get("account"), **names, parents_shares=value_of(row, "Share") == "parent")
    table.fill(row, _ASSOCIATION_KEYS)
    return table
