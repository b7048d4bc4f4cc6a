import pytest

from fakeslurm.rpc.gateway import Gateway
from fakeslurm.rpc.load_jobs import JobId, LoadJob, LoadJobs
from fakeslurm.rpc.request import Caller
from fakeslurm.site.accounts import User
from fakeslurm.vocabulary.errors import SlurmError
from tests.harness import Harness


@pytest.fixture
def slurm():
    return Harness()


def answer(slurm, request):
    with pytest.raises(StopIteration) as end:
        next(Gateway(slurm.cluster, Caller({}), "test").send(request))
    return end.value.value


def labels(slurm, request):
    return [job.label for job in answer(slurm, request).select()]


def test_jobs_can_be_narrowed_by_id_name_and_end(slurm):
    for name in "quick", "long", "long", "longer":
        slurm.submit("-J", name)
    slurm.advance(5)
    assert labels(slurm, LoadJobs()) == ["1", "2", "3", "4"]
    assert labels(slurm, LoadJobs(finished=False)) == ["2", "3", "4"]
    assert labels(slurm, LoadJobs(name="long", finished=False)) == ["2", "3"]
    assert labels(slurm, LoadJobs(name="quick")) == ["1"]
    assert labels(slurm, LoadJobs((JobId(4), JobId(9), JobId(1), JobId(4)))) == ["1", "4"]


def test_only_the_request_for_one_job_refuses_an_unknown_id(slurm):
    assert labels(slurm, LoadJobs((JobId(9),))) == []
    with pytest.raises(SlurmError, match="Invalid job id specified"):
        answer(slurm, LoadJob(JobId(9)))


def test_the_two_requests_list_an_array_in_different_orders(slurm):
    slurm.submit("-J", "long", "--array=0-5%2")
    slurm.advance(5)
    assert labels(slurm, LoadJobs()) == ["1_0", "1_1", "1"]
    assert labels(slurm, LoadJob(JobId(1))) == ["1", "1_1", "1_0"]


def test_a_job_cannot_be_changed_through_its_record(slurm):
    slurm.submit("-H")
    [job] = answer(slurm, LoadJobs()).select()
    with pytest.raises(AttributeError):
        job.name = "other"


def test_private_data_hides_other_people_s_jobs_but_not_their_states():
    users = [User(None, "me", "lab"), User(2000, "other", "lab")]
    slurm = Harness(users=users, caller="me", private_data=frozenset({"jobs"}))
    for uid in 1000, 2000:
        slurm.output("sbatch", "-H", "--wrap=x", uid=uid)
    listing = "squeue", "-h", "-S", "i", "-o", "%i"
    assert slurm.output(*listing, uid=1000).split() == ["1"]
    assert slurm.output(*listing, "--only-job-state", uid=1000).split() == ["1", "2"]
