"""A job's variables, where a recorded case cannot get the job to run."""

from fakeslurm.model.running.environment import batch_environment
from tests.harness import Harness


def test_a_job_that_reboots_its_nodes_is_told_that_it_has_them_to_itself():
    slurm = Harness("26.05")
    slurm.submit("-J", "long", "--reboot")
    variables = batch_environment(slurm.cluster, slurm.cluster.controller.jobs[1])
    assert variables["SLURM_JOB_EXCLUSIVE"] == "NODE"
    assert slurm.output("sacct", "-nXP", "-o", "Exclusive") == "NODE\n"
