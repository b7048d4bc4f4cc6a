"""A scenario's accounts, users and QOS."""

import pytest

from fakeslurm.scenario import ScenarioError, from_definition
from fakeslurm.scenario.accounts import with_accounts
from fakeslurm.site.database import Database
from fakeslurm.site.description import Site


def site_of(**cluster):
    return with_accounts(Site(), from_definition({"cluster": cluster}, "test").cluster)


def test_the_caller_has_the_login_name_and_inherits_from_the_accounts_above():
    site = site_of(
        caller="me",
        qos=[{"name": "High"}],
        accounts=[
            {"name": "lab", "parent": "faculty", "qos": ["+high"]},
            {"name": "faculty", "max_wall": "2h"},
        ],
        users=[{"name": "me", "accounts": ["LAB"]}],
    )
    database = Database(site, "ada")
    own = database.inherited(database.find("lab", "ada"))
    assert (own.qos, own.limits.max_wall) == (("high", "normal"), 120)


@pytest.mark.parametrize(
    ("cluster", "complaint"),
    [
        ({"accounts": [{"name": "a", "parent": "b"}, {"name": "b", "parent": "a"}]}, "below itself"),
        ({"accounts": [{"name": "a"}, {"name": "A"}]}, "listed twice"),
        ({"accounts": [{"name": "a", "qos": ["hihg"]}], "qos": [{"name": "high"}]}, "high"),
        ({"users": [{"name": "me", "accounts": ["nosuch"]}]}, "nosuch"),
        ({"qos": [{"name": "a", "grp_tres": "cpus=4"}]}, "cpus"),
        ({"users": [{"name": "me"}], "caller": "you"}, "cluster.caller"),
    ],
)
def test_a_mistake_is_named(cluster, complaint):
    with pytest.raises(ScenarioError, match=complaint):
        site_of(**cluster)
