"""The real cluster is never reached, and no other user reaches ours."""

import os
import shlex
import shutil
import stat
import sys
import tempfile
from pathlib import Path

import pytest

import fakeslurm
from fakeslurm.commands import COMMANDS, SHADOWED
from fakeslurm.live.isolation.folder import GUARD
from fakeslurm.live.isolation.own_children import is_installed
from fakeslurm.live.isolation.preload import installed_places
from fakeslurm.live.launcher import python_launcher
from tests.shell import FAKESLURM, ROOT, copy_of_checkout, needs_native, on_cluster, output, run

NOBODY = 65534
needs_root = pytest.mark.skipif(os.geteuid() != 0, reason="only root can act as another user")


def test_no_decoy_runs_from_the_client_or_from_a_job(work, decoys):
    calls = [f"{command} -v" if command == "seff" else f"{command} -V" for command in COMMANDS]
    versions = ["seff Version 2.1" if command == "seff" else "slurm 24.11.5" for command in COMMANDS]
    (work / "all.sh").write_text("\n".join(["#!/bin/sh", *calls, "exit 0\n"]))
    result = on_cluster("""
        sh all.sh
        for export in ALL NONE NIL HOME "PATH=$HOME:/usr/bin:/bin"; do
          sbatch -W -o jobs.out --open-mode append --export "$export" all.sh >/dev/null
        done
        srun --export NONE /bin/sh all.sh
        cat jobs.out
        srun --export "PATH=$HOME" sbatch -V
    """)
    assert not decoys.exists()
    assert result.stdout.splitlines() == [*versions * 7, "slurm 24.11.5"]


def test_the_checkouts_bin_shadows_the_same_commands():
    programs = {path.name for path in (ROOT / "bin").iterdir() if path.is_file()}
    assert programs == {"fakeslurm", *COMMANDS}


def test_the_guard_shadows_the_same_commands():
    assert {path.name for path in GUARD.iterdir() if os.access(path, os.X_OK)} == {"refuse", *COMMANDS}


def test_an_environment_that_outlives_its_cluster_gets_a_refusal(decoys):
    with fakeslurm.Cluster() as cluster:
        env = cluster.env
    for argv in ["sbatch"], ["bash", "-lc", "sbatch"]:
        result = run(*argv, env=env)
        assert result.returncode == 69
        assert f"sbatch: fakeslurm: the cluster {env['FAKESLURM_CLUSTER']} has stopped" in result.stderr
    assert not decoys.exists()


@needs_root
@pytest.mark.parametrize("private_temporary_folder", [False, True])
def test_a_client_that_drops_its_privileges_is_refused(decoys, work, private_temporary_folder):
    """The package is out of that user's reach too, as it is in root's home."""
    work.chmod(0o700)
    copy_of_checkout(work, "fakeslurm")
    become = f"import os, warnings; os.setuid({NOBODY}); os.execvp('sbatch', ['sbatch'])"
    ways = [
        f"setpriv --reuid {NOBODY} sbatch",
        f"setpriv --reuid {NOBODY} bash -lc sbatch",
        "su -m -s /bin/sh nobody -c sbatch",
        "su -m -s /bin/bash nobody -c sbatch",
        shlex.join([sys.executable, "-c", become]),
    ]
    script = "echo $PATH; cd /; " + "; ".join(f"{way}; echo $?" for way in ways)
    env = {**os.environ, "TMPDIR": str(work)} if private_temporary_folder else None
    result = on_cluster(script, env=env)
    search_path, *statuses = result.stdout.splitlines()
    assert statuses == ["69"] * len(ways)
    assert ["belongs to another user" in line for line in result.stderr.splitlines()] == [True] * len(ways)
    assert not decoys.exists()
    assert not any(map(os.path.exists, search_path.split(":")[:2]))


def test_a_command_that_is_not_modelled_says_so(fake_slurm):
    for command in SHADOWED:
        result = fake_slurm.command(command)
        assert (result.returncode, result.stderr) == (70, f"{command}: fakeslurm does not model {command}\n")


def test_a_real_command_would_find_only_an_invalid_configuration(work):
    env = {**os.environ, "SLURM_CONF": "/etc/slurm/slurm.conf", "SLURM_JOB_ID": "9", "SLURM_NTASKS": "64"}
    result = on_cluster('echo "$SLURM_JOB_ID$SLURM_NTASKS"; cat "$SLURM_CONF"', env=env)
    assert result.stdout.startswith("\n# Invalid on purpose")


def test_commands_work_in_an_empty_environment_and_add_nothing_to_it(fake_slurm, work):
    (work / "job").write_text(f"#!{shutil.which('printenv')} LC_CTYPE\n")
    assert run("env", "-i", fake_slurm.bin / "sbatch", "--wait", "job").stdout == "Submitted batch job 1\n"
    assert fake_slurm.jobs()[0].state == "FAILED"
    assert (work / "slurm-1.out").read_text() == ""


def test_the_folder_is_private(fake_slurm):
    assert stat.S_IMODE(fake_slurm.bin.parent.stat().st_mode) == 0o700


@needs_root
def test_another_user_cannot_connect(fake_slurm):
    connect = 'socket(S, AF_UNIX, SOCK_STREAM, 0); print connect(S, sockaddr_un(shift)) ? "in" : $!'
    command = "perl", "-MSocket", "-e", connect, fake_slurm.bin.parent / "socket"
    assert output(*command, cwd="/", env={"PATH": os.defpath}) == "in"
    assert output(*command, cwd="/", env={"PATH": os.defpath}, user=NOBODY) == "Permission denied"


