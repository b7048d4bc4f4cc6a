"""What a recorded case cannot hold: passing time, other users, size, and the journal."""

import pytest

from fakeslurm.journal.records import Called
from fakeslurm.site.accounts import User
from tests.harness import Harness


@pytest.fixture
def slurm():
    return Harness()


def column(slurm, spec, *options, **how):
    return slurm.output("squeue", "-h", "-o", spec, *options, **how).split()


def last_call(slurm):
    return [record for record in slurm.journal if isinstance(record, Called)][-1]


def users_named(*names):
    return [User(uid, name, "root") for uid, name in enumerate(names, 2001)]


def submit_as(slurm, uid):
    slurm.output("sbatch", "-H", "--wrap", "true", uid=uid)


def test_time_used_and_left_follow_the_clock(slurm):
    slurm.submit("-J", "long", "-t", "2-0")
    slurm.advance(3599)
    assert column(slurm, "%M %L %e") == ["59:59", "1-23:00:01", "2030-01-09T12:00:00"]


def test_suspension_stops_the_time_used_and_moves_the_end(slurm):
    job = slurm.submit("-J", "long", "-t", "90")
    slurm.advance(60)
    slurm.output("scontrol", "suspend", job)
    slurm.advance(600)
    assert column(slurm, "%t %M") == ["S", "1:00"]
    slurm.output("scontrol", "resume", job)
    assert column(slurm, "%M %L %e") == ["1:00", "1:29:00", "2030-01-07T13:40:00"]


def test_pending_time_stops_when_the_job_starts(slurm):
    slurm.submit("-J", "long", "-b", "now+100")
    slurm.advance(40)
    assert slurm.output("squeue", "-hO", "PendingTime:") == "40\n"
    slurm.advance(500)
    assert slurm.output("squeue", "-hO", "PendingTime:") == "100\n"


def test_the_later_start_comes_first_among_equals(slurm):
    for _ in range(3):
        slurm.submit("-J", "long")
        slurm.advance(2)
    assert column(slurm, "%i") == ["3", "2", "1"]


def test_a_burst_keeps_its_order_wherever_a_second_ends(slurm):
    for _ in range(3):
        slurm.advance(0.4)
        slurm.submit("-J", "long")
    assert column(slurm, "%i") == ["1", "2", "3"]


def test_a_purged_job_is_an_error_only_when_asked_for_alone(slurm):
    job = slurm.submit()
    assert column(slurm, "%T", "-t", "all", "-j", job) == ["COMPLETED"]
    slurm.advance(301)
    alone = slurm.run("squeue", "-j", job)
    assert (alone.status, alone.stdout) == (1, "")
    assert alone.stderr == "slurm_load_jobs error: Invalid job id specified\n"
    assert column(slurm, "%i", "-j", f"{job},{job}") == []


def test_iterate_lists_again_after_each_interval(slurm):
    slurm.submit("-J", "minute")
    watch = slurm.run("squeue", "-i", "40", "-o", "%i %M")
    slurm.advance(80)
    assert watch.status is None
    assert watch.stdout == (
        "Mon Jan 07 12:00:00 2030\nJOBID TIME\n1 0:00\n\n"
        "Mon Jan 07 12:00:40 2030\nJOBID TIME\n1 0:40\n\n"
        "Mon Jan 07 12:01:20 2030\nJOBID TIME\n\n"
    )


def test_users_are_selected_and_sorted():
    slurm = Harness(users=users_named("zoe", "amy"))
    for uid in 2001, 2002, 0:
        submit_as(slurm, uid)
    assert column(slurm, "%u", "-S", "u") == ["amy", "root", "zoe"]
    assert column(slurm, "%u", "-S", "U", "-u", "amy,2001") == ["zoe", "amy"]
    assert column(slurm, "%u", "--me", uid=2002) == ["amy"]
    assert column(slurm, "%u", "-S", "i", "--notme", uid=2002) == ["zoe", "root"]


