"""Limits and priorities over time. The conformance cases have Slurm's words for each limit."""

import pytest

from fakeslurm.site.accounts import User
from fakeslurm.site.priority import PrioritySettings
from tests.harness import Harness
from tests.test_scaling import lines_run

ADA = 5000


def site(*commands, enforce=(), version="24.11", **more):
    enforced = frozenset({"associations", "limits", *enforce})
    slurm = Harness(version, enforced=enforced, users=[User(ADA, "ada", "lab")], **more)
    for command in commands:
        slurm.output("sacctmgr", "-i", *command.split())
    return slurm


def queue(slurm, form="%i %r"):
    return slurm.output("squeue", "-h", "-r", "-S", "i", "-o", form).splitlines()


def submit_as_ada(slurm, *options):
    slurm.output("sbatch", *options, "--wrap", "true", uid=ADA)


def test_jobs_under_a_limit_start_in_their_turn_as_others_end():
    slurm = site("modify qos normal set maxjobspu=2")
    for _ in range(5):
        slurm.submit("-J", "minute")
    running = []
    for _ in range(3):
        running.append(slurm.output("squeue", "-h", "-t", "R", "-S", "i", "-o", "%i").split())
        slurm.advance(60)
    assert running == [["1", "2"], ["3", "4"], ["5"]]


def test_a_small_job_passes_a_large_one_that_the_same_limit_bars():
    slurm = site("modify account root set grptres=cpu=4")
    for name, tasks in ("long", 2), ("minute", 2), ("long", 3), ("long", 1):
        slurm.submit("-J", name, "-n", str(tasks))
    slurm.advance(60)
    assert queue(slurm) == ["1 None", "3 AssocGrpCpuLimit", "4 None"]


def test_a_limit_for_each_user_leaves_other_users_alone_and_a_group_limit_does_not():
    slurm = site("modify qos normal set maxjobspu=1 grpjobs=2")
    for _ in range(2):
        slurm.submit("-J", "long")
    for _ in range(2):
        submit_as_ada(slurm, "-J", "long")
    assert queue(slurm) == ["1 None", "2 QOSMaxJobsPerUserLimit", "3 None", "4 QOSGrpJobsLimit"]


def test_running_jobs_count_against_the_account_that_theirs_is_moved_under():
    slurm = site("add account faculty grpjobs=1")
    submit_as_ada(slurm, "-J", "long")
    slurm.output("sacctmgr", "-i", "modify", "account", "lab", "set", "parent=faculty")
    submit_as_ada(slurm, "-J", "long")
    assert queue(slurm) == ["1 None", "2 AssocGrpJobsLimit"]


def test_a_job_that_changes_its_qos_frees_its_place_in_the_old_one():
    slurm = site("add qos few maxsubmitjobs=1")
    slurm.submit("-H", "-q", "few")
    assert "QOSMaxSubmitJobPerUserLimit" in slurm.run("sbatch", "-q", "few", "--wrap", "true").stderr
    slurm.output("scontrol", "update", "job=1", "qos=normal")
    assert slurm.submit("-H", "-q", "few") == "2"


@pytest.mark.parametrize(("enforce", "states"), [((), ["TIMEOUT"]), (("safe",), ["PENDING"])])
def test_a_spent_budget_ends_a_job_unless_safe_kept_it_from_starting(enforce, states):
    slurm = site("modify account root set grptresmins=cpu=20", enforce=enforce)
    slurm.submit("-J", "long", "-n", "2", "-t", "60")
    slurm.advance(16 * 60)
    assert slurm.output("sacct", "-nXP", "-o", "state").split() == states


def test_usage_halves_in_each_half_life():
    slurm = site(priority=PrioritySettings(decay_half_life=86400))
    slurm.submit("-J", "long", "-n", "4")
    slurm.advance(3600)
    first = int(slurm.output("sshare", "-nPU", "-o", "rawusage"))
    slurm.advance(86400)
    assert first == pytest.approx(4 * 3600, rel=0.02)
    assert int(slurm.output("sshare", "-nPU", "-o", "rawusage")) == pytest.approx(first / 2, abs=1)


