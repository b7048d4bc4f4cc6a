"""Unmodified real clients do on fakeslurm what they do on real Slurm. Run install.sh first."""

import subprocess
import sys
from pathlib import Path

import pytest

HERE = Path(__file__).resolve().parent
DRIVERS = sorted(pins.stem for pins in (HERE / "pins").glob("*.txt"))


@pytest.mark.real_clients
@pytest.mark.parametrize("driver", DRIVERS)
@pytest.mark.parametrize("release", ["24.11", "26.05"])
def test_client_passes_its_driver(driver, release):
    cluster = [sys.executable, "-m", "fakeslurm", "run", "--clock", "virtual", "--slurm-version", release]
    command = [*cluster, "--", HERE / f"{driver}.sh", "full"]
    result = subprocess.run(command, capture_output=True, text=True, errors="replace")
    assert result.returncode == 0, result.stdout + result.stderr
    assert result.stdout.splitlines()[-1].startswith(f"PASS {driver} full ")
