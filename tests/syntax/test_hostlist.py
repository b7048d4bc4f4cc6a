"""Listed values are what `scontrol show hostnames`, `hostlist` and `hostlistsorted` answered."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from fakeslurm.releases import RELEASES
from fakeslurm.syntax.hostlist import expand, fold, sort_key
from tests.syntax.properties import seeded

names = st.builds("{}{}".format, st.sampled_from(["n", "r1n", "a-%s"]), st.text("0129", max_size=3))


@pytest.mark.parametrize(
    ("text", "hosts"),
    {
        "n[1-3],n2": "n1 n2 n3 n2", "n[01-3]": "n01 n02 n03", "n[8-010]": "n8 n9 n10", "[1-2]": "1 2",
        "a[1-2][3-4]": "a13 a14 a23 a24", "n1]": "n1]", "n[1-]": "n1", "n[+1]": "n01", "a b,,c": "a b c",
        "a[1-2]b[3-4]c[5-6]": "a1b3c5 a1b3c6 a2b3c5 a2b3c6 a1b4c5 a1b4c6 a2b4c5 a2b4c6",
        "n[1-2]-ib": "n1-ib n2-ib", "": "",
    }.items(),
)  # fmt: skip
def test_expand(text, hosts):
    assert expand(text) == hosts.split()


@pytest.mark.parametrize("text", ["n[3-1]", "n[1", "n[]", "n[a]", "n[1,]", "n[1-2-3]", "n[-1]", "n[1 ,2]"])
def test_refused(text):
    with pytest.raises(ValueError, match="in host list"):
        expand(text)


def test_the_old_release_takes_no_suffix():
    assert expand("n[1-2].x[1],login", release=RELEASES["22.05"]) == ["n1.x1", "n2.x1", "login"]
    with pytest.raises(ValueError, match="after its last bracket"):
        expand("n[1-2]-ib", release=RELEASES["22.05"])


@pytest.mark.parametrize("text", ["n[0-65536]", "n[1-99999999999]", "n" + "[1-60000]" * 9])
def test_a_huge_list_is_refused_before_it_is_made(text):
    with pytest.raises(ValueError, match="more than"):
        expand(text)


@pytest.mark.parametrize(
    ("hosts", "folded", "in_order"),
    [
        ("n3,n1,n2", "n[3,1-2]", "n[1-3]"),
        ("n1,n1,n2", "n[1,1-2]", "n[1,1-2]"),
        ("n10,n09,n11", "n[10,09,11]", "n[09-11]"),
        ("n10,n9,n010,n01", "n[10,9,010,01]", "n[9,01,10,010]"),
        ("n0,n00,n1", "n[0,00,1]", "n[0-1,00]"),
        ("n2,n,n1", "n2,n,n1", "n,n[1-2]"),
        ("1,2,3", "[1-3]", "[1-3]"),
        ("a10b1,a2b1,a2b2", "a10b1,a2b[1-2]", "a2b[1-2],a10b1"),
        ("n10x,n2x", "n10x,n2x", "n2x,n10x"),
        ("a-1,a1,a_1,aa1", "a-1,a1,a_1,aa1", "a1,a-1,a_1,aa1"),
    ],
)
def test_fold(hosts, folded, in_order):
    assert fold(hosts.split(",")) == folded
    assert fold(sorted(hosts.split(","), key=sort_key)) == in_order


@seeded
@given(st.lists(names))
def test_folding_keeps_order_and_repeats(hosts):
    for order in hosts, sorted(hosts, key=sort_key):
        assert expand(fold(order)) == order
