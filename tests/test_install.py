"""Installing the package as users do. These need a package index."""

import os
import re
import shutil
import sys
import tempfile
import tomllib
from pathlib import Path

import pytest

from tests.shell import ROOT, output, run

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("work")]
JOB = "sbatch --parsable --wait --wrap 'echo hello'; cat slurm-1.out"
A_DAY = "run", "--clock", "virtual", "--", "sbatch", "--wait", "--wrap", "sleep 1d"


def install(folder, *requirements, python=sys.executable):
    """With our pip, since giving the new environment one of its own takes longer than all the rest."""
    output(python, "-m", "venv", "--without-pip", folder)
    pip = sys.executable, "-m", "pip", "--python", folder
    output(*pip, "install", "--quiet", "--no-compile", *requirements, timeout=None)
    return folder / "bin/fakeslurm"


def assert_works(fakeslurm, has_compiler=True, **how):
    assert run(fakeslurm, *A_DAY, **how).returncode == (0 if has_compiler else 2)
    assert output(fakeslurm, "run", "-s", "many-users", "--", "sh", "-c", JOB, **how) == "1\nhello\n"
    assert len(output(fakeslurm, "scenarios", **how).splitlines()) == len([*ROOT.glob("scenarios/*.toml")])
    refused = run("sh", "-c", 'eval "$("$0" start -s typo)"; sbatch', fakeslurm, **how)
    assert "sbatch: fakeslurm: the cluster did not start" in refused.stderr
    assert "pass" in output(fakeslurm, "replay", "lost-reply", "--report", "report.html", **how)
    assert "not a fakeslurm journal" in run(fakeslurm, "audit", "report.html", **how).stderr


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    output(sys.executable, "-m", "pip", "wheel", "--quiet", "--no-deps", "-w", folder, ROOT, timeout=None)
    return next(folder.glob("*.whl"))


def test_from_a_wheel_with_the_lowest_dependencies(work, wheel):
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    lowest = [re.sub(">=", "==", requirement) for requirement in project["dependencies"]]
    fakeslurm = install(work / "my venv", wheel, *lowest)
    assert_works(fakeslurm)
    assert [*work.glob("my venv/lib/*/site-packages/fakeslurm/py.typed")]
    assert not [*fakeslurm.parent.glob("s*")]


def test_a_wheel_is_tagged_for_its_platform(wheel):
    assert re.search(rf"-py3-none-\w*linux\w*_{os.uname().machine}\.whl$", wheel.name)


def test_from_a_git_url(work):
    assert_works(install(work / "my venv", f"git+{ROOT.as_uri()}"))


def test_from_an_sdist_with_no_compiler_and_then_with_one(work, monkeypatch):
    monkeypatch.setenv("CC", "no-such-compiler")
    python = install(work / "my venv", "build").with_name("python")
    output(python, "-m", "build", "--outdir", work, ROOT, timeout=None)  # the wheel comes from the sdist
    [wheel] = work.glob("*-py3-none-any.whl")
    fakeslurm = install(work / "my venv", wheel)
    assert_works(fakeslurm, has_compiler=False)
    advice = run(fakeslurm, *A_DAY).stderr.partition("and then run: ")[2]
    monkeypatch.delenv("CC")
    output("sh", "-c", advice)
    output(fakeslurm, *A_DAY)


@pytest.mark.skipif(os.geteuid() != 0, reason="the other tests already run without root")
def test_as_a_user_who_is_not_root(wheel):
    python = shutil.which("python3", path=os.defpath)  # ours may lie in root's home
    same = f"import sys; print(sys.version_info[:2] == {sys.version_info[:2]})"
    if not python or output(python, "-c", same) != "True\n":
        pytest.skip("the system has no Python of this version")
    with tempfile.TemporaryDirectory(dir="/tmp") as name:
        home = Path(name)
        fakeslurm = install(home / "venv", wheel, python=python)
        shutil.chown(home, "nobody")
        assert_works(fakeslurm, user="nobody", cwd=home, env={"PATH": os.defpath})
