import pytest

from fakeslurm.model.clock import Clock
from fakeslurm.model.running.memory_machine import MemoryMachine
from fakeslurm.scenario import ScenarioError, amend, build, load_scenario


def load(tmp_path, *tables, site=None):
    path = tmp_path / "s.toml"
    path.write_text(f"[cluster]\nreservations = [{', '.join(f'{{ {t} }}' for t in tables)}]\n")
    return amend(load_scenario(str(path)), site=site)


def test_times_count_from_the_start_and_users_need_not_exist(tmp_path):
    table = 'name = "r", after = "1h", duration = "2h", partition = "debug", users = ["stranger"]'
    clock = Clock(1000)
    cluster, _ = build(load(tmp_path, table), clock, MemoryMachine(clock), None)
    made = cluster.reservations.by_name["r"]
    assert (made.window(clock.now), made.users) == ((4600, 11800), ("stranger",))
    assert [node.name for node in cluster.inventory.among(made.bits)] == ["node1", "node2"]


def test_they_may_name_the_nodes_of_a_site_that_is_given_apart(tmp_path):
    (conf := tmp_path / "slurm.conf").write_text("NodeName=x[1-2]\nPartitionName=p Nodes=ALL\n")
    assert load(tmp_path, 'name = "r", nodes = "x2"', site=conf).cluster.reservations[0].nodes == "x2"
    with pytest.raises(ScenarioError, match="unknown node 'node1'"):
        load(tmp_path, 'name = "r", nodes = "node1"', site=conf)


@pytest.mark.parametrize(
    ("tables", "problem"),
    [
        (['name = "r", nodes = "node9"'], r"reservations\[0\].nodes: unknown node"),
        (['name = "r", partition = "debu"'], r"reservations\[0\].partition: .*debug"),
        (['name = "r", licenses = "matlab"'], "Invalid license specification"),
        (['name = "r", duration = 0'], "duration: must be more than 0"),
        (['name = "r", after = "forever"'], "after: must be a year or less"),
        (['name = "r", flags = ["daily", "weekly"]'], "multiple reoccurring flags"),
        (['name = "r"', 'name = "s", nodes = "node1"'], r"reservations\[1\]: .*overlaps"),
        (['name = "r", nodes = "node1"', 'name = "r", nodes = "node2"'], "Duplicate reservation name"),
    ],
)
def test_a_mistake_is_named_before_the_cluster_starts(tmp_path, tables, problem):
    with pytest.raises(ScenarioError, match=problem):
        load(tmp_path, *tables)
