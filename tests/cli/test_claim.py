import json

import pytest

from fakeslurm import Cluster
from tests.audit.stage import Stage
from tests.shell import fakeslurm

pytestmark = pytest.mark.usefixtures("work")


def kinds(cluster):
    return [(finding.kind, *finding.jobs) for finding in cluster.findings()]


@pytest.fixture
def cluster():
    with Cluster(clock="manual") as cluster:
        cluster.command("sbatch", "--wait", "--wrap", "exit 3")
        yield cluster


@pytest.mark.parametrize(
    ("job", "state", "numbers", "is_right"),
    [
        ("1", "FAILED", {}, True),
        (" 01\r\n", " f\n", {"exit_code": 3, "signal": 0}, True),
        ("1", "FAILED", {"exit_code": 4}, False),
        ("1", "FAILED", {"signal": 9}, False),
        ("1", "COMPLETED", {}, False),
        ("1", "unknown", {}, False),
        ("2", "FAILED", {}, False),
    ],
)
def test_a_claim_is_compared_with_the_truth(cluster, job, state, numbers, is_right):
    cluster.claim(job, state, **numbers)
    assert kinds(cluster) == ([] if is_right else [("wrong-outcome", str(int(job)))])


def test_it_is_the_truth_of_that_moment_that_counts(cluster):
    cluster.command("sbatch", "--hold", "--array=1-2", "--wrap", "true")
    cluster.claim("2_1", "CANCELLED")
    cluster.command("scancel", "2")
    for spelling in "CANCELLED by 0", "CANCELLED+", "CA":
        cluster.claim("2", spelling)
    assert kinds(cluster) == [("wrong-outcome", "2_1")]


@pytest.mark.parametrize(("job", "state", "words"), [("1", "DONE", "UNKNOWN"), ("fake", "CD", "job id")])
def test_a_mistake_is_refused_and_claims_nothing(cluster, job, state, words):
    with pytest.raises(ValueError, match=words):
        cluster.claim(job, state)
    assert kinds(cluster) == []


def test_only_jobs_without_a_claim_are_judged_by_the_exit_status():
    stage = Stage()
    stage.submit("-J", "fail-a")
    stage.submit("-J", "fail-b")
    stage.advance(20)
    stage.report("1", "FAILED")
    assert stage.exit(0).found == [("missed-failure", "2")]


def test_check_catches_a_wrong_belief_behind_a_right_exit_status():
    script = "sbatch --wait --wrap 'exit 3'; fakeslurm claim 1 COMPLETED; fakeslurm claim 1 DONE; echo $? >rc"
    result = fakeslurm("check", "-s", "default", "--json", "--", "sh", "-c", script)
    ((finding,),) = (entry["findings"] for entry in json.loads(result.stdout)["results"])
    assert (result.returncode, finding["kind"]) == (1, "wrong-outcome")
    assert "it said COMPLETED when job 1 was FAILED (exit code 3)" in finding["message"]
    with open("rc") as status:
        assert status.read() == "2\n"
