import os

import pytest

# What the developer's shell or CI has set must not reach the tests, nor they write to it.
_OUTSIDE = ("FAKESLURM_", "GITHUB_", "SLURM", "SACCT_", "SBATCH_", "SCANCEL_", "SINFO_", "SQUEUE_", "SRUN_")


@pytest.fixture(autouse=True, scope="session")
def _no_outside_settings():
    with pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if name.startswith(_OUTSIDE)]:
            patch.delenv(name)
        yield


@pytest.fixture
def work(tmp_path, monkeypatch):
    """An empty current folder."""
    monkeypatch.chdir(tmp_path)
    return tmp_path
