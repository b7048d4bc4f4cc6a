from fakeslurm.site.accounts import User
from fakeslurm.site.database import Database
from fakeslurm.site.description import Site

USERS = [User(70, "bob", "zoo"), User(9000, "cy", "bio"), User(12, "al", "zoo"), User(5, "zed", "root")]


def test_the_tree_has_users_before_accounts_and_each_by_name():
    tree = Database(Site().with_users(USERS), "me").walk()
    assert [(depth, each.account, each.user) for depth, each in tree] == [
        (0, "root", ""),
        (1, "root", "me"),
        (1, "root", "zed"),
        (1, "bio", ""),
        (2, "bio", "cy"),
        (1, "zoo", ""),
        (2, "zoo", "al"),
        (2, "zoo", "bob"),
    ]


def test_ids_follow_the_order_of_enrolment_and_not_the_uids():
    site = Site().with_users(USERS[:2]).with_users(USERS[2:])
    assert [each.id for each in site.associations if each.user] == [2, 4, 6, 8, 10]
    assert len({each.id for each in site.associations}) == len(site.associations)
    assert [account.name for account in site.accounts] == ["root", "zoo", "bio"]
