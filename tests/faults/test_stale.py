import pytest

from tests.faults.rig import Rig


def reads(rig, count, job="1"):
    return [",".join(rig.accounted(job)) for _ in range(count)]


@pytest.mark.parametrize(("events", "stale"), [("submit", ""), ("start", "PENDING"), ("end", "RUNNING")])
def test_lag_shows_the_row_from_before_the_event(events, stale):
    rig = Rig(f"accounting-lag:events={events},delay=45s")
    rig.submit()
    rig.advance(44)
    assert reads(rig, 1) == [stale]
    rig.advance(1)
    assert reads(rig, 1) == ["COMPLETED"]


def test_events_count_their_stale_reads_side_by_side():
    rig = Rig("accounting-lag:stale_reads=2")
    rig.submit()
    assert reads(rig, 3) == ["", "", "COMPLETED"]


def test_only_successful_reads_of_that_job_count():
    rig = Rig("accounting-lag:events=end,stale_reads=1", "accounting-outage:times=1")
    rig.submit()
    rig.submit()
    assert rig.run("sacct", "-j", "1").status == 1
    assert reads(rig, 2, "2") == reads(rig, 2, "1") == ["RUNNING", "COMPLETED"]


def test_a_read_that_selects_only_the_stale_row_counts():
    rig = Rig("accounting-lag:events=end,stale_reads=1")
    rig.submit()
    rig.advance(5)
    assert [rig.output("sacct", "-nXP", "-s", "R", "-o", "jobid") for _ in range(2)] == ["1\n", ""]


def test_a_stale_row_keeps_ageing_and_its_steps_are_stale_too():
    rig = Rig("accounting-lag:events=end,delay=forever", cluster={"extern_step": True})
    rig.submit("-J", "fail")
    rig.advance(100)
    assert rig.accounted("1", "-D", fields="state,end,elapsed") == ["RUNNING|Unknown|00:01:40"] * 3
    rig.heal()
    assert rig.accounted("1", "-D", fields="state,exitcode") == ["FAILED|3:0", "FAILED|3:0", "COMPLETED|0:0"]


def test_lag_counts_attempts_and_not_updates():
    rig = Rig("accounting-lag:skip=1,times=1")
    assert [rig.accounted(rig.submit()) for _ in range(3)] == [["COMPLETED"], [], ["COMPLETED"]]


def test_an_arrays_tasks_lag_and_catch_up():
    rig = Rig("accounting-lag:events=end,stale_reads=1")
    rig.submit("-a", "0-2")
    assert reads(rig, 2) == ["RUNNING,RUNNING,RUNNING", "COMPLETED,COMPLETED,COMPLETED"]


def test_speed_divides_the_lag():
    rig = Rig("accounting-lag:delay=100s", speed=10)
    rig.submit()
    rig.advance(10)
    assert reads(rig, 1) == ["COMPLETED"]


def test_sacct_can_keep_saying_requeued_for_a_cancelled_job():
    rig = Rig("prolog-failure:requeue=true,times=1", "accounting-lag:events=submit,delay=45s,skip=1")
    rig.submit()
    rig.output("scancel", "1")
    assert (rig.queue(), reads(rig, 1)) == ([], ["REQUEUED"])
    rig.advance(45)
    assert reads(rig, 1) == ["CANCELLED by 0"]


def test_the_old_job_of_a_stale_id_stays_behind_the_new_one():
    rig = Rig("stale-id")
    rig.submit("-J", "long")
    assert rig.accounted(fields="user,state") == ["nobody|COMPLETED"]
    rig.heal()
    assert (rig.accounted(), rig.accounted("1", "-DX")) == (["RUNNING"], ["COMPLETED", "RUNNING"])


def test_a_stale_id_hides_all_of_an_array():
    rig = Rig("stale-id")
    rig.submit("-J", "long", "-a", "0-1")
    assert rig.accounted(fields="jobid,state") == ["1|COMPLETED"]
    rig.advance(5)
    assert rig.accounted(fields="jobid,state") == ["1_0|RUNNING", "1_1|RUNNING"]


@pytest.mark.parametrize(
    ("state", "shown"), [("cf", "CONFIGURING CF"), ("SIGNALING", "SIGNALING SI"), ("Melting", "MELTING ?")]
)
def test_an_odd_state_is_the_controllers_alone(state, shown):
    rig = Rig(f"odd-state:state={state}")
    rig.submit("-J", "long")
    assert (rig.queue("%T %t"), rig.accounted()) == ([shown], ["RUNNING"])
    assert f"JobState={shown.split()[0]} " in rig.output("scontrol", "show", "job", "1")
    rig.heal()
    assert rig.queue() == ["1 RUNNING"]


def test_a_job_that_ends_drops_its_odd_state():
    rig = Rig("odd-state:delay=forever")
    rig.submit()
    assert rig.output("squeue", "-h", "-t", "all", "-o", "%T") == "COMPLETED\n"


def test_a_completing_job_keeps_its_nodes_until_healed():
    rig = Rig("slow-completing:delay=forever,times=1")
    rig.submit("-N", "4", "--exclusive")
    rig.submit("-J", "long")
    assert rig.queue() == ["1 COMPLETING", "2 PENDING"]
    rig.heal()
    assert rig.queue() == ["2 RUNNING"]


def test_late_output_counts_from_the_jobs_end():
    rig = Rig("late-output:delay=30s", "stepd-noise:message=hello")
    rig.submit("-J", "minute")
    rig.advance(89)
    assert rig.log() is None
    rig.advance(1)
    assert rig.log() == "slurmstepd: error: hello\n"


def test_a_shared_file_waits_for_its_last_writer_or_for_healing():
    rig = Rig("late-output:delay=1s")
    rig.submit("-o", "/log")
    rig.submit("-o", "/log", "-J", "long")
    rig.advance(10)
    assert "/log" not in rig.machine.files
    rig.heal()
    assert "/log" in rig.machine.files


@pytest.mark.parametrize("options", [[], ["--array=0-1"]])
def test_a_stale_id_can_wait_for_the_client(options):
    rig = Rig("stale-id:stale_reads=2")
    rig.submit("-J", "mine", *options)
    rig.advance(3600)
    assert [rig.accounted(fields="jobname")[-1] for _ in range(3)] == ["old-job", "old-job", "mine"]


@pytest.mark.parametrize(
    ("fault", "query", "shown"),
    [
        ("stale-id", ["sacct", "-nXPj1", "-o", "nodelist"], "node2"),
        ("queue-wait:reason=ReqNodeNotAvail", ["squeue", "-ho", "%r"], "UnavailableNodes:node3"),
    ],
)
def test_a_jobs_first_partition_may_have_no_nodes(fault, query, shown):
    rig = Rig(
        fault, cluster={"partitions": [{"name": "e", "nodes": []}, {"name": "p", "nodes": "node[2-3]"}]}
    )
    rig.submit("-p", "e,p")
    assert rig.output(*query).endswith(f"{shown}\n")
