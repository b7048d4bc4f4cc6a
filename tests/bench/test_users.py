import json

import pytest

from fakeslurm.bench import users
from tests.shell import fakeslurm


def test_every_strategy_finds_the_same_owners_at_its_own_price():
    site = users.BusyCluster(20, users.ListingConditions(jobs=50, lookup_delay=1, preload_delay=0.1))
    results = {strategy: site.list_jobs(strategy) for strategy in users.STRATEGIES}
    assert {
        name: (m.client_lookups, m.slurm_lookups, m.modelled_seconds) for name, (m, _) in results.items()
    } == {
        "no-names": (0, 0, 0.02),
        "per-job": (50, 0, 50.02),
        "per-user": (20, 0, 20.02),
        "preloaded": (1, 0, 3.02),
        "from-squeue": (0, 20, 20.02),
        "from-sacct": (0, 50, 50.02),
        "from-scontrol": (0, 100, 100.02),
    }
    first, *others = (owners for name, (_, owners) in results.items() if name != "no-names")
    assert len(set(first.values())) == 20
    assert others == [first] * 5


def test_the_command_labels_what_is_modelled_and_draws(work):
    options = "bench", "users", "--users", "5,10", "--jobs", "20", "--lookup-delay", "5ms"
    assert "Times are modelled" in fakeslurm(*options, "--plot", "users.svg").stdout
    assert "from-scontrol" in (work / "users.svg").read_text()
    results = json.loads(fakeslurm(*options, "--json").stdout)["results"]
    per_user = [result["modelled_seconds"] for result in results if result["strategy"] == "per-user"]
    assert per_user == pytest.approx([0.045, 0.07])
