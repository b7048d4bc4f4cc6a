"""The order in which jobs start, over model time."""

import random
from collections import Counter

import pytest

from fakeslurm.releases import RELEASES
from fakeslurm.site.description import Gres, NodeConfig, Outcome, PartitionConfig
from tests.harness import Harness

BACKFILL_DELAY = 15  # the mean wait for a pass that comes every 30 s


def queue(harness, columns="%i %t %r"):
    return harness.output("squeue", "-h", "-S", "i", "-o", columns).splitlines()


def cluster_of(nodes, **options):
    return Harness(
        nodes=nodes, partitions=(PartitionConfig("all", tuple(n.name for n in nodes), True),), **options
    )


def test_backfill_starts_only_what_ends_before_the_first_in_line_can_start():
    harness = Harness()
    harness.submit("-J", "long", "-t", "60", "--exclusive")
    harness.submit("-J", "long", "-N", "4", "--exclusive")
    harness.submit("-J", "long", "-t", "61")
    harness.submit("-J", "long", "-t", "30")
    assert queue(harness) == ["1 R None", "2 PD Resources", "3 PD Priority", "4 PD Priority"]
    harness.advance(BACKFILL_DELAY)
    assert queue(harness) == ["1 R None", "2 PD Resources", "3 PD Priority", "4 R None"]


def test_a_job_that_waits_for_gpus_does_not_keep_others_off_the_plain_nodes():
    harness = cluster_of((NodeConfig("cpu1"), NodeConfig("gpu1", gres=(Gres("gpu", None, 1),))))
    for options in ["-G", "1"], ["-G", "1"], []:
        harness.submit("-J", "long", *options)
    harness.advance(BACKFILL_DELAY)
    assert queue(harness, "%i %R") == ["1 gpu1", "2 (Resources)", "3 cpu1"]


def test_only_the_first_in_line_waits_for_resources():
    harness = Harness()
    harness.submit("-J", "long", "-N", "4", "--exclusive")
    harness.submit()
    harness.submit("--priority=TOP")
    assert queue(harness)[1:] == ["2 PD Priority", "3 PD Resources"]


def test_a_job_starts_when_the_node_that_it_names_returns():
    harness = Harness()
    harness.output("scontrol", "update", "NodeName=node2", "State=DOWN", "Reason=test")
    harness.submit("-J", "long", "-w", "node2")
    assert queue(harness) == ["1 PD ReqNodeNotAvail, UnavailableNodes:node2"]
    harness.output("scontrol", "update", "NodeName=node2", "State=RESUME")
    assert queue(harness) == ["1 R None"]


def test_lighter_nodes_are_used_first():
    harness = Harness()
    harness.output("scontrol", "update", "NodeName=node[1-3]", "Weight=10")
    harness.submit("-J", "long")
    assert queue(harness, "%N") == ["node4"]


def test_a_job_that_can_no_longer_meet_its_deadline_ends():
    harness = Harness()
    harness.submit("-J", "long", "-N", "4", "--exclusive")
    harness.submit("-t", "5", "--deadline=now+10minutes")
    harness.advance(299)
    assert queue(harness)[1:] == ["2 PD Resources"]
    harness.advance(1)
    assert harness.output("sacct", "-nXP", "-j", "2", "-o", "State,ExitCode") == "DEADLINE|1:0\n"


def test_test_only_forecasts_the_end_of_what_is_in_the_way():
    harness = Harness()
    harness.submit("-J", "long", "-t", "30", "-N", "3", "--exclusive")
    harness.submit("-J", "long", "-t", "10", "--exclusive")
    result = harness.run("sbatch", "--test-only", "--wrap", "true")
    assert "to start at 2030-01-07T12:10:00 using 1 processors on nodes node4" in result.stderr


def test_a_refused_jobs_record_is_purged():
    harness = Harness()
    assert harness.run("sbatch", "-c", "5", "-a", "1-2", "--wrap", "true").status == 1
    assert harness.output("squeue", "-h", "-t", "all", "-o", "%i %T") == "1_[1-2] FAILED\n"
    harness.advance(300)
    assert harness.output("squeue", "-h", "-t", "all") == ""


def test_the_scheduler_goes_on_after_an_error_in_a_pass(monkeypatch):
    harness = Harness()
    with monkeypatch.context() as patch:
        patch.setattr(harness.cluster.scheduler.placement, "place", lambda *_: 1 / 0)
        with pytest.raises(ZeroDivisionError):
            harness.submit("-J", "long")
    harness.submit("-J", "long")
    assert queue(harness) == ["1 R None", "2 R None"]


def test_the_last_of_many_nodes_is_found():
    nodes = tuple(NodeConfig(f"n{i}", features=("big",) * (i == 999)) for i in range(1000))
    harness = cluster_of(nodes)
    harness.submit("-J", "long", "-C", "big", "--mem=0")
    harness.submit("-J", "long", "-n", "3996")
    assert queue(harness, "%N") == ["n999", "n[0-998]"]


SHAPES = (
    "-N 1|-N 2|-N 1-3|-n 3|-n 7|--ntasks-per-node=2|-w m2|-x m1|--contiguous -N 2|--spread-job -n 3",
    "-c 2|--mincpus=3|--exclusive|-O|-a 1-3%2|-t 1|--nice",
    "--mem=3G|--mem=0|--mem-per-cpu=2G|-C fast|--prefer=fast",
    "-G 1|-G 3|--gres=gpu:big:1|--gres=disk:2|--gpus-per-task=1|-G 2 --cpus-per-gpu=2|-G 1 --mem-per-gpu=5G",
)


@pytest.mark.parametrize("version", RELEASES)
def test_any_mix_of_jobs_shares_nothing_twice_and_all_of_it_runs(version):
    gres = (Gres("gpu", "small", 2), Gres("gpu", "big", 1), Gres("disk", None, 3))
    nodes = tuple(
        NodeConfig(f"m{i}", 2 + 2 * i, 6000 * i, gres * (i % 2), ("fast",) * (i > 2)) for i in range(1, 6)
    )
    harness = cluster_of(nodes, version=version, outcomes=(Outcome(runtime=20),), min_job_age=0)
    choose = random.Random(1)
    for _ in range(150):
        options = [
            word
            for group in SHAPES
            if choose.random() < 0.5
            for word in choose.choice(group.split("|")).split()
        ]
        assert harness.run("sbatch", *options, "--wrap", "true").status in (0, 1)
    jobs = harness.cluster.controller
    while running := [job for job in jobs.unfinished.values() if job.allocation]:
        for node in harness.cluster.inventory.nodes.values():
            held = [
                each
                for job in running
                for share in job.allocation
                if share.node is node
                for each in share.gres
            ]
            assert node.used_cpus <= node.config.cpus and node.used_memory <= node.config.memory
            assert max(Counter(index for each in held for index in each.indices).values(), default=0) <= 1
            assert sum(each.count for each in held if each.name == "disk") <= 3
        harness.advance(10)
    assert not jobs.unfinished
    assert sum(job.state == "COMPLETED" for job in jobs.jobs.values()) > 100
