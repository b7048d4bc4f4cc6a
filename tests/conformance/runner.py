"""Run one shell case, on real Slurm or on a stand-in, and compare transcripts. See docs/conformance.md.

Standard library only: recording happens where Slurm is installed, which may be a bare chroot.
"""

import contextlib
import difflib
import os
import pwd
import re
import signal
import subprocess
import tempfile
import threading
import time
from collections.abc import Sequence
from pathlib import Path

HERE = Path(__file__).resolve().parent
REAL_SLURM = HERE.parent / "real-slurm"
CLUSTERS = HERE / "clusters"
SITE_FILES = {".conf": "slurm.conf", ".toml": "scenario.toml", ".setup": "setup"}
COMMANDS = (
    "sacct", "sacctmgr", "salloc", "sattach", "sbatch", "sbcast", "scancel", "scontrol", "scrontab", "sdiag",
    "sinfo", "sprio", "squeue", "sreport", "srun", "sshare", "sstat", "strigger",
)  # fmt: skip
SCRUBBED = ("SLURM", "FAKESLURM_", "LC_", "LANG", "TMPDIR", "BASH_ENV", *(f"{c.upper()}_" for c in COMMANDS))
PORTS_PER_CLUSTER = 50
SRUN_PORTS = (10, 24)  # counted from the cluster's first port
REST_PORT = 7  # where real-slurm puts slurmrestd, counted from the cluster's first port
JSON_CASES = ("json-", "rest-")
TIMEOUT = 90
# Schedule at once instead of every few seconds, and keep the periodic backfill pass out of it.
SCHEDULER = "batch_sched_delay=0,sched_min_interval=0,sched_interval=1,bf_interval=3600"
OWN_SCHEDULER = re.compile(r"(?im)^SchedulerParameters=(\S+)")
# Jobs inherit ignored signals, so a recording made under nohup would otherwise differ.
DEFAULT_SIGNALS = ("env", "--default-signal")
GAVE_UP = "[gave up"
INTERRUPTED = threading.Event()  # once it is set, cases end as if their time were up
CALLER = pwd.getpwuid(os.getuid())
USER = CALLER.pw_name
# Who runs a case on real Slurm as an ordinary user. Debian always has this one, and it is as long as "root".
ORDINARY_USER = "uucp"
ENV = {name: value for name, value in os.environ.items() if not name.startswith(SCRUBBED)}
ENV.update(TZ="UTC", LC_ALL="C.UTF-8", USER=USER, LOGNAME=USER)


class CaseError(Exception):
    """The case could not be run, so there is no transcript to compare."""


def mask_timestamp(match: re.Match[str]) -> str:
    """Hide a time that came from the clock; a far-off one was written in the case, so keep it."""
    from_clock = abs(int(match[1]) - time.gmtime().tm_year) <= 1
    return re.sub(r"\d", "#", match[0]) if from_clock else match[0]


def as_root(line: str, caller: pwd.struct_passwd = CALLER) -> str:
    """Rewrite the caller's name and ids to root's, who made the first recordings."""
    name = caller.pw_name
    if not line.startswith("$ "):
        line = line.replace(f" {name[:8]:>8} ", "     root ")  # squeue's USER column
    line = re.sub(rf"(?<![A-Za-z0-9]){re.escape(name)}(?![A-Za-z0-9])", "root", line)
    line = re.sub(
        rf"GroupId=[^ (]+\({os.getgid() if caller == CALLER else caller.pw_gid}\)", "GroupId=root(0)", line
    )
    return re.sub(rf"(\broot\(|UserId=|CANCELLED by ){caller.pw_uid}\b", r"\g<1>0", line)


def normalise(text: str, cwd: Path, caller: pwd.struct_passwd) -> str:
    text = text.replace(str(cwd), "/CWD")
    text = re.sub(r"/[^\s=]*/slurm_script\b", "/SPOOL/slurm_script", text)
    text = re.sub(r"\bslurmstepd-[\w.-]+:", "slurmstepd:", text)  # only multi-slurmd builds add it
    text = re.sub(r"\b(\d{4})-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d{3})?", mask_timestamp, text)
    return "\n".join(as_root(line, caller) for line in text.split("\n"))