def test_who_has_used_less_goes_first():
    slurm = site(priority=PrioritySettings(weight_fairshare=1000))
    slurm.submit("-J", "long", "-N", "4", "--exclusive")
    slurm.submit("-J", "long", "-N", "4", "--exclusive")
    submit_as_ada(slurm, "-J", "long", "-N", "4", "--exclusive")
    slurm.advance(600)
    assert slurm.output("sprio", "-h", "-o", "%u %F").split() == ["root", "500", "ada", "1000"]
    slurm.advance(3000)
    assert queue(slurm, "%u %T") == ["root PENDING", "ada RUNNING"]


def test_age_adds_to_a_priority_at_each_calculation_until_its_maximum():
    slurm = site(priority=PrioritySettings(weight_age=1000, max_age=1200))
    slurm.submit("-J", "long", "-N", "4", "--exclusive")
    slurm.submit()
    seen = []
    for seconds in 299, 2, 300, 1800:
        slurm.advance(seconds)
        seen += queue(slurm, "%Q %r")[1:]
    assert seen == [f"{priority} Resources" for priority in (1, 250, 500, 1000)]


def test_the_end_of_a_job_costs_the_same_however_many_a_limit_bars():
    costs = []
    for count in 10, 200:
        slurm = site("modify qos normal set maxjobspu=1")
        for _ in range(count):
            slurm.submit("-J", "minute")
        costs.append(lines_run(lambda slurm=slurm: slurm.advance(60)))
    assert costs[1] <= costs[0] * 1.1


@pytest.mark.parametrize("listing", ["squeue -h -o %u", "sacct -nXPa -o user", "sprio -h -o %u"])
def test_private_jobs_are_shown_only_to_their_user_and_to_operators(listing):
    slurm = site(private_data=frozenset({"jobs"}))
    slurm.submit("-J", "long", "-N", "4", "--exclusive")
    slurm.submit()
    submit_as_ada(slurm)
    assert slurm.output(*listing.split(), uid=ADA).split() == ["ada"]
    assert set(slurm.output(*listing.split()).split()) == {"ada", "root"}


def test_a_user_cannot_release_what_an_administrator_holds():
    slurm = site()
    submit_as_ada(slurm, "-b", "now+1hour")
    slurm.output("scontrol", "hold", "1")
    for action in "hold", "release":
        result = slurm.run("scontrol", action, "1", uid=ADA)
    assert "Access/permission denied" in result.stderr
    assert queue(slurm) == ["1 JobHeldAdmin"]


def test_the_components_of_a_heterogeneous_job_count_together():
    slurm = site("modify account root set grptres=cpu=4")
    slurm.submit("-J", "minute")
    slurm.submit("-J", "long", "-n", "2", ":", "-n", "2")
    slurm.advance(30)
    assert queue(slurm, "%T %r") == ["RUNNING None", *["PENDING AssocGrpCpuLimit"] * 2]
    slurm.advance(60)
    assert queue(slurm, "%T") == ["RUNNING"] * 2


def test_sprio_rounds_a_factor_and_cuts_the_sum_short():
    slurm = site(priority=PrioritySettings(weight_job_size=1000))
    slurm.submit("-J", "long", "-N", "4", "--exclusive")
    slurm.submit("-n", "3")
    assert slurm.output("sprio", "-h", "-o", "%j %J %Y").split() == ["0.2187500", "219", "218"]


def capped_site(enforcement):
    slurm = site(enforce_partition_limits=enforcement)
    slurm.output("scontrol", "update", "PartitionName=batch", "MaxCPUsPerNode=2")
    return slurm


@pytest.mark.parametrize(
    ("enforcement", "options", "refusal"),
    [
        ("any", "-n9", "More processors requested than permitted"),
        ("no", "-n9", "Requested node configuration is not available"),
        *(
            ("any", options, "Requested node configuration is not available")
            for options in ("-c3", "-N1 -n3", "-N2 -n5", "--ntasks-per-node=3", "--exclusive")
        ),
    ],
)
def test_a_job_that_max_cpus_per_node_rules_out_is_refused(enforcement, options, refusal):
    result = capped_site(enforcement).run("sbatch", *options.split(), "--wrap", "true")
    assert result.stderr == f"sbatch: error: Batch job submission failed: {refusal}\n"


def test_a_job_spreads_to_stay_within_max_cpus_per_node():
    slurm = capped_site("any")
    slurm.submit("-J", "long", "-n8")
    assert queue(slurm, "%T %D") == ["RUNNING 4"]
