import pytest

from fakeslurm.site.accounts import NORMAL_QOS, User
from fakeslurm.site.limits import Limits
from tests.harness import Harness

ADA, BOB, OPERATOR, ADMINISTRATOR, UNLISTED = 5000, 5001, 5002, 5003, 1000
USERS = [
    User(ADA, "ada", "physics"),
    User(BOB, "bob", "biology"),
    User(OPERATOR, "olga", "staff", "Operator"),
    User(ADMINISTRATOR, "adam", "staff", "Administrator"),
]


def submit_as(harness, uid, *options):
    return harness.run("sbatch", "-J", "long", *options, "--wrap", "true", uid=uid)


@pytest.mark.parametrize("command", ["scancel 1", "scontrol requeue 1", "scontrol suspend 1"])
@pytest.mark.parametrize(("uid", "allowed"), [(ADA, True), (BOB, False), (OPERATOR, True), (UNLISTED, True)])
def test_only_the_owner_and_operators_act_on_a_job(command, uid, allowed):
    harness = Harness("26.05", users=USERS)  # earlier releases let only operators suspend
    submit_as(harness, ADA)
    result = harness.run(*command.split(), uid=uid)
    assert ("Access/permission denied" in result.stderr) != allowed
    assert (harness.cluster.controller.jobs[1].state == "RUNNING") != allowed


def test_a_refused_update_leaves_someone_elses_array_whole():
    harness = Harness(users=USERS)
    submit_as(harness, ADA, "-H", "-a", "0-3")
    assert harness.run("scontrol", "release", "1_2", uid=BOB).status == 1
    assert [job.waiting_tasks for job in harness.cluster.controller.jobs.values()] == [[0, 1, 2, 3]]


@pytest.mark.parametrize(
    "command", ["update nodename=node1 state=drain reason=x", "update partition=debug state=down"]
)
def test_only_an_administrator_changes_nodes_and_partitions(command):
    statuses = [
        Harness(users=USERS).run("scontrol", *command.split(), uid=uid).status
        for uid in (ADA, OPERATOR, ADMINISTRATOR, UNLISTED)
    ]
    assert statuses == [1, 1, 0, 0]


def test_a_job_in_an_account_that_is_not_its_users_gets_their_default():
    harness = Harness(users=USERS)
    for uid, options in (ADA, []), (ADA, ["-A", "Biology"]), (ADA, ["-A", "unknown"]), (0, []):
        submit_as(harness, uid, *options)
    accounts = harness.output("squeue", "-h", "-S", "i", "-o", "%a").split()
    assert accounts == ["physics", "physics", "physics", "root"]


def test_the_submit_limit_is_that_of_the_jobs_qos():
    scarce = NORMAL_QOS._replace(id=2, name="scarce", limits=Limits(max_submit_jobs=2))
    harness = Harness(qos=(NORMAL_QOS, scarce), enforced={"limits"})
    refused = submit_as(harness, 0, "-q", "scarce", "-a", "1-3")
    assert (refused.status, "QOSMaxSubmitJobPerUserLimit" in refused.stderr) == (1, True)
    assert submit_as(harness, 0, "-a", "1-3").status == 0
