import pytest

from fakeslurm.model.seams import Seams
from fakeslurm.site.accounts import User
from fakeslurm.vocabulary.errors import Unreachable
from fakeslurm.vocabulary.machine import Usage
from tests.harness import Harness

DAY = 86400


def rows(harness, *args, **how):
    return harness.output("sacct", "-nP", *args, **how).splitlines()


def ids(harness, *args, **how):
    return rows(harness, "-X", "-o", "JobID", *args, **how)


class HoldEnds(Seams):
    """Keeps every end in the queue until a query has selected its job."""

    def __init__(self, harness):
        self.accounting_queue, self.held = harness.cluster.accounting_queue, []
        harness.cluster.seams.append(self)

    def update_queued(self, update):
        if update.event == "end":
            update.holds += 1
            self.held.append(update)

    def accounting_read(self, selects):
        if any(selects(row) for row in self.accounting_queue.undelivered()):
            while self.held:
                self.accounting_queue.release(self.held.pop(0))


class OnExchange(Seams):
    def __init__(self, harness, act):
        self.act = act
        harness.cluster.seams.append(self)

    def exchange_begins(self, exchange):
        self.act(exchange)


@pytest.fixture
def yesterday():
    """Job 1 ran for a minute from noon on the 7th, job 2 is held, and it is now noon on the 8th."""
    harness = Harness()
    harness.submit("-J", "minute")
    harness.submit("--hold")
    harness.advance(DAY)
    return harness


@pytest.mark.parametrize(
    ("args", "expected"),
    [
        ("", []),
        ("-j 1,2", ["1", "2"]),
        ("-S 2030-01-07", ["1"]),
        ("-S 2030-01-07T12:01:00", ["1"]),
        ("-S 2030-01-07T12:01:01", []),
        ("-S 2030-01-07 -E 2030-01-07T12:00:00", []),
        ("-S 2030-01-07 -E 2030-01-07T12:00:01", ["1"]),
        ("-j 1,2 -S 2030-01-08", ["2"]),
        ("-s CD", []),
        ("-s CD -j 1", ["1"]),
        ("-s CD -S 2030-01-07", []),
        ("-s CD -S 2030-01-07 -E now", ["1"]),
        ("-s R -S 2030-01-07T12:00:30", ["1"]),
        ("-s R -S 2030-01-07T12:01:00", []),
        ("-s PD -j 2", []),
    ],
)
def test_the_time_window_depends_on_jobs_and_states(yesterday, args, expected):
    assert ids(yesterday, *args.split()) == expected


def test_the_day_begins_at_the_callers_midnight(yesterday):
    yesterday.submit()
    yesterday.advance(4 * 3600)  # 01:00 on the 9th at UTC+9
    assert ids(yesterday) == ["3"]
    assert ids(yesterday, env={"TZ": "JST-9"}) == []


def test_truncate_counts_only_the_time_inside_the_window(yesterday):
    window = ("-S", "2030-01-07T12:00:10", "-E", "2030-01-07T12:00:30")
    assert rows(yesterday, "-X", *window, "-o", "Elapsed") == ["00:01:00"]
    assert rows(yesterday, "-XT", *window, "-o", "Start,Elapsed") == ["2030-01-07T12:00:10|00:00:20"]


def test_time_suspended_is_not_elapsed():
    harness = Harness()
    harness.submit("-J", "minute", "-c", "2")
    harness.advance(20)
    harness.output("scontrol", "suspend", "1")
    harness.advance(100)
    assert rows(harness, "-o", "State,Elapsed,Suspended") == ["SUSPENDED|00:00:20|00:01:40"] * 2
    harness.output("scontrol", "resume", "1")
    harness.advance(100)
    assert rows(harness, "-X", "-o", "End,ElapsedRaw,CPUTimeRAW") == ["2030-01-07T12:02:40|60|120"]


def test_a_stale_row_keeps_running_through_the_query_that_releases_it():
    harness = Harness()
    HoldEnds(harness)
    harness.submit("-J", "fail")
    harness.advance(25)
    fields = ("-o", "State,ExitCode,End,Elapsed,TotalCPU,MaxRSS")
    assert rows(harness, "-j", "2", *fields) == []
    assert rows(harness, "-j", "1", *fields) == ["RUNNING|0:0|Unknown|00:00:25|00:00:00|"] * 2
    assert rows(harness, "-j", "1", *fields) == ["FAILED|3:0|2030-01-07T12:00:10|00:00:10|00:00:00|"] * 2


def test_a_query_for_a_state_asks_about_a_job_that_is_not_yet_in_it():
    harness = Harness()
    HoldEnds(harness)
    harness.submit("-J", "fail")
    harness.advance(25)
    assert [ids(harness, "-j", "1", "-s", "F") for _ in range(2)] == [[], ["1"]]


def test_a_blind_answer_is_a_success_without_rows():
    harness = Harness()
    harness.submit()
    OnExchange(harness, lambda exchange: setattr(exchange, "blind", True))
    assert harness.output("sacct", "-P", "-o", "JobID") == "JobID\n"
    assert (harness.journal[-1].said, harness.journal[-1].hidden) == ({}, ["1"])


def test_an_unreachable_database_is_an_error_with_no_header():
    harness = Harness()
    OnExchange(harness, lambda exchange: setattr(exchange, "failure", Unreachable("Connection refused")))
    result = harness.run("sacct")
    assert (result.status, result.stdout) == (1, "")
    assert result.stderr == "sacct: error: Problem talking to the database: Connection refused\n"