def cluster_file(case: Path, suffix: str) -> Path | None:
    """A file of the cluster that the case asks for with a line `# cluster: NAME`, if it does."""
    header = re.search(rb"^# cluster: *(\S+)", case.read_bytes(), re.MULTILINE)
    if not header:
        return None
    name = header[1].decode()
    for folder in case.parent.parent / "clusters" / name, CLUSTERS / name:
        if folder.is_dir():
            path = folder / SITE_FILES[suffix]
            return path if path.exists() else None
    if not all((CLUSTERS / f"{name}{needed}").exists() for needed in (".conf", ".toml")):
        raise CaseError(f"the cluster {name!r} needs {name}.conf and {name}.toml in {CLUSTERS}")
    path = CLUSTERS / f"{name}{suffix}"
    return path if path.exists() else None


def whole_site(case: Path) -> Path | None:
    """The case's slurm.conf, if its cluster is a site of its own and no variant of the default."""
    conf = cluster_file(case, ".conf")
    return conf if conf and conf.name == SITE_FILES[".conf"] else None


def stand_in_site(case: Path) -> Path | None:
    """A stand-in reads the site's slurm.conf, unless a scenario beside it says more than that file can."""
    return None if cluster_file(case, ".toml") else whole_site(case)


def stand_in_scenario(case: Path) -> Path | None:
    """A whole site's accounts.toml goes with its slurm.conf, in place of its setup."""
    accounts = site.with_name("accounts.toml") if (site := stand_in_site(case)) else None
    return accounts if accounts and accounts.exists() else cluster_file(case, ".toml")


def real_caller(case: Path) -> pwd.struct_passwd:
    conf = cluster_file(case, ".conf")
    is_ordinary = conf and re.search(r"^# caller: *ordinary", conf.read_text(), re.MULTILINE)
    return pwd.getpwnam(ORDINARY_USER) if is_ordinary else CALLER


def is_slow(case: Path) -> bool:
    return case.name.startswith(("slow-", "json-slow-", "rest-slow-"))


def applies_to(case: Path, version: str) -> bool:
    """False if the case has a line `# No recording on VERSION, REASON`, or needs JSON that 22.05 lacks."""
    if case.name.startswith(JSON_CASES) and version == "22.05":
        return False
    return not re.search(rf"^# No recording on {re.escape(version)}, \w".encode(), case.read_bytes(), re.M)


def run_case(
    case: Path,
    tmp: Path,
    via: Sequence[str],
    env: dict[str, str],
    timeout: float,
    caller: pwd.struct_passwd = CALLER,
) -> str:
    """Run one case in an empty folder under `tmp` and return its normalised transcript."""
    cwd, script, log = tmp / "cwd", tmp / "case.sh", tmp / "transcript"
    cwd.mkdir()
    if caller != CALLER:
        tmp.chmod(0o711)
        os.chown(cwd, caller.pw_uid, caller.pw_gid)
        via = ["setpriv", f"--reuid={caller.pw_uid}", f"--regid={caller.pw_gid}", "--init-groups", *via]
        env = {**env, "USER": caller.pw_name, "LOGNAME": caller.pw_name, "HOME": str(cwd)}
    json_prelude = [HERE / "json-prelude.sh"] if case.name.startswith(JSON_CASES) else []
    script.write_bytes(b"".join(part.read_bytes() for part in [HERE / "prelude.sh", *json_prelude, case]))
    timeout += 180 if is_slow(case) else 0
    with log.open("ab") as out:  # not a pipe, which a lingering daemon could hold open
        process = subprocess.Popen(
            [*via, "bash", str(script)], cwd=cwd, env=env, start_new_session=True,
            stdin=subprocess.DEVNULL, stdout=out, stderr=out,
        )  # fmt: skip
        deadline = time.monotonic() + timeout
        while process.returncode is None and time.monotonic() < deadline and not INTERRUPTED.is_set():
            with contextlib.suppress(subprocess.TimeoutExpired):
                process.wait(0.2)
        for sig, patience in (signal.SIGTERM, 0), (signal.SIGKILL, 5):
            with contextlib.suppress(subprocess.TimeoutExpired):
                process.wait(patience)
                break
            os.killpg(process.pid, sig)
            out.write(f"{GAVE_UP} on the case: sent {sig.name}]\n".encode())
        process.wait()
    return normalise(log.read_bytes().decode(errors="backslashreplace"), cwd, caller)


