"""The limits that an association or a QOS puts on jobs."""

from collections.abc import Mapping

from msgspec import Struct

Amounts = Mapping[str, int]  # by the name of a trackable resource: cpu, mem (megabytes), node, gres/gpu


class Limits(Struct, frozen=True, kw_only=True, gc=False):
    """Named as in sacctmgr. None, or a resource that is left out, is no limit. Times are minutes.

    A grp_ limit is on all the jobs together: those of a QOS, or of an association and all below it. An
    association hands its other limits down. In a QOS, those on numbers of jobs are for each user.
    """

    grp_jobs: int | None = None
    grp_jobs_accrue: int | None = None
    grp_submit_jobs: int | None = None
    grp_wall: int | None = None
    grp_tres: Amounts = {}
    grp_tres_mins: Amounts = {}
    grp_tres_run_mins: Amounts = {}

    max_jobs: int | None = None
    max_jobs_accrue: int | None = None
    max_submit_jobs: int | None = None  # every task of an array counts
    max_wall: int | None = None
    max_tres: Amounts = {}  # for each job
    max_tres_per_node: Amounts = {}
    max_tres_mins: Amounts = {}
    min_prio_threshold: int | None = None

    # Only a QOS has these.
    max_jobs_per_account: int | None = None
    max_jobs_accrue_per_account: int | None = None
    max_submit_jobs_per_account: int | None = None
    max_tres_per_account: Amounts = {}
    max_tres_per_user: Amounts = {}
    max_tres_run_mins_per_account: Amounts = {}
    max_tres_run_mins_per_user: Amounts = {}
    min_tres: Amounts = {}


NO_LIMITS = Limits()
LIMIT_NAMES = Limits.__struct_fields__
AMOUNT_LIMITS = frozenset(name for name in LIMIT_NAMES if "tres" in name.split("_"))
