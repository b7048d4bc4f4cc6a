"""Finding a job's output, however it was named."""

from dataclasses import replace

import pytest

from fakeslurm.client import Job, tracker
from fakeslurm.client.filenames import OutputNames, candidates
from fakeslurm.releases import RELEASES
from fakeslurm.replay.login_node import HOME
from tests.client.simulated import Simulated

SAID = "slurmstepd: error: hello\n"
EVERY_FIELD = "f-%b-%3b-%r-%3r-%S-%20S-%J-%4J-%s-%4s-%N-%n-%2t-%5x-%q-%12q-%a-%A-%"


def output_of(slurm, job, stderr=False):
    [outcome] = slurm.wait(job)
    return slurm.do(slurm.core.output(outcome, stderr, 0))


@pytest.mark.parametrize(
    ("pattern", "name"),
    [
        # What 22.05, 24.11 and 26.05 made of it.
        (EVERY_FIELD, "f-%b-3b-%r-3r-%S-0S-20-0020-batch-batch-vm-0-00-(null)-%q-2q-4294967294-20-%"),
        (EVERY_FIELD, "f-4-004-%r-3r-%S-0S-20-0020-batch-batch-vm-0-00-sbatch-%q-2q-4294967294-20-%"),
        (EVERY_FIELD, "f-4-004-0-000-sA-sA-20-0020-batch-batch-node1-0-00-sbatch-%q-%12q-4294967294-20-"),
        (r"h\%j\\x", r"h%j\x"),
        (r"h\%j\\x", "h%jx"),
        ("%%j-%%%j-%5%-x", "%j-%20-5%-x"),
        ("%%j-%%%j-%5%-x", "%j-%20-%5%-x"),
    ],
)
def test_each_releases_name_is_a_candidate(pattern, name):
    names = OutputNames("/w", pattern, None, "sbatch", "ada", "node1", 0, "sA")
    assert f"/w/{name}" in candidates(names, "20", None, "20", stderr=False, hosts=["vm"])


@pytest.mark.parametrize("purged", [False, True])
@pytest.mark.parametrize("release", RELEASES)
@pytest.mark.parametrize(
    "directive",
    ["#SBATCH -a 13", "#SBATCH -a 13 -o %b-%j", "#SBATCH -o %N-%u-%x", "#PBS -o pbs-%j", "#BSUB -o lsf-%J"],
)
def test_the_output_is_found(directive, release, purged):
    slurm = Simulated("stepd-noise:message=hello", slurm_version=release)
    job = slurm.do(slurm.core.submit(f"#!/bin/sh\n{directive}\n", cwd=HOME))
    slurm.clock.advance(600 * purged)
    assert output_of(slurm, job).endswith("hello\n")


@pytest.mark.parametrize("purged", [False, True])
def test_a_name_that_the_site_chose_is_found(purged):
    slurm = Simulated("stepd-noise:message=hello")

    @slurm.stand_in("sbatch")
    def plugin(command):
        return (yield replace(command, argv=(*command.argv, "--error=site-%j")))

    job = slurm.submit()
    slurm.clock.advance(600 * purged)
    assert output_of(slurm, job, stderr=True) == SAID


def test_many_jobs_are_asked_for_their_names_once_each(monkeypatch):
    monkeypatch.setattr(tracker, "FEW_JOBS", 0)
    slurm = Simulated("stepd-noise:message=hello", accounting=False)
    outcomes = slurm.wait(slurm.submit(100, 0, "--array=1-2", "--output=%N-%j"), slurm.submit(50))
    assert [slurm.do(slurm.core.output(outcome, False, 0)) for outcome in outcomes] == [SAID] * 3
    assert sum(len(call.asked) for call in slurm.calls("squeue") if "StdOut" in " ".join(call.argv)) == 3


def test_an_attached_jobs_output_is_found():
    slurm = Simulated("stepd-noise:message=hello")
    slurm.command("sbatch", "-o", "%u-%j", stdin="#!/bin/sh\n")
    assert output_of(slurm, slurm.do(slurm.core.attach(Job("1")))) == SAID


def test_the_restart_count_and_the_sluid_are_the_last_attempts():
    slurm = Simulated("node-failure:at=1,requeue=true,times=1")

    @slurm.stand_in("squeue")
    def with_sluids(command):
        result = yield command
        if not any("SLUID" in word for word in command.argv):
            return result
        return replace(result, status=0, stdout=result.stdout.rpartition("|")[0] + "|sAE1MB18PCAA00\n")

    slurm.host.files |= {f"{HOME}/{n}-sAE1MB18PCAA00": f"attempt {n}" for n in (0, 1)}
    assert output_of(slurm, slurm.submit(10, 0, "--output=%r-%S")) == "attempt 1"


def test_a_job_that_never_started_has_no_output():
    slurm = Simulated()
    slurm.host.files[f"{HOME}/log"] = "an earlier job's"
    job = slurm.submit(10, 0, "--hold", "--output=log")
    slurm.do(slurm.core.cancel([job]))
    assert output_of(slurm, job) is None