@pytest.mark.parametrize(("spec", "lookups"), [("%i", 0), ("%u", 2), ("%u %u", 2), ("%g", 6)])
def test_each_user_is_looked_up_once_and_a_group_for_every_row(spec, lookups):
    slurm = Harness(users=users_named("zoe", "amy"))
    for uid in (2001, 2002, 0) * 3:
        submit_as(slurm, uid)
    column(slurm, spec)
    assert last_call(slurm).lookups == lookups


def test_the_journal_has_only_the_jobs_that_were_shown(slurm):
    slurm.submit("-J", "long")
    slurm.submit("-H", "-a", "1-3")
    slurm.submit("-H")
    column(slurm, "%i", "-j", "1,2_1,2_3")
    assert last_call(slurm).asked == ["1", "2_1", "2_3"]
    assert last_call(slurm).said == {"PENDING": ["2_1", "2_3"], "RUNNING": ["1"]}


def test_a_listing_leaves_the_records_as_they_were(slurm):
    slurm.submit("-H", "-a", "1-4%2", "-p", "debug,batch")
    for options in ["-j", "1_1,1_2"], ["-r"], ["-P"], ["--only-job-state"]:
        column(slurm, "%i", *options)
    assert column(slurm, "%i %P %j") == ["1_[1-4%2]", "debug,batch", "wrap"]


def test_widths_count_bytes_even_of_names_that_are_not_text(slurm):
    slurm.submit("-H", "-J", "é\udcff%s")
    assert slurm.output("squeue", "-ho", "%1j|%.7j|%j") == "\udcc3|  é\udcff%s|é\udcff%s\n"


@pytest.mark.parametrize("option", ["-o%999999999j", "-OName:2000000000"])
def test_a_huge_width_is_refused(slurm, option):
    result = slurm.run("squeue", option)
    assert (result.status, result.stdout) == (70, "")
    assert "a listing of more than" in result.stderr


def test_a_huge_node_list_is_refused(slurm):
    result = slurm.run("squeue", "-w", "n[1-60000]x[1-60000]")
    assert result.status == 1
    assert "invalid entry for --nodelist" in result.stderr


def test_an_ended_job_outlives_its_partition(slurm):
    job = slurm.submit("-b", "now+100", "-p", "debug", "-n", "5", "--mem=0")
    slurm.output("scancel", job)
    slurm.output("scontrol", "delete", "PartitionName=debug")
    assert column(slurm, "%P %D %h", "-t", "all") == ["debug", "2", "OK"]


def test_a_listing_of_steps_is_journalled_as_showing_their_jobs(slurm):
    job = slurm.submit("-J", "long")
    slurm.output("squeue", "--steps")
    assert last_call(slurm).said == {"RUNNING": [job]}


def test_run_time_filters_leave_only_jobs_that_run():
    slurm = Harness("26.05")
    slurm.submit("-J", "long")
    slurm.advance(600)
    slurm.submit("-J", "long")
    slurm.submit("-H")
    slurm.advance(60)
    assert column(slurm, "%i", "--running-over=5") == ["1"]
    assert column(slurm, "%i", "--running-under=5") == ["2"]
    assert column(slurm, "%i", "--running-over=0:30", "--running-under=10") == ["2"]


def test_squeue_scontrol_and_sacct_agree_on_a_sluid_and_two_find_the_job_by_it():
    slurm = Harness("26.05")
    slurm.submit("-H")
    job = slurm.submit("-J", "long")
    slurm.advance(10)
    [sluid] = column(slurm, "%s", "-j", job)
    assert slurm.output("sacct", "-nPX", "-j", job, "-o", "SLUID").split() == [sluid]
    assert column(slurm, "%i", "-j", sluid.lower()) == [job]
    assert last_call(slurm).asked == [job]
    assert slurm.output("scontrol", "-d", "show", "job", sluid).startswith(
        f"JobId=2 JobName=long\n   SLUID={sluid}\n"
    )
    assert slurm.output("scontrol", "show", "step", f"{sluid}.batch").startswith("StepId=2.batch ")
