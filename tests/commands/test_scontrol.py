import pytest

from fakeslurm.commands import scontrol
from fakeslurm.journal.records import Called
from fakeslurm.model.seams import Seams
from fakeslurm.vocabulary.errors import Unreachable
from tests.harness import Harness

SECRET = "hunter2"


class Down(Seams):
    def exchange_begins(self, exchange):
        exchange.failure = Unreachable("Unable to contact slurm controller (connect failure)", errno=1800)


def control(harness, line):
    return harness.output("scontrol", *line.split())


def fields(harness, entity, name, *keys):
    words = dict(word.partition("=")[::2] for word in control(harness, f"show {entity} {name}").split())
    return " ".join(words[key] for key in keys)


def last_call(harness):
    return [record for record in harness.journal if isinstance(record, Called)][-1]


@pytest.mark.parametrize(
    "words",
    [
        ["update", "JobId=1", f"Comment=export TOKEN={SECRET}"],
        ["update", "JobId=1", f"com={SECRET}"],
        ["update", "JobId=1", f"AdminComment={SECRET}", f"Extra={SECRET}", f"BurstBuffer={SECRET}"],
        ["update", "JobId=1", f"Environment=TOKEN={SECRET}", f"MY_TOKEN={SECRET}"],
        ["update", "JobId=1", f"#!/bin/sh\necho {SECRET}"],
        ["update", "NodeName=node1", "State=DRAIN", f"Reason={SECRET}"],
        ["-Q", "notify", "1", "password", SECRET],
        ["-M", "fake", "notify", "1", SECRET],
    ],
)
def test_free_text_never_reaches_the_journal(words):
    harness = Harness()
    harness.submit("-H")
    harness.run("scontrol", *words)
    assert words[1] in last_call(harness).argv
    assert SECRET not in repr(harness.journal)


def test_the_journal_has_what_show_job_said():
    harness = Harness()
    harness.submit("-H", "-a", "1-3")
    control(harness, "show job 1_2")
    record = last_call(harness)
    assert (record.argv[1:], record.asked, record.said) == (
        ["show", "job", "1_2"],
        ["1_2"],
        {"PENDING": ["1_2"]},
    )


def test_without_a_controller_each_command_fails_in_its_own_words():
    harness = Harness()
    harness.cluster.seams.append(Down())
    ping, hold, show = (harness.run("scontrol", *line.split()) for line in ("ping", "hold 1", "show job 1"))
    assert (ping.status, hold.status, show.status) == (1, 1, 1)
    assert ping.stdout.splitlines()[::2] == [
        "Slurmctld(primary) at localhost is DOWN",
        "** RESTORE SLURMCTLD DAEMON TO SERVICE **",
    ]
    assert (
        hold.stderr
        == "Unexpected message received for job 1\nslurm_suspend error: Unexpected message received\n"
    )
    assert show.stderr == "slurm_load_jobs error: Unable to contact slurm controller (connect failure)\n"


def test_show_config_tells_the_age_that_jobs_really_reach():
    assert "MinJobAge               = 30 sec\n" in control(Harness(speed=10), "show config")


@pytest.mark.parametrize(("limit", "state"), [("TimeLimit+=60", "COMPLETED"), ("TimeLimit=20", "TIMEOUT")])
def test_a_new_time_limit_decides_how_a_running_job_ends(limit, state):
    harness = Harness(min_job_age=0)
    harness.submit("-J", "long", "-t", "10")
    harness.advance(300)
    control(harness, f"update JobId=1 {limit}")
    harness.advance(899)
    assert fields(harness, "job", 1, "JobState") == "RUNNING"
    harness.advance(2401)
    assert fields(harness, "job", 1, "JobState") == state


def test_suspended_time_counts_against_neither_the_run_nor_the_limit():
    harness = Harness()
    harness.submit("-J", "minute", "-t", "2")
    harness.advance(20)
    control(harness, "suspend 1")
    harness.advance(1000)
    control(harness, "resume 1")
    harness.advance(40)
    assert fields(harness, "job", 1, "JobState", "RunTime") == "COMPLETED 00:01:00"


def test_a_refused_update_changes_nothing():
    harness = Harness()
    harness.submit("-H", "--comment=before")
    assert harness.run("scontrol", "update", "JobId=1", "Comment=after", "ExcNodeList=nowhere").status == 1
    assert fields(harness, "job", 1, "Comment") == "before"


def test_a_finished_job_that_is_requeued_is_not_purged():
    harness = Harness()
    harness.submit()
    control(harness, "requeuehold 1")
    harness.advance(1000)
    assert fields(harness, "job", 1, "JobState", "Restarts") == "PENDING 1"


