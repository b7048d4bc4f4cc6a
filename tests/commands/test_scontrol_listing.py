"""`scontrol show job` works out once what jobs of one kind have in common."""

import pytest

from fakeslurm.releases import RELEASES
from tests.harness import Harness
from tests.test_scaling import lines_run

OPTIONS = [
    *("", "", "-N 2", "-N 1-3", "-n 3", "-c 2", "--mem 100", "--exclusive", "-w node2", "-x node1", "-t 5"),
    *("--nice=5", "--no-requeue", "--comment a", "--comment b", "--mail-type END", "-o %u.%x.%4j", "-D /tmp"),
    *("--begin now+1hour", "-d afterok:1", "--array 1-3", "-J fail", "-J minute", "-J other", "--switches 1"),
]
ACTIONS = ["hold", "requeue", "suspend", "requeuehold", "release"]


def varied(version):
    harness = Harness(version)
    ids = [
        harness.submit("-J", "long", *options.split(), *hold)
        for hold in ([], ["--hold"])
        for options in OPTIONS
    ]
    for action, job in zip(ACTIONS * 2, ids[1::5], strict=True):
        harness.run("scontrol", action, job)
    harness.output("scancel", ids[4], ids[25], ids[30])
    return harness


@pytest.mark.parametrize("version", RELEASES)
def test_a_job_reads_the_same_among_others_as_alone(version):
    harness = varied(version)
    for pause in (0, 100, 3600):
        harness.advance(pause)
        together = harness.output("scontrol", "-od", "show", "job").splitlines()
        assert len(together) > 40
        for line in together:
            job = line.split()[0].removeprefix("JobId=")
            assert line in harness.output("scontrol", "-od", "show", "job", job).splitlines()


def test_each_job_pays_for_its_own_lookups():
    harness = Harness()
    for _ in range(3):
        harness.output("sbatch", "--hold", "--mail-type=END", "--wrap", "true", uid=65534)
    harness.output("scontrol", "show", "job")
    assert harness.journal[-1].lookups == 3 * 3


def test_a_job_like_an_earlier_one_costs_less():
    def cost(option):
        harness = Harness()
        for number in range(1, 41):
            harness.submit("--hold", f"{option}={number}")
        harness.output("scontrol", "show", "job")  # fills the caches
        return lines_run(lambda: harness.output("scontrol", "show", "job"))

    assert cost("--job-name") < 0.6 * cost("--mem")
