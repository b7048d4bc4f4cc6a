"""`sacctmgr show configuration`: the settings of a default installation."""

from collections.abc import Iterator

from fakeslurm.commands.invocation import Invocation
from fakeslurm.commands.layout import NULL

_PLUGINS = "/usr/lib/slurm"
_PORT = 6819
_ARCHIVED = ("Events", "Jobs", "Resvs", "Script", "Steps", "Suspend", "TXN", "Usage")
_PURGED = ("Event", "Job", "Resv", "Step", "Suspend", "TXN", "Usage")
_ONLY_NEW = ("DisableCoordDBD", "HashPlugin", "TLSParameters", "TLSType")


def configuration_lines(call: Invocation) -> Iterator[str]:
    old = call.release.is_old
    yield f"Configuration data as of {call.format_moment(call.now)}"
    for name, value in _client_settings(call).items():
        # Slurm pads this one name a place further than the rest.
        yield f"{name}  = {value}" if name == "AccountingStorageBackupHost" else f"{name:22} = {value}"
    yield "\nSlurmDBD configuration:"
    for name, value in _daemon_settings(call, "No" if old else "no").items():
        if not (old and name in _ONLY_NEW):
            yield f"{name:22} = {value}"


def _client_settings(call: Invocation) -> dict[str, object]:
    return {
        "AccountingStorageBackupHost": NULL,
        "AccountingStorageHost": "localhost",
        "AccountingStorageParameters": NULL,
        "AccountingStoragePass": NULL,
        "AccountingStoragePort": _PORT,
        "AccountingStorageType": "accounting_storage/slurmdbd",
        "AccountingStorageUser": "N/A",
        "AuthType": "auth/munge",
        "MessageTimeout": "10 sec",
        "PluginDir": _PLUGINS,
        "PrivateData": "none",
        "SlurmUserId": "root(0)",
        "SLURM_CONF": "/etc/slurm/slurm.conf",
        "SLURM_VERSION": call.release.full_name,
        "TCPTimeout": "2 sec",
        "TrackWCKey": "No",
    }


def _daemon_settings(call: Invocation, no: str) -> dict[str, object]:
    return {
        "AllowNoDefAcct": no,
        "ArchiveDir": "/tmp",
        **{f"Archive{what}": NULL if what == "Script" else no for what in _ARCHIVED},
        "AuthAltTypes": NULL,
        "AuthAltParameters": NULL,
        "AuthInfo": NULL,
        "AuthType": "auth/munge",
        "BOOT_TIME": call.format_moment(call.cluster.inventory.boot_time),
        "CommitDelay": no,
        "CommunicationParameters": "NoInAddrAny",
        "DbdAddr": "127.0.0.1",
        "DbdBackupHost": NULL,
        "DbdHost": "localhost",
        "DbdPort": _PORT,
        "DebugFlags": NULL,
        "DebugLevel": "info",
        "DebugLevelSyslog": NULL,
        "DefaultQOS": NULL,
        "DisableCoordDBD": no,
        "HashPlugin": "hash/k12",
        "LogFile": "/var/log/slurm/slurmdbd.log",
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
        "StoragePort": 3306,
        "StorageType": "accounting_storage/mysql",
        "StorageUser": "root",
        "TCPTimeout": "2 secs",
        "TLSParameters": NULL,
        "TLSType": "tls/none",
        "TrackWCKey": no,
        "TrackSlurmctldDown": no,
    }
