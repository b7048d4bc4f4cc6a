"""For `real-slurm`: turns a site's slurm.conf into lines for a private cluster on loopback.

    real_site.py SLURM_CONF DIR FIRST_NODE_PORT

It prints the lines, writes DIR/etc/gres.conf, and lists in DIR/nodes the nodes that need a slurmd.
It shares no code with fakeslurm's own reader, which is compared with the cluster that comes of it.
"""

import glob
import re
import sys
from collections.abc import Iterator
from pathlib import Path

MOST_NODES = 25
# Whatever names a host, a port, a file, a program or a plugin that needs the machine's help.
PLUMBING = re.compile(
    r"(?<!\S)(?:\w*(?:Host|Hostname|Addr|Port|PortRange|File|Dir|Location|Program|Prog|Pass|Loc|Plugins?|Prolog"
    r"|Epilog|Debug)|(?:Pro|Epi)logSlurmctld|ControlMachine|BackupController|Slurmd?User|Auth\w+|C(?:red|rypto)Type"
    r"|AccountingStorageUser|Slurm(?:ctl)?dParameters|CommunicationParameters|ProctrackType|TaskPluginParam"
    r"|Mpi\w+|SwitchType|Job(?:Comp|Container|AcctGather)\w+|AcctGather\w+|Suspend\w+|Resume\w+|HealthCheck\w+"
    r'|PlugStackConfig|BurstBufferType|Topology\w+|TmpFS|DebugFlags|LaunchParameters)\s*=\s*(?:"[^"]*"|\S*)',
    re.IGNORECASE,
)


def lines_of(path: Path) -> Iterator[str]:
    text = re.sub(r"(?<!\\)#.*", "", path.read_text())
    for line in re.sub(r"\\[ \t]*\n", "", text).splitlines():
        if included := re.fullmatch(r"\s*include\s+(\S+)\s*", line, re.IGNORECASE):
            for name in sorted(glob.glob(str(path.parent / included[1]))):
                yield from lines_of(Path(name))
        elif line.strip():
            yield line.strip()


def keys_of(line: str) -> dict[str, str]:
    return {key.lower(): value.strip('"') for key, value in re.findall(r'(\w+)\s*=\s*("[^"]*"|\S*)', line)}


def expand(hostlist: str) -> Iterator[str]:
    for item in re.findall(r"(?:[^,\[]|\[[^]]*\])+", hostlist):
        if not (parts := re.fullmatch(r"([^[]*)\[([^]]*)\](.*)", item)):
            yield item
            continue
        for first, last in re.findall(r"(\d+)(?:-(\d+))?", parts[2]):
            for number in range(int(first), int(last or first) + 1):
                yield from expand(f"{parts[1]}{number:0{len(first)}}{parts[3]}")


def devices(files: str, folder: Path) -> str:
    """Slurm ignores a GPU that has no device file, but any device will do."""
    moved = re.sub(r"/dev/(?:\w+/)*", f"{folder}/dev/", files)
    for path in map(Path, expand(moved)):
        if not path.is_symlink():
            path.symlink_to("/dev/null")
    return moved


def gres_lines(node: str, gres: str, folder: Path) -> Iterator[str]:
    gpus = 0
    for name, kind, count in re.findall(r"(\w+)(?::([A-Za-z][\w.-]*))?(?::(\d+[KMG]?))?", gres):
        line = f"NodeName={node} Name={name} {kind and f'Type={kind}'}"
        if name == "gpu":
            first, gpus = gpus, gpus + int(count or 1)
            yield f"{line} File={devices(f'/dev/gpu[{first}-{gpus - 1}]', folder)}"
        else:
            yield f"{line} Count={count or 1}"


def main(conf: Path, folder: Path, first_port: int) -> None:
    defaults: dict[str, str] = {}
    nodes: list[str] = []
    running, gres = [], []
    for written in lines_of(conf):
        line = PLUMBING.sub("", written)
        keys = keys_of(line)
        if keys.get("nodename", "").upper() == "DEFAULT":
            defaults |= keys
        elif "nodename" in keys:
            keys = defaults | keys
            for name in expand(keys["nodename"]):
                own = re.sub(r"(?i)^NodeName\s*=\s*\S+", f"NodeName={name}", line)
                print(f"{own} NodeHostname=localhost NodeAddr=127.0.0.1 Port={first_port + len(nodes)}")
                nodes.append(name)
                if keys.get("state", "").upper() not in ("FUTURE", "CLOUD"):
                    running.append(name)
                gres += gres_lines(name, keys.get("gres", ""), folder)
            continue
        print(line)
    if len(nodes) > MOST_NODES:
        sys.exit(f"{conf}: a private cluster can have at most {MOST_NODES} nodes")
    given = list(lines_of(path)) if (path := conf.with_name("gres.conf")).exists() else []
    if given and not any("autodetect" in line.lower() for line in given):
        gres = [re.sub(r"(?i)(?<=File=)\S+", lambda files: devices(files[0], folder), line) for line in given]
    if gres:
        (folder / "etc" / "gres.conf").write_text("".join(f"{line}\n" for line in gres))
    (folder / "nodes").write_text("".join(f"{name}\n" for name in running))


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]), int(sys.argv[3]))
