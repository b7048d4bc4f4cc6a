from fakeslurm.site.accounts import User, walk_tree
from fakeslurm.site.description import Site

USERS = [User(70, "bob", "zoo"), User(9000, "cy", "bio"), User(12, "al", "zoo"), User(5, "zed", "root")]


def test_the_tree_has_users_before_accounts_and_each_by_name():
    tree = walk_tree(Site().with_users(USERS).associations, "me")
    assert [(each.depth, each.account, each.user) for each in tree] == [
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
    assert [site.association_of(uid).id for uid in (0, 70, 9000, 12, 5)] == [2, 4, 6, 8, 10]
    assert len({each.id for each in site.associations}) == len(site.associations)
    assert [account.name for account in site.accounts] == ["root", "zoo", "bio"]
