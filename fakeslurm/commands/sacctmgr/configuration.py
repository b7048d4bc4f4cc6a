"""`sacctmgr show configuration`: the settings of a default installation."""

from collections.abc import Iterator

from fakeslurm.commands.invocation import Invocation
from fakeslurm.releases import changes
from fakeslurm.rpc.database import DatabaseContents
from fakeslurm.rpc.resource_text import NULL

_PLUGINS = "/usr/lib/slurm"
_ARCHIVED = ("Events", "Jobs", "JobScript", "JobEnv", "Resvs", "Script", "Steps", "Suspend", "TXN", "Usage")
_PURGED = ("Event", "Job", "Resv", "Step", "Suspend", "TXN", "Usage", "JobScript", "JobEnv")
_SINCE = {
    "DisableCoordDBD": changes.COORDINATORS_CAN_BE_DISABLED,
    "HashPlugin": changes.HASH_PLUGIN,
    "StoragePassScript": changes.DATABASE_STORAGE_NOT_SHOWN,
    **dict.fromkeys(("TLSParameters", "TLSType"), changes.TLS_PLUGIN),
    **dict.fromkeys(("ArchiveJobScript", "ArchiveJobEnv"), changes.SCRIPTS_ARCHIVED_APART),
    **dict.fromkeys(("PurgeJobScriptAfter", "PurgeJobEnvAfter"), changes.SCRIPTS_ARCHIVED_APART),
    **dict.fromkeys(
        ("DisableArchiveCommands", "DisableRollups", "MaxPurgeLimit"), changes.DATABASE_UPKEEP_SETTINGS
    ),
}
_OWN_STORAGE = {
    "StorageHost": "localhost",
    "StorageLoc": "",
    "StorageType": "accounting_storage/slurmdbd",
    "StorageUser": "",
}


def configuration_lines(call: Invocation, database: DatabaseContents) -> Iterator[str]:
    has = call.release.has
    yield f"Configuration data as of {call.format_moment(call.now)}"
    for name, value in _client_settings(call).items():
        if name == "AccountingStorageBackupHost":
            yield f"{name}  = {value}"  # Slurm pads this one name a place further than the rest
        elif name != "AccountingStorageUser" or not has(changes.STORAGE_USER_REMOVED):
            yield f"{name:22} = {value}"
    yield "\nSlurmDBD configuration:"
    settings = _daemon_settings(call, database) | (
        _OWN_STORAGE if has(changes.DATABASE_STORAGE_NOT_SHOWN) else {}
    )
    for name, value in settings.items():
        if name not in _SINCE or has(_SINCE[name]):
            yield f"{name:22} = {value}"


def _client_settings(call: Invocation) -> dict[str, object]:
    return {
        "AccountingStorageBackupHost": NULL,
        "AccountingStorageHost": "localhost",
        "AccountingStorageParameters": NULL,
        "AccountingStoragePass": NULL,
        "AccountingStoragePort": call.site.database_port,
        "AccountingStorageType": "accounting_storage/slurmdbd",
        "AccountingStorageUser": "N/A",
        "AuthType": "auth/munge",
        "MessageTimeout": f"{call.site.message_timeout} sec",
        "PluginDir": _PLUGINS,
        "PrivateData": "none",
        "SlurmUserId": "root(0)",
        "SLURM_CONF": "/etc/slurm/slurm.conf",
        "SLURM_VERSION": call.release.full_name,
        "TCPTimeout": "2 sec",
        "TrackWCKey": "No",
    }


def _daemon_settings(call: Invocation, database: DatabaseContents) -> dict[str, object]:
    no = "no" if call.release.has(changes.CONFIG_BOOLEANS_IN_LOWER_CASE) else "No"
    return {
        "AllowNoDefAcct": no,
        "ArchiveDir": "/tmp",
        **{f"Archive{what}": NULL if what == "Script" else no for what in _ARCHIVED},
        "AuthAltTypes": NULL,
        "AuthAltParameters": NULL,
        "AuthInfo": NULL,
        "AuthType": "auth/munge",
        "BOOT_TIME": call.format_moment(database.boot_time),
        "CommitDelay": 0 if call.release.has(changes.COMMIT_DELAY_SHOWN_AS_NUMBER) else no,
        "CommunicationParameters": "NoInAddrAny",
        "DbdAddr": "127.0.0.1",
        "DbdBackupHost": NULL,
        "DbdHost": "localhost",
        "DbdPort": call.site.database_port,
        "DebugFlags": NULL,
        "DebugLevel": "info",
        "DebugLevelSyslog": NULL,
        "DefaultQOS": NULL,
        "DisableCoordDBD": no,
        "DisableArchiveCommands": no,
        "DisableRollups": no,
        "HashPlugin": "hash/k12",
        "LogFile": "/var/log/slurm/slurmdbd.log",
        "MaxPurgeLimit": 50000,
        "MaxQueryTimeRange": "UNLIMITED",
        "MessageTimeout": "10 secs",
        "Parameters": NULL,
        "PidFile": "/run/slurmdbd.pid",
        "PluginDir": _PLUGINS,
        "PrivateData": "none",
        **{f"Purge{what}After": "NONE" for what in _PURGED},
        "SLURMDBD_CONF": "/etc/slurm/slurmdbd.conf",
        "SLURMDBD_VERSION": call.release.full_name,
        "SlurmUser": "root(0)",
        "StorageBackupHost": NULL,
        "StorageHost": "127.0.0.1",
        "StorageLoc": "slurm_acct_db",
        "StorageParameters": NULL,
        "StoragePassScript": "",
        "StoragePort": 3306,
        "StorageType": "accounting_storage/mysql",
        "StorageUser": "root",
        "TCPTimeout": "2 secs",
        "TLSParameters": NULL,
        "TLSType": "tls/none",
        "TrackWCKey": no,
        "TrackSlurmctldDown": no,
    }
