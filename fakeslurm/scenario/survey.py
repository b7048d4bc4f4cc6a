"""Reading the site of the Slurm on PATH. scontrol's listings are close to slurm.conf, and go to its reader.

Nothing is kept that names another user: no other association, no description, and no node's reason.
"""

import grp
import os
import pwd
import re
import subprocess
import warnings
from collections.abc import Iterator, Sequence
from contextlib import suppress

from fakeslurm.releases import RELEASES, Release
from fakeslurm.scenario import survey_accounts
from fakeslurm.scenario.errors import ScenarioError
from fakeslurm.scenario.format import Scenario
from fakeslurm.scenario.sites import remarks_on
from fakeslurm.scenario.slurm_conf import partitions, settings
from fakeslurm.scenario.slurm_conf.lines import Line, Setting
from fakeslurm.scenario.slurm_conf.reader import SlurmConf
from fakeslurm.scenario.slurm_conf.values import value_of, words
from fakeslurm.site.tres import ALWAYS_TRACKED, TRACKED_WITH_GPUS
from fakeslurm.syntax import hostlist

TIMEOUT = 60  # seconds for each query
OUT_OF_SERVICE = "out of service"

_PAIR = re.compile(r"(?<!\S)(\w+)=(\S*)")
_UNIT = re.compile(r" (?:sec|usec|min|percent|nodes/min)$")
_UNSET = ("(null)", "N/A", "")
_STATES = {"FUTURE": "future", "DRAIN": "drain", "FAIL": "fail", "DOWN": "down", "CLOUD": "cloud"}
_NODE_KEYS = {
    **{
        key: key
        for key in ("NodeName", "Boards", "Sockets", "CoresPerSocket", "ThreadsPerCore", "RealMemory")
    },
    **{key: key for key in ("TmpDisk", "Weight", "Gres", "MemSpecLimit", "CoreSpecCount", "CPUSpecList")},
    "CPUTot": "CPUs",
    "AvailableFeatures": "Features",
}


def survey() -> Scenario:
    """Raises ScenarioError if a query fails. It warns of what is not modelled."""
    config = _config()
    release = _nearest_release(value_of(config, "SLURM_VERSION"))
    records = list(_records("partitions", "PartitionName"))
    conf = SlurmConf(
        "this Slurm", [settings.VOCABULARY.only(config), *_nodes(records), *map(_partition, records)]
    )
    conf.table["slurm_version"] = release.name
    for table, record in zip(conf.table["partitions"], records, strict=True):
        table["node_sets"] = words(record.get("NodeSets", ""))
    named = {group for table in conf.table["partitions"] for group in table.get("allow_groups", ())}
    conf.table["caller_groups"] = sorted(named.intersection(_own_groups()))
    login = pwd.getpwuid(os.getuid()).pw_name
    if conf.table["accounting"]:
        _add_accounting(conf, login)
    elif login != "root":
        conf.table["caller"] = survey_accounts.CALLER
    cluster = conf.cluster()
    for remark in remarks_on(conf, cluster):
        warnings.warn(remark, stacklevel=2)
    return Scenario(description=f"The site {cluster.name}", cluster=cluster)


def _ask(*argv: str) -> str:
    hidden = ("SCONTROL_", "SACCTMGR_", "SLURM_JSON", "SLURM_YAML", "SLURM_TIME_FORMAT")
    environment = {name: value for name, value in os.environ.items() if not name.startswith(hidden)}
    query = " ".join(word for word in argv if not word.startswith("format="))
    try:
        done = subprocess.run(
            argv,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            env=environment,
            timeout=TIMEOUT,
        )
    except FileNotFoundError:
        raise ScenarioError(
            f"there is no {argv[0]} on PATH; run this on your cluster, or give it a slurm.conf"
        ) from None
    except subprocess.TimeoutExpired:
        raise ScenarioError(f"`{query}` gave no answer in {TIMEOUT} seconds") from None
    if done.returncode:
        raise ScenarioError(f"`{query}` failed: {(done.stderr or done.stdout).strip()[:500]}")
    return done.stdout


def _line(pairs: dict[str, str], place: str) -> Line:
    return {key.lower(): Setting(key, value, place) for key, value in pairs.items() if value not in _UNSET}


def _job_defaults(pairs: dict[str, str]) -> dict[str, str]:
    return dict(re.findall(r"(\w+)=(\w+)", pairs.get("JobDefaults", "")))


