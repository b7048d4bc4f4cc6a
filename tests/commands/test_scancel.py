import pytest

from fakeslurm.journal.records import Called
from fakeslurm.model.seams import Seams
from fakeslurm.vocabulary.errors import Unreachable
from tests.harness import Harness


class LostReply(Seams):
    def exchange_begins(self, exchange):
        exchange.failure = Unreachable("Socket timed out on send/recv operation", errno=5004)
        exchange.acts = "before_delay"


def last_call(harness):
    return [record for record in harness.journal if isinstance(record, Called)][-1]


def states(harness):
    listing = harness.output("squeue", "-h", "-r", "-t", "all", "-o", "%i %T")
    return dict(line.split() for line in listing.splitlines())


def test_the_journal_lists_only_the_cancellations_that_took_effect():
    harness = Harness()
    harness.submit()
    harness.submit("-J", "long")
    harness.submit("-H", "-a", "1-3")
    harness.output("scancel", "1", "2", "3_[2,9]", "99")
    assert last_call(harness).asked == ["1", "2", "3_2", "3_9", "99"]
    assert last_call(harness).cancelled == ["2", "3_2"]


def test_a_signal_is_no_cancellation():
    harness = Harness()
    harness.submit("-J", "long")
    harness.output("scancel", "--full", "--signal=USR1", "1")
    assert last_call(harness).cancelled == []
    assert states(harness) == {"1": "FAILED"}


def test_when_replies_are_lost_an_id_takes_effect_and_a_filter_does_not():
    harness = Harness()
    harness.submit("-J", "long1")
    harness.submit("-J", "long2")
    harness.cluster.seams.append(LostReply())
    by_id = harness.run("scancel", "1")
    assert last_call(harness).cancelled == ["1"]
    by_name = harness.run("scancel", "-n", "long2")
    harness.cluster.seams.clear()
    timeout = "Socket timed out on send/recv operation\n"
    assert (by_id.status, by_id.stderr) == (140, f"scancel: error: Kill job error on job id 1: {timeout}")
    assert (by_name.status, by_name.stderr) == (1, f"slurm_load_jobs error: {timeout}")
    assert states(harness) == {"1": "CANCELLED", "2": "RUNNING"}


def test_a_signal_for_a_pending_job_is_retried_for_95_seconds():
    harness = Harness()
    harness.submit("-H")
    result = harness.run("scancel", "-s", "USR1", "1")
    harness.advance(94)
    assert result.status is None
    harness.advance(1)
    assert result.status == 228
    assert result.stderr.endswith("job id 1: Job can not be altered now, try again later\n")


def test_a_retried_signal_arrives_once_the_job_runs():
    harness = Harness()
    harness.submit("-J", "long", "--begin=now+8")
    result = harness.run("scancel", "-b", "-s", "TERM", "1")
    harness.advance(11)
    assert result.status == 0
    assert states(harness) == {"1": "FAILED"}


@pytest.mark.parametrize(("version", "left"), [("24.11", "1_[1,3]\n"), ("22.05", "")])
def test_with_a_filter_22_05_takes_one_waiting_task_for_all(version, left):
    harness = Harness(version)
    harness.submit("-H", "-a", "1-3")
    harness.output("scancel", "-t", "PENDING", "1_2")
    assert harness.output("squeue", "-h", "-o", "%i") == left


def test_a_job_cancelled_on_its_way_back_to_the_queue_does_not_return():
    harness = Harness()
    harness.submit("-J", "long")
    job = harness.cluster.controller.jobs[1]
    job.completing_holds = 1
    harness.output("scontrol", "requeue", "1")
    harness.output("scancel", "1")
    harness.cluster.execution.release_completing(job)
    harness.advance(200)
    assert states(harness) == {"1": "CANCELLED"}


def test_the_end_of_the_answers_means_no():
    harness = Harness()
    harness.submit("-H")
    harness.submit("-H")
    harness.output("scancel", "-i", "1", "2", stdin="y\n")
    assert states(harness) == {"1": "CANCELLED", "2": "PENDING"}


def test_a_node_list_can_come_from_a_file():
    harness = Harness()
    harness.submit("-J", "long", "-w", "node1")
    harness.submit("-J", "long", "-w", "node2")
    harness.machine.files["/hosts"] = "# suspects\r\nnode[2-3]\r\n"
    harness.output("scancel", "-w", "/hosts")
    assert states(harness) == {"1": "RUNNING", "2": "CANCELLED"}


@pytest.mark.parametrize("word", ["0", "1x", "1.batch", "1_[1-", "1_[1-2].0", "1_[0-99999999999]", "\udcff"])
def test_a_bad_id_stops_the_whole_command(word):
    harness = Harness()
    harness.submit("-H")
    result = harness.run("scancel", "1", word)
    assert result.status == 1
    assert result.stderr.endswith(f"scancel: error: Invalid job id {word}\n")
    assert states(harness) == {"1": "PENDING"}
