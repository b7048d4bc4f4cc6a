"""`squeue --json`, beside a real 24.11. Debian 12's own Slurm prints an older, smaller document."""

import os
import shutil
import statistics

import pytest

from tests.benchmarks.test_live import both_sides, call
from tests.real_cluster import REAL_SLURM, first_free_port
from tests.shell import FAKESLURM

pytestmark = pytest.mark.usefixtures("work")

# It prints how many jobs are listed, and then the microseconds of each listing.
LISTINGS = """
seq 5000 | xargs -P2 -I@ sbatch -Q --hold --job-name job@ --wrap true
squeue --json | grep -c '"job_state"'
for _ in 1 2 3 4 5; do
  start=${EPOCHREALTIME/[.,]}; squeue --json >/dev/null; echo $((${EPOCHREALTIME/[.,]} - start))
done
"""
ON_REAL_SLURM = """
folder=$(mktemp -d); chmod 755 "$folder"
trap '"$1" down "$folder/slurm"; rm -rf "$folder"' EXIT
"$1" up "$folder/slurm" "$2" >/dev/null; . "$folder/slurm/env"
"""


@both_sides
def test_listing_as_json(benchmark, row, side):
    if side == "ours":
        argv = (*FAKESLURM, "run", "--", "bash", "-ec", LISTINGS)
    elif os.geteuid() or not shutil.which("debootstrap"):
        pytest.skip("needs root and debootstrap")
    else:
        with_slurm = REAL_SLURM.with_name("with-slurm"), "24.11"
        argv = (*with_slurm, "bash", "-ec", ON_REAL_SLURM + LISTINGS, "-", REAL_SLURM, str(first_free_port()))
    listed, *microseconds = map(int, benchmark.pedantic(call, argv).split())
    assert listed == 5000
    row("squeue --json over 5,000 held jobs", 1, side, statistics.median(microseconds) / 1000)
