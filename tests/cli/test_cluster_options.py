import json
import shlex

import pytest

from fakeslurm.cli import check, client_runs
from fakeslurm.cli.cluster_options import ClusterOptions
from tests.shell import PATIENCE, fakeslurm

pytestmark = pytest.mark.usefixtures("work")


def header(path):
    return json.loads(path.read_text().partition("\n")[0])


def test_check_applies_them_to_every_scenario_and_repeats_them(work):
    options = ["--fault", "submit-noise:cluster_suffix=true", "--seed", "0", "--speed", "2.0"]
    options += ["--clock", "manual", "--slurm-version", "22.05"]
    script = "sbatch --hold --parsable --wrap true; sinfo -V; fakeslurm advance 1h"
    scenarios = ["-s", "healthy", "-s", "no-accounting"]
    result = fakeslurm("check", *scenarios, *options, "--keep", "logs", "--", "sh", "-c", script)
    for name in "healthy", "no-accounting":
        assert (work / f"logs/{name}.log").read_text().startswith("1;fake\nslurm 22.05")
        assert header(work / f"logs/{name}.jsonl")["rerun"][2:-4] == ["-s", name, *options]
    assert f"Reproduce: fakeslurm check -s healthy {shlex.join(options)} -- sh" in result.stdout
    assert "(60 min)" in result.stderr


def test_a_fault_on_accounting_is_left_out_where_there_is_none():
    loaded = check._load(["healthy", "no-accounting"], ClusterOptions({"faults": ("accounting-lag",)}))
    assert [(len(scenario.faults), options.arguments()) for scenario, options in loaded.values()] == [
        (1, ["--fault", "accounting-lag"]),
        (0, []),
    ]


def test_it_is_left_out_so_in_the_whole_library_too():
    loaded = check._load([], ClusterOptions({"faults": ("accounting-lag",)}))
    assert [len(loaded[name][0].faults) for name in ("healthy", "no-accounting")] == [1, 0]
    assert "token-expiry" not in loaded


def test_check_warns_of_faults_that_the_site_spoils(capsys):
    check._load(["accounting-lag"], ClusterOptions({"site": "small-lab"}))
    assert "some faults cannot fire in accounting-lag" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (["-s", "no-accounting", "--fault", "accounting-lag"], "has no accounting"),
        (["--fault", "lost-replay"], "lost-reply"),
        (["--parallel", "all"], "neither a number nor auto"),
        (["--parallel", "0"], "0 is not in the range"),
    ],
)
def test_a_mistake_stops_check_before_anything_runs(work, invoke, options, words):
    result = invoke("check", *options, "--", "touch", "ran")
    assert (result.exit_code, list(work.iterdir())) == (2, [])
    assert words in result.stderr


def test_parallel_auto_runs_a_copy_on_each_core(invoke, monkeypatch):
    monkeypatch.setattr(client_runs, "usable_cores", lambda: 2)
    meet = "sinfo; echo >>here; until [ $(wc -l <here) = 2 ]; do sleep 0.02; done"
    options = ["-s", "healthy", "-s", "default", "--parallel", "auto", "--clock", "real"]
    assert invoke("check", *options, "--timeout", PATIENCE // 2, "--", "sh", "-c", meet).exit_code == 0
