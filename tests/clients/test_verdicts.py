"""`fakeslurm check` finds in real clients what they do on a real Slurm with the same faults."""

import pytest
from tests.clients.tabulate import DRIVERS, check

pytestmark = pytest.mark.real_clients


@pytest.mark.parametrize(
    ("driver", "scenario"),
    [
        *((driver, "healthy") for driver in DRIVERS),
        ("reframe", "port-exhaustion"),
        ("snakemake", "accounting-lag"),
    ],
)
def test_it_passes(driver, scenario):
    (result,) = check(driver, [scenario])
    assert result["verdict"] == "pass", result["findings"]


def test_a_client_that_never_asks_sacct_has_not_passed_its_lag():
    (result,) = check("dask-jobqueue", ["accounting-lag"])
    assert (result["verdict"], result["findings"]) == ("inconclusive", [])


@pytest.mark.parametrize(
    ("driver", "scenario", "kind", "evidence"),
    [
        ("reframe-3.11", "port-exhaustion", "client-failed", "Cannot assign requested address"),
        ("aiida", "lost-reply", "duplicate-submit", "created job 2"),
        ("aiida", "lag-hides-oom", "missed-failure", "RUNNING"),
        ("cerulean", "lag-hides-failure", "missed-failure", "RUNNING"),
        ("cerulean", "squeue-gap", "leaked-job", "was still RUNNING"),
    ],
)
def test_it_fails(driver, scenario, kind, evidence):
    (result,) = check(driver, [scenario])
    findings = {finding["kind"]: finding for finding in result["findings"]}
    assert result["verdict"] == "fail"
    assert evidence in "\n".join(findings[kind]["evidence"])


def test_a_client_that_takes_a_gap_for_an_end_is_told_so():
    (result,) = check("cerulean", ["squeue-gap"])
    assert result["cause"] == "absence-as-end"
