"""The tables of a scenario's [cluster] that stand for the accounting database, and for job priorities."""

from typing import Annotated

from msgspec import Meta

from fakeslurm.faults.keys import Count, Duration, Text
from fakeslurm.scenario.tables import Name, Table, TimeLimit
from fakeslurm.site.accounts import AdminLevel, QosFlag
from fakeslurm.site.priority import PriorityType

Amounts = Annotated[
    str, Meta(title="list", max_length=10_000, description="Such as cpu=16,mem=64G,gres/gpu=2.")
]
Weight = Annotated[int, Meta(ge=0, le=2**32 - 1)]
Factor = Annotated[float, Meta(ge=0, le=10**9)]


class Limited(Table, frozen=True, kw_only=True):
    """The limits that both associations and QOS have, named as in sacctmgr."""

    grp_jobs: Count | None = None
    grp_jobs_accrue: Count | None = None
    grp_submit_jobs: Count | None = None
    grp_wall: TimeLimit | None = None
    grp_tres: Amounts = ""
    grp_tres_mins: Amounts = ""
    grp_tres_run_mins: Amounts = ""
    max_wall: TimeLimit | None = None
    max_tres: Amounts = ""
    max_tres_per_node: Amounts = ""
    max_tres_mins: Amounts = ""
    min_prio_threshold: Weight | None = None


class Qos(Limited, frozen=True, kw_only=True):
    """`normal` is always there, and is listed only to change it."""

    name: Name
    id: Annotated[int, Meta(ge=1, le=10**6)] | None = None
    description: Text = ""
    priority: Weight = 0
    flags: tuple[QosFlag, ...] = ()
    max_jobs_per_user: Count | None = None
    max_jobs_per_account: Count | None = None
    max_jobs_accrue_per_user: Count | None = None
    max_jobs_accrue_per_account: Count | None = None
    max_submit_jobs_per_user: Count | None = None
    max_submit_jobs_per_account: Count | None = None
    max_tres_per_user: Amounts = ""
    max_tres_per_account: Amounts = ""
    max_tres_run_mins_per_user: Amounts = ""
    max_tres_run_mins_per_account: Amounts = ""
    min_tres: Amounts = ""
    usage_factor: Factor = 1.0
    usage_threshold: Factor | None = None
    limit_factor: Factor | None = None
    grace_time: Duration = 0.0
    preempt: tuple[Name, ...] = ()
    preempt_mode: Text = "cluster"
    preempt_exempt_time: Duration | None = None


class Associated(Limited, frozen=True, kw_only=True):
    """What an association has. It takes from the account above it whatever it leaves out."""

    shares: Annotated[int, Meta(ge=0, le=2**31 - 2)] = 1
    parents_shares: bool = False
    priority: Weight | None = None
    qos: tuple[Name, ...] = ()
    default_qos: Name | None = None
    max_jobs: Count | None = None
    max_jobs_accrue: Count | None = None
    max_submit_jobs: Count | None = None


class Account(Associated, frozen=True, kw_only=True):
    """`root` is always there, and is listed only to change it."""

    name: Name
    parent: Name = "root"
    description: Text = ""
    organization: Text = ""


class User(Table, frozen=True, kw_only=True):
    """The first of their accounts is their default. `root` is always there, and is an administrator."""

    name: Name
    accounts: tuple[Name, ...] = ()
    admin_level: AdminLevel = "None"
    coordinator_of: tuple[Name, ...] = ()


class Association(Associated, frozen=True, kw_only=True):
    """A user's membership of an account, where it has settings of its own or is for one partition."""

    user: Name
    account: Name
    partition: Name | None = None


class Priority(Table, frozen=True, kw_only=True):
    """slurm.conf's Priority settings. Without `type`, the release's default applies."""

    type: PriorityType | None = None
    weight_age: Weight = 0
    weight_assoc: Weight = 0
    weight_fairshare: Weight = 0
    weight_job_size: Weight = 0
    weight_partition: Weight = 0
    weight_qos: Weight = 0
    weight_tres: Amounts = ""
    max_age: TimeLimit = 7 * 86400.0
    calc_period: TimeLimit = 300.0
    decay_half_life: TimeLimit = 7 * 86400.0
    favor_small: bool = False
    flags: tuple[Name, ...] = ()