def _config() -> Line:
    """Those of cgroup.conf and the others follow a blank line."""
    text = _ask("scontrol", "show", "config").partition("\n\n")[0]
    found = re.findall(r"^(\w+)(?:\[[0-9]+\])? *= ?(.*)$", text, re.MULTILINE)
    pairs = {key: _UNIT.sub("", value.strip()) for key, value in found}
    tracked = words(pairs.get("AccountingStorageTRES", ""))
    pairs["AccountingStorageTRES"] = ",".join(
        name for name in tracked if name not in ALWAYS_TRACKED + TRACKED_WITH_GPUS
    )
    if pairs.get("OverTimeLimit") in ("65534", "65535"):
        pairs["OverTimeLimit"] = "UNLIMITED"
    return _line(pairs | _job_defaults(pairs), "scontrol show config")


def _nearest_release(version: str) -> Release:
    series = re.match(r"[0-9]{2}\.[0-9]{2}", version)
    if not series:
        raise ScenarioError("`scontrol show config` does not say which release of Slurm this is")

    def months(name: str) -> int:
        return int(name[:2]) * 12 + int(name[3:])

    nearest = min(RELEASES, key=lambda name: abs(months(name) - months(series[0])))
    if nearest != series[0]:
        warnings.warn(f"Slurm {series[0]} is not imitated; {nearest} is the nearest", stacklevel=3)
    return RELEASES[nearest]


def _records(kind: str, first_key: str) -> Iterator[dict[str, str]]:
    """Free text such as a reason comes last, and may hold anything, so a key's first value counts."""
    for text in _ask("scontrol", "--all", "--future", "--oneliner", "show", kind).split("\n"):
        if text.startswith(f"{first_key}="):
            yield dict(reversed(_PAIR.findall(re.split(" (?:Reason|Comment|Extra)=", text)[0])))


def _nodes(partition_records: list[dict[str, str]]) -> Iterator[Line]:
    """A partition may have nodes that Slurm does not list, such as cloud nodes that are off."""
    lists = (record["Nodes"] for record in partition_records if record.get("Nodes", "") not in _UNSET)
    unlisted = dict.fromkeys(name for text in lists for name in hostlist.expand(text))
    for record in _records("nodes", "NodeName"):
        pairs = {key: record[shown] for shown, key in _NODE_KEYS.items() if shown in record}
        flags = record.get("State", "").split("+")
        pairs["State"] = next((state for flag, state in _STATES.items() if flag in flags), "")
        yield _line(pairs | {"Reason": OUT_OF_SERVICE}, f"the node {record['NodeName']}")
        unlisted.pop(record["NodeName"], None)
    if unlisted:
        yield _line({"NodeName": hostlist.fold(unlisted), "State": "future"}, "the unlisted nodes")


def _partition(record: dict[str, str]) -> Line:
    name = record["PartitionName"]
    pairs = {"PartitionName": name} | record | _job_defaults(record)
    return partitions.VOCABULARY.only(_line(pairs, f"the partition {name}"))


def _own_groups() -> Iterator[str]:
    for gid in {os.getgid(), *os.getgroups()}:
        with suppress(KeyError):
            yield grp.getgrgid(gid).gr_name


def _rows(entity: str, fields: Sequence[str], *conditions: str) -> list[Line]:
    text = _ask("sacctmgr", "-n", "-P", "show", entity, *conditions, f"format={','.join(fields)}")
    cells = (line.split("|") for line in text.splitlines())
    place = f"sacctmgr show {entity}"
    return [_line(dict(zip(fields, row, strict=True)), place) for row in cells if len(row) == len(fields)]


def _add_accounting(conf: SlurmConf, login: str) -> None:
    rows = _rows("qos", list(survey_accounts.QOS_KEYS))
    listed = survey_accounts.qos_tables(rows, conf.unmodelled)
    # A partition's QOS stays, without limits, if sacctmgr hides it.
    names = {table["name"].lower() for table in listed}
    conf.table["qos"] = listed + [table for table in conf.table["qos"] if table["name"] not in names]
    cluster = f"cluster={conf.table.get('name', '')}"
    users = _rows("user", survey_accounts.USER_FIELDS, f"name={login}")
    associations = _rows("assoc", survey_accounts.ASSOCIATION_FIELDS, cluster)
    conf.table |= survey_accounts.membership(login, users[0] if users else {}, associations)
