"""What lies past a limit of docs/limits.md is refused, within 2 GB and without working on it."""

import os
import resource

import psutil
import pytest

from fakeslurm import Cluster
from fakeslurm.model.control import admission
from fakeslurm.site.description import DEFAULT_SITE
from tests.fuzz.targets import MEMORY_CAP, cpu_limit
from tests.harness import Harness
from tests.shell import fakeslurm

WRAP = "--wrap", "true"
TOO_LONG = "Pathname of a file, directory or other parameter too long"
TOO_LARGE = "fakeslurm does not model a listing of more than 128 MB"


@pytest.fixture(autouse=True)
def _capped():
    """The CPU limit turns a hang into a failure; it is no measure of speed."""
    soft, hard = resource.getrlimit(resource.RLIMIT_AS)
    resource.setrlimit(resource.RLIMIT_AS, (psutil.Process().memory_info().vms + MEMORY_CAP, hard))
    with cpu_limit(15):
        yield
    resource.setrlimit(resource.RLIMIT_AS, (soft, hard))


@pytest.mark.parametrize(
    ("argv", "status", "message"),
    [
        (["sbatch", "--array=0-99999999999", *WRAP], 1, "Invalid job array specification"),
        (["sbatch", "--array=0-1001", *WRAP], 1, "Invalid job array specification"),
        (["sbatch", "-w", "n[1-99999999999]", *WRAP], 1, "Invalid node list specified"),
        (["scontrol", "show", "hostnames", "n[1-65537]"], 0, "Invalid hostlist"),
        (["scontrol", "show", "hostnames", "n[1-65536]x[1-65536]"], 0, "Invalid hostlist"),
        (["scontrol", "show", "hostnames", "n" * 1025 + "[1-65536]"], 0, "Invalid hostlist"),
        (["scontrol", "show", "hostnames", "n[1-65536]x[1-4]" + "[000001]" * 500], 0, "Invalid hostlist"),
        (["sbatch", "-N", ",".join(f"{n}-65535" for n in range(9, 20000)), *WRAP], 1, "ode"),
        (["scontrol", "show", "hostnames", "[" * 500_000], 0, "Invalid hostlist"),
        (["sbatch", "--wrap", "#" * (4 << 20)], 1, TOO_LONG),
        (["sbatch", "-J", "x" * 1025, *WRAP], 1, TOO_LONG),
        (["sbatch", "-o", "x" * 4097, *WRAP], 1, TOO_LONG),
        (["sbatch", "-d", "afterok" + ":1_[0-1000]" * 9999, *WRAP], 1, "Job dependency problem"),
        (["srun", "-O", "-N1", "-n513", "true"], 1, "Task count specification invalid"),
        (["scancel", "1_[0-99999999999]"], 1, "Invalid job id"),
        (["squeue", "-o", "%999999999j"], 70, TOO_LARGE),
        (["sinfo", "-O", "nodelist:999999999"], 70, TOO_LARGE),
        (["sacct", "-o", "jobid%100001"], 1, "no column wider than 100000"),
        (["sacct", "-o", "jobid%100000," * 9999], 70, TOO_LARGE),
        (["sacct", "-P", "--delimiter", "|" * 99999, "-o", "jobid," * 9999], 70, TOO_LARGE),
    ],
    ids=lambda value: " ".join(value)[:40] if isinstance(value, list) else "",
)
def test_a_command_refuses(argv, status, message):
    harness = Harness()
    harness.submit("--hold", "--array=0-1000")
    result = harness.run(*argv)
    assert (result.status, result.stdout) == (status, "")
    assert message in result.stderr


def test_a_full_queue_refuses_jobs_until_it_has_room(monkeypatch):
    monkeypatch.setattr(admission, "MAX_UNFINISHED_JOBS", 10)
    harness = Harness()
    harness.submit("--hold", "--array=1-10")
    refused = harness.run("sbatch", *WRAP)
    assert refused.stderr == "sbatch: fakeslurm does not model a queue of more than 10 jobs\n"
    harness.output("scancel", "1_1")
    assert harness.submit()


def test_more_jobs_than_there_are_ids_above_the_first():
    harness = Harness(first_job_id=DEFAULT_SITE.max_job_id - 2)
    assert [int(harness.submit("--hold")) for _ in range(4)] == [
        DEFAULT_SITE.max_job_id - 2,
        DEFAULT_SITE.max_job_id - 1,
        1,
        2,
    ]


def test_endless_files_are_not_read_to_their_end(fake_slurm):
    assert "does not look like a batch script" in fake_slurm.command("sbatch", "/dev/zero").stderr
    assert "is too large" in fake_slurm.command("srun", "--multi-prog", "/dev/zero").stderr
    endless = fake_slurm.command("scontrol", "show", "hostlist", "/dev/zero")
    assert endless.stderr == "scontrol: fakeslurm does not model an input of more than 64 MB\n"


@pytest.mark.parametrize(
    ("argv", "message"),
    [
        (["run", "-s", "huge.toml", "true"], "at most 20000 nodes"),
        (["run", "-s", "/dev/zero", "true"], "at most 4 MB"),
        (["audit", "/dev/zero"], "at most 64 MiB"),
    ],
)
def test_fakeslurm_exits_2(work, argv, message):
    (work / "huge.toml").write_text('[cluster]\nnodes = [{ names = "n[1-99999999999]" }]\n')
    result = fakeslurm(*argv)
    assert result.returncode == 2
    assert message in result.stderr


def test_no_cluster_starts_where_its_commands_could_not_run(monkeypatch):
    monkeypatch.setattr(os, "access", lambda _path, _mode: False)  # as on a file system mounted noexec
    with pytest.raises(PermissionError, match="set TMPDIR"), Cluster():
        pass