@needs_root
@pytest.mark.parametrize("kind", ["folder", "link"])
def test_what_another_user_has_planted_is_not_used(fake_slurm, kind):
    with tempfile.TemporaryDirectory(dir="/tmp") as parent:
        planted = Path(parent, "planted")
        if kind == "link":
            planted.symlink_to(fake_slurm.bin.parent)
        else:
            planted.mkdir()
            (planted / "socket").symlink_to(fake_slurm.bin.parent / "socket")
        python_launcher.ServerLink(str(planted)).close()
        os.lchown(planted, NOBODY, NOBODY)
        with pytest.raises(PermissionError):
            python_launcher.ServerLink(str(planted))


ESCAPES = """
for way in 'env -i PATH=$HOME sbatch' '$HOME/sbatch' 'env -i $HOME/sbatch' 'env -u LD_PRELOAD $HOME/sbatch' \\
    'env -i /bin/sh -c "PATH=$HOME; sbatch \\$0"' 'perl -e "%ENV = (); exec @ARGV" $HOME/sbatch' \\
    'python -ISc "import subprocess, sys; subprocess.run(sys.argv[1:], env={})" $HOME/sbatch' \\
    'python -ISc "import os, sys; os.posix_spawn(sys.argv[1], sys.argv[1:], {}); os.wait()" $HOME/sbatch' \\
    'python -ISc "import os, sys; os.environ.clear(); os.system(sys.argv[1])" "$HOME/sbatch -V"' \\
    'elsewhere/sbatch' 'srun env -i $HOME/sbatch'; do
  eval "$way -V"
done
"""


@needs_native
@pytest.mark.parametrize("clock", ["real", "manual", "virtual"])
def test_the_library_leads_every_way_round_path_to_the_cluster(decoys, work, clock):
    (work / "elsewhere").mkdir()
    shutil.copy(shutil.which("false"), work / "elsewhere/sbatch")  # a compiled one, which is not on PATH
    assert on_cluster(ESCAPES, "--clock", clock).stdout.splitlines() == ["slurm 24.11.5"] * 11
    assert not decoys.exists()


@needs_native
def test_it_does_so_under_check_too(decoys):
    script = "env -i $HOME/sbatch -W --wrap true"
    assert "pass" in output(*FAKESLURM, "check", "-s", "healthy", "--", "sh", "-c", script)
    assert not decoys.exists()


@needs_native
def test_a_wrapper_of_the_users_own_still_runs(decoys, work):
    (work / "sbatch").write_text('#!/bin/sh\necho wrapped; exec "$HOME/sbatch" "$@"\n')
    (work / "sbatch").chmod(0o755)
    assert on_cluster("PATH=.:$PATH sbatch -V").stdout == "wrapped\nslurm 24.11.5\n"


@needs_native
def test_the_library_and_the_fixture_agree_on_what_is_an_installed_slurm(work, monkeypatch):
    script, program = b"#!/bin/sh\nexit 7\n", Path(shutil.which("false")).read_bytes()
    files = {"on-path": script, "wrapper": script, "compiled": program, "not-executable": program}
    for name, content in files.items():
        (work / name).mkdir()
        (work / name / "sbatch").write_bytes(content)
        (work / name / "sbatch").chmod(0o644 if name == "not-executable" else 0o755)
    for name, target in ("link", "on-path"), ("link-to-wrapper", "wrapper"), ("broken-link", "nowhere"):
        (work / name).mkdir()
        (work / name / "sbatch").symlink_to(work / target / "sbatch")
    monkeypatch.setenv("PATH", f"{work}/on-path:{os.environ['PATH']}")
    programs = sorted(folder / "sbatch" for folder in work.iterdir())
    redirected = on_cluster('for it in */sbatch; do "$it" -V >&2 && echo "${it%/*}"; done; true').stdout
    places = installed_places(os.environ["PATH"])
    refused = [program.parent.name for program in programs if is_installed(program, places)]
    assert sorted(redirected.split()) == refused == ["compiled", "link", "on-path"]


def test_the_fixture_refuses_to_start_an_installed_command(work):
    (work / "test_it.py").write_text("""
import os, subprocess, pytest

REAL = os.environ["DECOYS"]

@pytest.mark.parametrize("call", [
    lambda: subprocess.run([f"{REAL}/sbatch"]),
    lambda: subprocess.run(["./sbatch"], cwd=REAL),
    lambda: subprocess.run(["sbatch"], env={"PATH": REAL}),
    lambda: os.posix_spawn(f"{REAL}/sbatch", ["sbatch"], {}),
    lambda: os.execv(f"{REAL}/sbatch", ["sbatch"]),
])
def test_refused(fake_slurm, call):
    with pytest.raises(PermissionError, match="not the test's cluster"):
        call()

def test_through_another_program(fake_slurm):
    if "LD_PRELOAD" in fake_slurm.env:
        for argv in ["/bin/sh", "-c", f"{REAL}/sbatch -V"], ["env", "-i", f"PATH={REAL}", "sbatch", "-V"]:
            assert subprocess.check_output(argv, env={}) == b"slurm 24.11.5\\n"

def test_without_the_fixture_nothing_is_changed():
    assert subprocess.check_output(["env"], env={}) == b""
    assert subprocess.run([f"{REAL}/sbatch"]).returncode == 1
""")
    (work / "installed").mkdir()
    shutil.copy(shutil.which("false"), work / "installed/sbatch")
    env = {**os.environ, "DECOYS": str(work / "installed")}
    assert "7 passed" in output(sys.executable, "-m", "pytest", "-q", env=env)
