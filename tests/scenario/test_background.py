from fakeslurm.journal.records import Called, Header, Injected
from fakeslurm.scenario import load_scenario
from tests.faults.rig import Rig

CROWD = {"users": 20, "jobs": 50, "lookup_delay": "10ms"}


def test_the_seed_decides_who_is_there():
    listings = [
        Rig(background={"users": 20, "jobs": 50}, seed=seed).queue("%i %u %a %j %T") for seed in (1, 1, 2)
    ]
    assert listings[0] == listings[1] != listings[2]
    assert {row.split()[-1] for row in listings[0]} == {"PENDING", "RUNNING"}


def test_many_users_has_two_thousand_with_a_job_each():
    rig = Rig(scenario=load_scenario("many-users"))
    result, seconds = rig.finish("squeue", "-h", "-o", "%u")
    owners = result.stdout.split()
    assert (len(owners), len(set(owners)), seconds) == (5000, 2000, 4)


def test_lookups_are_charged_as_slurm_pays_them():
    rig = Rig(background=CROWD)
    assert rig.finish("squeue", "-o", "%i")[1] == 0
    assert rig.finish("squeue", "-o", "%u")[1] == 0.2
    assert rig.finish("squeue", "-o", "%g")[1] == 0.5
    assert rig.finish("sacct", "-aX", "-o", "user")[1] == 0.5
    assert rig.finish("scontrol", "show", "job")[1] == 1


def test_they_take_no_ids_capacity_or_limits():
    rig = Rig(background=CROWD, cluster={"max_submit_jobs": 1})
    assert rig.submit("-J", "long", "-N", "4", "--exclusive") == "1"
    assert rig.output("squeue", "--me", "-h", "-o", "%i %T") == "1 RUNNING\n"
    assert rig.output("sacct", "-nXP", "-u", "root", "-o", "jobid") == "1\n"


def test_faults_and_the_journal_leave_them_alone():
    rig = Rig(background=CROWD)
    before = rig.queue()
    for fault in "node-failure", "odd-state", "squeue-gap":
        rig.inject(fault)
    rig.advance(86400)
    assert rig.queue() == before
    assert [firing.kind for firing in rig.firings()] == ["squeue-gap"]
    assert not any(record.said for record in rig.journal if isinstance(record, Called))


def test_the_journal_begins_with_the_scenario_and_its_faults():
    header, injected = Rig("lost-reply:delay=forever").journal
    fault = {"kind": "lost-reply", "times": 1, "delay": "forever"}
    assert (type(header), header.scenario, header.definition["faults"]) == (Header, "rig", [fault])
    assert injected == Injected(header.time, 1, "lost-reply", fault)