def test_a_hold_on_a_running_job_takes_effect_when_it_is_requeued():
    harness = Harness()
    harness.submit("-J", "long")
    control(harness, "hold 1")
    control(harness, "requeue 1")
    harness.advance(200)
    assert fields(harness, "job", 1, "JobState", "Reason") == "PENDING JobHeldAdmin"


def test_an_update_waits_for_a_requeued_job_to_leave_its_nodes():
    harness = Harness()
    harness.submit("-J", "long")
    job = harness.cluster.controller.jobs[1]
    job.completing_holds = 1
    control(harness, "requeue 1")
    control(harness, "update JobId=1 StartTime=now Partition=debug")
    harness.cluster.execution.release_completing(job)
    harness.advance(0)
    assert fields(harness, "job", 1, "JobState", "Partition") == "RUNNING debug"


def test_shrinking_a_job_frees_its_nodes_for_the_next():
    harness = Harness()
    harness.submit("-J", "long", "-N", "4", "--exclusive")
    harness.submit("-J", "long")
    control(harness, "update JobId=1 NumNodes=3")
    assert fields(harness, "job", 1, "NodeList") == "node[1-3]"
    assert fields(harness, "job", 2, "NodeList") == "node4"


@pytest.mark.parametrize(("version", "line"), [("22.05", "top 3"), ("24.11", "update JobId=3 Priority=9")])
def test_a_job_can_be_moved_ahead(version, line):
    harness = Harness(version)
    for _ in range(3):
        harness.submit("-J", "minute", "-N", "4", "--exclusive")
    control(harness, line)
    harness.advance(60)
    assert harness.output("squeue", "-h", "-t", "R", "-o", "%i") == "3\n"


def test_a_raised_throttle_starts_more_tasks_and_the_last_one_left_takes_the_record_over():
    harness = Harness()
    harness.submit("-J", "long", "-a", "1-4%1")
    control(harness, "update JobId=1 ArrayTaskThrottle=3")
    assert harness.output("squeue", "-h", "-S", "i", "-o", "%i %t") == "1_1 R\n1_2 R\n1_3 R\n1_4 PD\n"


def test_a_node_returns_by_itself_after_resume_after():
    harness = Harness()
    control(harness, "update NodeName=node1 State=DOWN Reason=test ResumeAfter=50")
    harness.submit("-J", "long", "-w", "node1")
    harness.advance(49)
    assert fields(harness, "node", "node1", "State") == "DOWN"
    harness.advance(1)
    assert fields(harness, "job", 1, "JobState") == "RUNNING"


@pytest.mark.slow
@pytest.mark.parametrize("version", ["22.05", "24.11"])
@pytest.mark.parametrize(
    ("entity", "target"),
    [("job", "JobId=1"), ("job", "JobId=2"), ("job", "JobId=3_2"), ("step", "StepId=2"),
     ("node", "NodeName=node1"), ("partition", "PartitionName=debug")],
)  # fmt: skip
def test_no_value_of_any_setting_breaks_the_cluster(version, entity, target):
    for name in scontrol.TABLES[f"scontrol update {entity}"]:
        harness = Harness(version)
        harness.submit("-H", "-p", "debug")
        harness.submit("-J", "long", "-N", "2")
        harness.submit("-H", "-a", "1-3")
        for value in "", "x", "-1", "\udcff²", "a[1-99999999999]", "9" * 30, "4000000000", "0", "2":
            result = harness.run("scontrol", "update", target, f"{name}={value}")
            assert result.status in (0, 1), (name, value, result.stderr)
            control(harness, f"-d show {entity}")
        harness.run("scontrol", "release", "1,3")
        harness.advance(4000)
        harness.output("squeue", "-t", "all")
        harness.output("sinfo")


def test_required_nodes_that_are_named_later_are_all_used():
    harness = Harness()
    harness.submit("-H", "-J", "long")
    control(harness, "update JobId=1 ReqNodeList=node[2-3]")
    control(harness, "release 1")
    assert fields(harness, "job", 1, "NodeList") == "node[2-3]"


@pytest.mark.parametrize(
    ("options", "line"),
    [
        (["--segment=1", "--consolidate-segments"], "SegmentSize=1 ConsolidateSegments=Yes"),
        (["--segment=1", "--spread-segments"], "SegmentSize=1 SpreadSegments=Yes"),
        (["--container-type=x"], "ContainerType=x Container=(null) ContainerID=(null)"),
    ],
)
def test_show_job_ends_with_the_rarer_options(options, line):
    slurm = Harness("26.05")
    assert slurm.output("scontrol", "show", "job", slurm.submit("-H", *options)).endswith(f"   {line}\n\n")
