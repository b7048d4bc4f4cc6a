"""Unmodified real clients do on fakeslurm what they do on real Slurm. Run install.sh first."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

HERE = Path(__file__).resolve().parent
DRIVERS = sorted(pins.stem for pins in (HERE / "pins").glob("*.txt"))
REST_DRIVERS = {"slurpy", "zocalo"}


def drive(driver, work, *options):
    if driver == "zocalo" and "26.05" not in options:
        pytest.skip("its models are those of v0.0.44")
    options += ("--rest",) * (driver in REST_DRIVERS)
    command = [
        sys.executable,
        "-m",
        "fakeslurm",
        "run",
        "--clock",
        "virtual",
        *options,
        "--",
        HERE / f"{driver}.sh",
        work,
    ]
    result = subprocess.run(command, capture_output=True, text=True, errors="replace")
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout.splitlines()[-1]


@pytest.mark.real_clients
@pytest.mark.parametrize("driver", DRIVERS)
@pytest.mark.parametrize("release", ["24.11", "26.05"])
def test_client_passes_its_driver(driver, release):
    assert drive(driver, "full", "--slurm-version", release).startswith(f"PASS {driver} full ")


@pytest.mark.real_clients
@pytest.mark.parametrize("driver", ["aiida", "snakemake", "submitit"])
def test_client_runs_with_an_account_a_qos_and_gpus(driver):
    assert drive(driver, "gpu", "--site", "gpu-cluster").startswith(f"PASS {driver} gpu ")


@pytest.mark.real_clients
@pytest.mark.parametrize(("scenario", "kinds"), [("healthy", []), ("lost-reply", ["duplicate-submit"])])
def test_check_catches_a_blind_retry_through_a_rest_client(scenario, kinds):
    check = [sys.executable, "-m", "fakeslurm", "check", "--rest", "--json", "-s", scenario]
    done = subprocess.run([*check, "--", HERE / "slurpy.sh", "retry"], stdout=subprocess.PIPE)
    (result,) = json.loads(done.stdout)["results"]
    assert [each["kind"] for each in result["findings"] if each["severity"] == "error"] == kinds
    assert result["verdict"] == ("fail" if kinds else "pass")