def test_the_journal_gets_each_jobs_latest_state():
    harness = Harness()
    harness.submit("-J", "long")
    harness.submit("--hold", "--array=1-2")
    harness.output("scontrol", "requeue", "1")
    harness.output("sacct", "-D", "-j", "1,2,9_4")
    assert harness.journal[-1].asked == ["1", "2", "9_4"]
    assert {state: sorted(jobs) for state, jobs in harness.journal[-1].said.items()} == {
        "PENDING": ["1", "2_1", "2_2"]
    }


@pytest.mark.parametrize("args", [("-j", "2"), ("-j", "3_1"), ("--name", "Wanted")])
def test_ids_and_names_are_looked_up_without_a_scan(args):
    class NoScan(dict):
        def __iter__(self):
            raise AssertionError("a scan of every job")

        values = items = keys = __iter__

    harness = Harness()
    harness.submit()
    harness.submit("-J", "wanted")
    harness.submit("--array=1")
    harness.cluster.accounting.attempts = NoScan(harness.cluster.accounting.attempts)
    assert len(ids(harness, *args)) == 1


def test_a_renamed_job_is_found_only_by_its_new_name():
    harness = Harness()
    harness.submit("-J", "long-before")
    harness.output("scontrol", "update", "job=1", "name=after")
    assert (ids(harness, "--name=long-before"), ids(harness, "--name=after")) == ([], ["1"])


def test_a_user_sees_only_their_own_jobs_unless_they_ask():
    harness = Harness(users=[User(5000, "ada", "physics")])
    harness.submit()
    harness.output("sbatch", "--wrap", "true", uid=5000)
    assert ids(harness) == ids(harness, "-a", uid=5000) == ids(harness, "-j", "1,2", uid=5000) == ["1", "2"]
    assert ids(harness, uid=5000) == ids(harness, "-u", "ada") == ["2"]


def test_user_and_group_cost_a_lookup_for_each_job_but_not_for_steps():
    harness = Harness()
    for _ in range(3):
        harness.output("sbatch", "--wrap", "true", uid=5000)
    harness.output("sacct", "-o", "User,Group,UID")
    assert harness.journal[-1].lookups == 6


@pytest.mark.parametrize(("seconds", "memory"), [(29, ""), (30, "2M")])
def test_memory_is_known_only_for_a_step_that_lived_to_be_sampled(seconds, memory):
    harness = Harness()
    harness.submit("-J", "long")
    job = harness.cluster.controller.jobs[1]
    harness.advance(seconds)
    job.steps[0].usage = Usage(user_seconds=61.5, system_seconds=0.25, max_rss_kilobytes=2048)
    harness.cluster.execution.finish_step(job, job.steps[0], 0)
    assert rows(harness, "-o", "TotalCPU,MaxRSS") == ["01:01.750|", f"01:01.750|{memory}"]
    assert rows(harness, "-X", "-o", "TotalCPU") == ["00:00:00"]


@pytest.mark.parametrize(("version", "date"), [("22.05", "2030-"), ("24.11", "#####")])
def test_what_overflows_a_column_depends_on_its_type(version, date):
    harness = Harness(version)
    harness.submit("-J", "minute")
    harness.advance(60)
    line = harness.output("sacct", "-nX", "-o", "JobName%3,Elapsed%3,CPUTimeRAW%1,Submit%5")
    assert line == f"mi+ 00:01:00 60 {date} \n"


@pytest.mark.parametrize("version", ["22.05", "24.11"])
def test_every_field_prints_for_every_kind_of_row(version):
    harness = Harness(version, extern_step=True)
    for options in (["-J", "minute"], ["-J", "long", "--array=1-3%1"], ["--hold"], ["--begin=now+1day"]):
        harness.submit(*options)
    harness.advance(90)
    heading, *lines = harness.output("sacct", "-P", "-j", "1,2,3,4,5", "-o", "ALL").splitlines()
    assert heading.split("|") == harness.output("sacct", "--helpformat").split()
    assert [line.count("|") for line in lines] == [heading.count("|")] * 9


@pytest.mark.parametrize(
    ("args", "message"),
    [
        ("-j 1.x", "fatal: Bad step specified: 1"),
        ("-j 7_[1-2]", "fatal: Bad job array element specified: 7"),
        ("-s CG", "fatal: job state CG is not supported / accounted"),
        ("-i 2-", 'error: Invalid numeric value "2-" for requested node range.'),
        ("-k 0", "fatal: Invalid time limit specification"),
        ("-g no-such-group", "error: Invalid group id: no-such-group"),
        ("-1", "invalid option -- '1'"),
        ("-o JobID%999999999", "error: fakeslurm prints no column wider than 100000"),
    ],
)
def test_mistakes_are_refused_in_one_line(args, message):
    result = Harness().run("sacct", *args.split())
    assert (result.status, result.stdout, result.stderr) == (1, "", f"sacct: {message}\n")


@pytest.mark.parametrize(
    ("zone", "window", "start"),
    [
        ("UTC", "-S 9999-12-31T23:59:59 -E 9999-12-31T23:59:59", "Fri Dec 31 23:59:59 9999"),
        ("Asia/Tokyo", "-S 0001-01-01", "Mon Jan 01 00:00:00 1"),
    ],
)
def test_a_window_at_the_edge_of_the_calendar_is_described(zone, window, start):
    result = Harness().run("sacct", "-v", *window.split(), env={"TZ": zone})
    assert result.status == 0
    assert f"time window from {start} to " in result.stderr
