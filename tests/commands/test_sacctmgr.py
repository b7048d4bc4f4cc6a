import pytest

from fakeslurm.site.accounts import User
from tests.harness import Harness


def with_users(version="24.11"):
    users = [User(5000, "bob", "zoo"), User(5001, "cy", "bio"), User(5002, "al", "zoo")]
    return Harness(version, users=users)


def show(harness, words, **how):
    return harness.output("sacctmgr", "-nP", "show", *words.split(), **how).splitlines()


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("user", ["al|zoo|None", "bob|zoo|None", "cy|bio|None", "root|root|Administrator"]),
        ("user where DefaultAccount=ZOO format=user", ["al", "bob"]),
        ("user withassoc account=bio format=user,account", ["al|", "bob|", "cy|bio", "root|"]),
        ("account format=account", ["bio", "root", "zoo"]),
        ("account zoo withassoc format=parentname,user", ["root|", "|al", "|bob"]),
        ("assoc user=cy,root format=lineage", ["/0-root/", "/bio/0-cy/"]),
        ("assoc parent=root format=account", ["bio", "zoo"]),
        (
            "assoc tree format=account,user",
            ["root|", " root|root", " bio|", "  bio|cy", " zoo|", "  zoo|al", "  zoo|bob"],
        ),
    ],
)
def test_generated_users_stand_in_their_accounts(words, expected):
    assert show(with_users(), words) == expected


def test_association_ids_are_distinct_and_agree_with_sacct():
    harness = with_users()
    ids = show(harness, "assoc format=id")
    assert len(set(ids)) == len(ids) == 7
    harness.output("sbatch", "--wrap", "true", uid=5002)
    assert harness.output("sacct", "-nXP", "-o", "AssocID").split() == show(
        harness, "assoc user=al format=id"
    )


def test_the_nested_set_of_22_05_encloses_each_accounts_users():
    assert show(with_users("22.05"), "assoc account=root,zoo format=lft,rgt") == [
        *("1|14", "12|13"),
        *("6|11", "7|8", "9|10"),
    ]


@pytest.mark.parametrize(("version", "expected"), [("22.05", "root|0|"), ("24.11", "root||")])
def test_a_count_that_does_not_apply_is_zero_only_in_22_05(version, expected):
    assert show(Harness(version), "user format=user,maxjobs,qos") == [expected]


@pytest.mark.parametrize(("answer", "last_line"), [("y\n", "root"), ("n\n", "Aborted"), ("", "Aborted")])
def test_a_condition_on_unlisted_associations_needs_confirming(answer, last_line):
    assert show(Harness(), "user account=root format=user", stdin=answer)[-1] == last_line


def test_events_are_the_times_that_nodes_were_out_of_service():
    harness = Harness()
    harness.output("scontrol", "update", "nodename=node2", "state=drain", "reason=disk")
    harness.advance(90)
    harness.output("scontrol", "update", "nodename=node2", "state=resume")
    harness.advance(90)
    assert show(harness, "event event=node format=nodename,state,reason,duration") == [
        "node2|DRAIN|disk|00:01:30"
    ]
    assert show(harness, "event event=node start=now-60") == []


def test_a_second_cluster_is_reported_as_not_modelled():
    result = Harness().run("sacctmgr", "-i", "add", "cluster", "other")
    assert (result.status, result.stderr) == (70, "sacctmgr: fakeslurm does not model add cluster\n")
