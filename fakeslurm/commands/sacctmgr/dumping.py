"""`sacctmgr dump CLUSTER [file=FILE]`: the associations, as a file that `load` reads."""

from collections.abc import Iterator, Mapping

from fakeslurm.commands.console import abbreviates
from fakeslurm.commands.invocation import WriteFile
from fakeslurm.commands.sacctmgr.manager import Manager
from fakeslurm.commands.sacctmgr.records import flags_text, real_text
from fakeslurm.commands.sacctmgr.settings import Word
from fakeslurm.releases import Release, changes
from fakeslurm.rpc.waiting import Run
from fakeslurm.site.accounts import NORMAL_QOS, Association, Qos
from fakeslurm.site.database import Database
from fakeslurm.site.limits import Limits
from fakeslurm.syntax.amounts import format_amounts

_HEADER = """\
# For `sacctmgr load`. After the line of the cluster, each "Parent" line is followed by the accounts
# and users that stand directly below that account. Settings are separated by colons.
"""
ASSOCIATION_LIMITS = {
    "GrpTRESMins": "grp_tres_mins", "GrpTRESRunMins": "grp_tres_run_mins", "GrpTRES": "grp_tres",
    "GrpJobs": "grp_jobs", "GrpJobsAccrue": "grp_jobs_accrue", "GrpSubmitJobs": "grp_submit_jobs",
    "GrpWall": "grp_wall", "MaxTRESMinsPerJob": "max_tres_mins", "MaxTRESPerJob": "max_tres",
    "MaxTRESPerNode": "max_tres_per_node", "MaxJobs": "max_jobs", "MaxJobsAccrue": "max_jobs_accrue",
    "MaxSubmitJobs": "max_submit_jobs", "MaxWallDurationPerJob": "max_wall",
}  # fmt: skip
_THRESHOLD = {"MinPrioThresh": "min_prio_threshold"}
_GROUP_LIMITS_OF_QOS = {
    "GrpJobsAccrue": "grp_jobs_accrue", "GrpJobs": "grp_jobs", "GrpSubmitJobs": "grp_submit_jobs",
    "GrpTRES": "grp_tres", "GrpTRESMins": "grp_tres_mins", "GrpTRESRunMins": "grp_tres_run_mins",
    "GrpWall": "grp_wall",
}  # fmt: skip
_OTHER_LIMITS_OF_QOS = {
    "MaxJobsPA": "max_jobs_per_account", "MaxJobsPU": "max_jobs",
    "MaxJobsAccruePA": "max_jobs_accrue_per_account", "MaxJobsAccruePU": "max_jobs_accrue",
    "MaxSubmitJobsPA": "max_submit_jobs_per_account", "MaxSubmitJobsPU": "max_submit_jobs",
    "MaxTRESMinsPerJob": "max_tres_mins", "MaxTRESPerAccount": "max_tres_per_account",
    "MaxTRESPerJob": "max_tres", "MaxTRESPerNode": "max_tres_per_node", "MaxTRESPerUser": "max_tres_per_user",
    "MaxTRESRunMinsPerAccount": "max_tres_run_mins_per_account",
    "MaxTRESRunMinsPerUser": "max_tres_run_mins_per_user", "MaxWallDurationPerJob": "max_wall",
    **_THRESHOLD, "MinTRESPerJob": "min_tres",
}  # fmt: skip


