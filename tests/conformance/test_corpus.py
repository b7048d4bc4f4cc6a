"""Every case gives, on fakeslurm, the transcript that real Slurm gave."""

import sys

import pytest

from tests.conformance import runner

CASES = [
    pytest.param(case, id=case.stem, marks=[pytest.mark.slow] if case.name.startswith("slow-") else [])
    for case in sorted((runner.HERE / "cases").glob("*.sh"))
]


@pytest.mark.parametrize("version", ["22.05", "24.11"])
@pytest.mark.parametrize("case", CASES)
def test_transcript_matches_real_slurm(case, version):
    via = [sys.executable, "-m", "fakeslurm", "run", "--slurm-version", version, "--"]
    if differences := runner.check(case, version, via):
        pytest.fail(differences, pytrace=False)