def run_on_slurm(case: Path, version: str, port: int, timeout: float = TIMEOUT) -> str:
    """The case's transcript from a new cluster of the installed Slurm, which listens from `port` on."""
    site, caller = whole_site(case), real_caller(case)
    settings_text = conf.read_text() if (conf := cluster_file(case, ".conf")) else ""
    own = OWN_SCHEDULER.findall(settings_text)
    extra = [
        f"SchedulerParameters={','.join([*own, SCHEDULER])}",  # of two for one key, Slurm reads the first
        f"SrunPortRange={port + SRUN_PORTS[0]}-{port + SRUN_PORTS[1]}",
    ]
    if conf and not site:
        extra.append(OWN_SCHEDULER.sub("", settings_text))
    with tempfile.TemporaryDirectory(prefix="conform-") as name:
        tmp = Path(name).resolve()
        cluster = tmp / "cluster"
        env = {**ENV, "SLURM_CONF": f"{cluster}/etc/slurm.conf"}
        settings = {"EXTRA_CONF": "\n".join(extra), "REST": "0", "SITE": str(site or "")}
        settings["CALLER"] = caller.pw_name
        if case.name.startswith("rest-"):
            tmp.chmod(0o711)  # slurmrestd does not run as root, and must read slurm.conf
            env["SLURMRESTD_URL"] = f"http://127.0.0.1:{port + REST_PORT}"
            settings["REST"] = "1"

        def run(*words: object) -> str:
            argv = [*DEFAULT_SIGNALS, *map(str, words)]
            return subprocess.check_output(argv, env=env | settings, text=True)

        try:
            run(REAL_SLURM, "up", cluster, port)
            if f" {version}." not in (found := run("sinfo", "--version")):
                raise CaseError(f"this machine has {found.strip()}")
            if setup := cluster_file(case, ".setup"):
                run("bash", "-e", setup)
            transcript = run_case(case, tmp, DEFAULT_SIGNALS, env, timeout, caller)
            run("scancel", "--quiet", "--user", caller.pw_name)  # so that no job outlives its cluster
            deadline = time.monotonic() + 45
            while run("squeue", "--noheader") and time.monotonic() < deadline:
                time.sleep(0.2)
        except subprocess.CalledProcessError as error:
            raise CaseError(str(error)) from error
        finally:
            run(REAL_SLURM, "down", cluster)
    if GAVE_UP in transcript:
        raise CaseError(f"it did not finish:\n{transcript}")
    return transcript.replace(str(cluster), "/CLUSTER")


def run_on_stand_in(case: Path, via: Sequence[str], timeout: float = TIMEOUT) -> str:
    """The case's transcript from `via`, a command that runs its arguments on a stand-in for Slurm."""
    with tempfile.TemporaryDirectory(prefix="conform-", ignore_cleanup_errors=True) as name:
        tmp = Path(name).resolve()
        # Cases cancel jobs and drain nodes: never let one fall through to an installed Slurm.
        (guard := tmp / "guard").mkdir()
        for command in COMMANDS:
            (guard / command).symlink_to(HERE / "not-provided")
        env = {**ENV, "PATH": f"{guard}{os.pathsep}{ENV['PATH']}"}
        if scenario := stand_in_scenario(case):
            env["FAKESLURM_SCENARIO"] = str(scenario)
        if site := stand_in_site(case):
            env["FAKESLURM_SITE"] = str(site)
            if not scenario and (setup := cluster_file(case, ".setup")):
                env["CALLER"] = USER
                via = [*via, "sh", "-c", 'bash -e "$0" >/dev/null && exec "$@"', str(setup)]
        try:
            transcript = run_case(case, tmp, via, env, timeout)
            return re.sub(
                r"\AWarning: .*slurm\.conf: not modelled.*\n", "", transcript
            )  # said before the case
        except OSError as error:
            raise CaseError(str(error)) from error


def expected_path(case: Path, version: str) -> Path:
    return case.parent.parent / "expected" / version / f"{case.stem}.txt"


def diff(path: Path, actual: str) -> str:
    """A unified diff from the recording at `path` to `actual`; empty when they agree."""
    if not path.exists():
        return f"no recording at {path}\n"
    # as_root on this side too, in case the user's name is an everyday word such as "job".
    old = [as_root(line) for line in path.read_bytes().decode().split("\n")]
    lines = difflib.unified_diff(old, actual.split("\n"), str(path), "actual", lineterm="")
    return "".join(f"{line}\n" for line in lines)


def record(case: Path, version: str, port: int, timeout: float = TIMEOUT) -> str:
    """Record one case, and say how it differs from the last recording."""
    transcript = run_on_slurm(case, version, port, timeout)
    path = expected_path(case, version)
    changes = diff(path, transcript)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(transcript.encode())
    return changes.replace("no recording at", "first recording:", 1)


def check(case: Path, version: str, via: Sequence[str], timeout: float = TIMEOUT) -> str:
    """Run one case through the stand-in, and say how it differs from the recording."""
    return diff(expected_path(case, version), run_on_stand_in(case, via, timeout))