def dump(manager: Manager, words: list[str]) -> Run[None]:
    call, cluster, path = manager.call, "", ""
    for word in map(Word.of, words):
        if word.value is None or abbreviates(word.key, "Cluster", 1):
            cluster = word.whole if word.value is None else word.value
        elif abbreviates(word.key, "File", 1):
            path = word.value
        else:
            manager.complain(f" Unknown option: {word.whole}")
    if not cluster:
        manager.abort(" We need a cluster to dump.")
    if cluster.lower() != call.site.name.lower():
        manager.abort(f" Cluster {cluster} doesn't exist.")
    if not path:
        path = f"./{cluster}.cfg"
        manager.out(f" No filename given, using {path}.")
    if not manager.contents.is_operator:
        manager.abort(" Your user does not have sufficient privileges to dump clusters.")
    entries = list(_entries(manager.contents.records, call.site.name, call.release))
    try:
        yield WriteFile(path, _HEADER + "".join(f"{entry}\n" for entry in entries))
    except OSError as error:
        manager.abort(f"Can't open file {path}, {error.strerror}", status=manager.has(changes.DUMP_HAS_QOS))
    if "quiet" not in manager.switches:
        for entry in entries:
            call.info(entry)


def _entries(database: Database, cluster: str, release: Release) -> Iterator[str]:
    """Each is one line, except that the lines of the QOS go with the cluster's."""
    qos = [_qos_line(each, release) for each in database.qos.values() if release.has(changes.DUMP_HAS_QOS)]
    yield "\n".join([*qos, _line("Cluster", cluster, _association_settings(database.root, release))])
    families: dict[int, list[Association]] = {}
    for _, each in database.walk():
        families.setdefault(each.parent_id, []).append(each)
    for _, parent in database.walk():
        if parent.id in families:
            yield _line("Parent", parent.account, {})
            yield from (_member_line(database, each, release) for each in families[parent.id])


def _line(kind: str, name: str, settings: Mapping[str, object]) -> str:
    """Settings without a value are left out."""
    given = (f":{key}={value}" for key, value in settings.items() if value not in (None, "", "''"))
    return f"{kind} - '{name}'{''.join(given)}"


def _member_line(database: Database, association: Association, release: Release) -> str:
    settings = _association_settings(association, release)
    if not association.user:
        account = database.accounts[association.account]
        own = {"Description": f"'{account.description}'", "Organization": f"'{account.organization}'"}
        return _line("Account", account.name, {**own, **settings})
    user = database.users[association.user]
    own = {
        "Partition": f"'{association.partition}'",
        "DefaultAccount": f"'{user.default_account}'",
        "AdminLevel": "" if user.admin_level == "None" else f"'{user.admin_level}'",
        "Coordinator": f"'{','.join(user.coordinator_of)}'",
    }
    return _line("User", user.name, {**own, **settings})


def _association_settings(association: Association, release: Release) -> dict[str, object]:
    keys = ASSOCIATION_LIMITS | (_THRESHOLD if release.has(changes.DUMP_HAS_QOS) else {})
    return {
        "DefaultQOS": f"'{association.default_qos}'",
        "Fairshare": association.shares,
        **_limits(association.limits, keys),
        "Priority": association.priority,
        "QOS": f"'{','.join(association.qos)}'",
    }


def _limits(limits: Limits, keys: Mapping[str, str]) -> dict[str, object]:
    values = {name: getattr(limits, key) for name, key in keys.items()}
    return {
        name: format_amounts(value) if isinstance(value, dict) else value for name, value in values.items()
    }


def _qos_line(qos: Qos, release: Release) -> str:
    settings = {
        "Description": f"'{qos.description}'",
        "Flags": f"'{flags_text(qos, release)}'",
        "GraceTime": qos.grace_time or None,
        **_limits(qos.limits, _GROUP_LIMITS_OF_QOS),
        "LimitFactor": real_text(qos.limit_factor),
        **_limits(qos.limits, _OTHER_LIMITS_OF_QOS),
        "Preempt": f"'{','.join(qos.preempt)}'",
        "PreemptMode": "" if qos.preempt_mode == NORMAL_QOS.preempt_mode else f"'{qos.preempt_mode}'",
        "PreemptExemptTime": qos.preempt_exempt_time,
        "Priority": qos.priority or None,
        "UsageFactor": "" if qos.usage_factor == 1 else real_text(qos.usage_factor),
        "UsageThreshold": real_text(qos.usage_threshold),
    }
    return _line("QOS", qos.name, settings)
