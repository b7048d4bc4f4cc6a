"""What sbatch does that a recording cannot show: the journal, waiting, and hostile values."""

import msgspec
import pytest

from fakeslurm.commands.sbatch import OPTIONS
from fakeslurm.journal.records import Called
from fakeslurm.model.seams import Seams
from fakeslurm.site.description import Gres, NodeConfig, Outcome, PartitionConfig
from fakeslurm.syntax.getopt import Argument
from fakeslurm.vocabulary.errors import Unreachable
from tests.harness import Harness

SCRIPT = "#!/bin/sh\ntrue\n"
TIMEOUT = "Socket timed out on send/recv operation"


def calls(harness):
    return [record for record in harness.journal if isinstance(record, Called)]


def request_of(harness, job_id=1):
    return harness.cluster.controller.jobs[job_id].request


class LostReplies(Seams):
    def exchange_begins(self, exchange):
        exchange.failure = Unreachable(TIMEOUT)
        exchange.acts = "before_delay"


@pytest.mark.parametrize(
    "arguments",
    [
        ["--wrap", "echo hunter2"],
        ["--wrap=echo hunter2"],
        ["--wr=hunter2"],
        ["-H", "--wra", "hunter2"],
        ["--wrap", "echo", "hunter2"],
        ["--wrap", "--hunter2"],
        ["--export=TOKEN=hunter2", "job.sh"],
        ["--export", "A=1", "TOKEN=hunter2", "job.sh"],
        ["--expo=TOKEN=hunter2", "job.sh"],
        ["--no-such-option", "--wrap", "hunter2"],
        ["-t", "never", "--wrap", "hunter2"],
        ["--comment", "hunter2", "job.sh"],
        ["job.sh", "--password", "hunter2"],
        ["--", "job.sh", "hunter2"],
        ["--bb=hunter2", "job.sh"],
    ],
    ids=" ".join,
)
def test_secrets_stay_out_of_the_journal(arguments):
    harness = Harness()
    harness.machine.files["job.sh"] = "#!/bin/sh\necho hunter2\n"
    harness.run("sbatch", *arguments, env={"TOKEN": "hunter2"})
    assert len(calls(harness)[0].argv) == len(arguments) + 1
    assert b"hunter2" not in msgspec.json.encode(harness.journal)


def test_the_journal_keeps_harmless_arguments_as_typed():
    harness = Harness()
    harness.machine.files["job.sh"] = SCRIPT
    harness.output("sbatch", "-HJdemo", "--time", "5", "--export=A", "job.sh", "x")
    digest = harness.cluster.digest
    expected = ["sbatch", "-HJdemo", "--time", "5", f"--export={digest('A')}", "job.sh", digest("x")]
    assert calls(harness)[0].argv == expected


def test_the_fingerprint_tells_a_repeat_from_another_submission():
    harness = Harness()
    for name, script in ("a", SCRIPT), ("a", SCRIPT), ("b", SCRIPT), ("a", SCRIPT + "false\n"):
        harness.output("sbatch", "-J", name, stdin=script)
    first, repeat, *others = (call.fingerprint for call in calls(harness))
    assert first == repeat
    assert len({first, *others}) == 3


def test_a_lost_reply_still_journals_the_job():
    harness = Harness()
    harness.cluster.seams.append(LostReplies())
    result = harness.run("sbatch", "--wrap", "true")
    assert (result.status, result.stdout) == (1, "")
    assert result.stderr == f"sbatch: error: Batch job submission failed: {TIMEOUT}\n"
    assert calls(harness)[0].submitted == "1"


def test_wait_ends_with_the_job_and_never_moves_the_clock():
    harness = Harness()
    start = harness.clock.now
    result = harness.run("sbatch", "--wait", "--parsable", "-J", "fail", "--wrap", "true")
    harness.advance(9)
    assert (result.stdout, result.status, harness.clock.owed_until) == ("1\n", None, start)
    harness.advance(1)
    assert result.status == 3
    assert calls(harness)[0].said == {"FAILED": ["1"]}


def test_wait_outlasts_a_requeue():
    harness = Harness()
    result = harness.run("sbatch", "--wait", "-J", "minute", "--wrap", "true")
    harness.output("scontrol", "requeue", "1")
    harness.advance(180)
    assert result.status is None
    harness.advance(1)
    assert result.status == 0


def test_wait_outlasts_an_outage():
    harness = Harness()
    result = harness.run("sbatch", "--wait", "-J", "fail", "--wrap", "true")
    harness.cluster.seams.append(LostReplies())
    harness.advance(20)
    assert result.status is None
    assert f"unable to load job state information, retrying: {TIMEOUT}\n" in result.stderr
    harness.cluster.seams.clear()
    harness.advance(2)
    assert result.status == 3


def test_wait_remembers_a_failed_task_that_was_purged():
    harness = Harness(min_job_age=5)
    result = harness.run("sbatch", "--wait", "-a", "1-2%1", "-J", "minute", "--wrap", "true")
    harness.output("scancel", "1_1")
    harness.advance(60)
    assert result.status == 1


def test_a_script_is_looked_for_along_the_search_path():
    harness = Harness()
    harness.machine.files["/opt/jobs/nightly"] = SCRIPT
    harness.output("sbatch", "nightly", env={"PATH": "/bin:/opt/jobs"})
    assert request_of(harness).command == "/opt/jobs/nightly"


def test_without_exported_variables_a_job_still_gets_a_login_environment():
    harness = Harness()
    harness.output("sbatch", "--export=NONE", "--wrap", "true", env={"HOME": "/home/me", "TOKEN": "x"})
    environment = request_of(harness).environment
    assert environment["HOME"] == "/home/me"
    assert "/usr/bin" in environment["PATH"]
    assert "TOKEN" not in environment


HOSTILE = (
    "",
    "0",
    "-1",
    "2147483647",
    "9" * 5000,
    "\udcff²",
    ",:=",
    "a[1-99999999]",
    "(" * 5000,
    "1:2,3*{0}",
)


@pytest.mark.parametrize("version", ["22.05", "24.11"])
def test_no_value_of_any_option_causes_an_internal_error(version):
    nodes = (NodeConfig("a1", gres=(Gres("gpu", None, 2),)),)
    partitions = (PartitionConfig("all", ("a1",), default=True),)
    harness = Harness(version, nodes=nodes, partitions=partitions, outcomes=(Outcome(),))
    for flag in OPTIONS.flags:
        for value in HOSTILE if flag.argument is not Argument.NONE else ():
            result = harness.run("sbatch", "-v", f"--{flag.long}={value}", stdin=SCRIPT)
            assert "internal error" not in result.stderr, (flag.long, value[:20])
    harness.advance(60)
    assert harness.output("squeue", "-h", "-t", "CD")
