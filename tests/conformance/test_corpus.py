"""Every case gives, on fakeslurm, the transcript that real Slurm gave."""

import re
import shlex
import shutil

import pytest

from fakeslurm import Cluster
from fakeslurm.live.clocks import VirtualClock
from fakeslurm.releases import DEFAULT_RELEASE, RELEASES
from tests.conformance import runner
from tests.shell import FAKESLURM, output

CASES = sorted((runner.HERE / "cases").glob("*.sh"))


def can_wait_for_ci(case, version):
    """It is slow, or the default release runs it too."""
    is_further = version != DEFAULT_RELEASE.name and runner.applies_to(case, DEFAULT_RELEASE.name)
    return runner.is_slow(case) or is_further


RECORDINGS = [
    pytest.param(
        case, version, id=f"{case.stem}-{version}", marks=[pytest.mark.slow] * can_wait_for_ci(case, version)
    )
    for case in CASES
    for version in RELEASES
    if runner.applies_to(case, version)
]


def sits_out_time(case):
    return runner.is_slow(case) or re.search(r"^ *sleep [1-9]", case.read_text(), re.MULTILINE)


def assert_matches(case, version, via):
    if differences := runner.check(case, version, via):
        pytest.fail(differences, pytrace=False)


@pytest.mark.filterwarnings("ignore:.*not modelled, so without effect")
@pytest.mark.parametrize(("case", "version"), RECORDINGS)
def test_transcript_matches_real_slurm(case, version, monkeypatch):
    """Starting `fakeslurm run` takes as long as a case, so it is only for those that need virtual time."""
    if case.name.startswith(runner.JSON_CASES) and not (shutil.which("jq") and shutil.which("curl")):
        pytest.skip("needs jq and curl")
    monkeypatch.setenv("TZ", runner.ENV["TZ"])
    scenario, site = runner.stand_in_scenario(case), runner.stand_in_site(case)
    rest = case.name.startswith("rest-")
    if sits_out_time(case) and not VirtualClock.why_unusable(runs_client=True):
        options = ["--clock", "virtual", "--slurm-version", version, *["--rest"] * rest]
        # What fakeslurm says of a process that holds the clock is no part of the transcript.
        quietly, as_before = (
            ["sh", "-c", 'exec "$@" 3>&2 2>/dev/null', "-"],
            ["sh", "-c", 'exec "$@" 2>&3 3>&-', "-"],
        )
        assert_matches(case, version, [*quietly, *FAKESLURM, "run", *options, "--", *as_before])
        return
    with Cluster(scenario, slurm_version=version, site=site, rest=rest) as cluster:
        via = [
            "sh",
            "-c",
            'PATH=$0:$PATH exec env "$@"',
            cluster.bin,
            f"SLURM_CONF={cluster.env['SLURM_CONF']}",
            *([f"SLURMRESTD_URL={cluster.rest_url}"] if rest else []),
        ]
        assert_matches(case, version, via)


def test_conform_reaches_another_cluster_through_fakeslurm_run():
    case = next(case for case in CASES if runner.cluster_file(case, ".toml") and not runner.is_slow(case))
    via = shlex.join([*FAKESLURM, "run", "--"])
    assert "1 of 1 cases match" in output(runner.HERE / "conform", "check", "24.11", "--via", via, case)
