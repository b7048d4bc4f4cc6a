import pytest

from fakeslurm.syntax.features import ALL, Constraint, parse_constraint

NODES = {"a": 0b0011, "b": 0b0110, "c": 0b1100}


def parse(text):
    return parse_constraint(text, lambda name: NODES.get(name, 0))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a&b", Constraint((0b0010,))),
        ("a,b", Constraint((0b0010,))),
        ("a|c&b", Constraint((0b0110,))),
        ("a|(c&b)", Constraint((0b0111,))),
        ("[a|c]&b", Constraint((0b0010, 0b0100))),
        ("[a*2&(b&c)*1]", Constraint((ALL,), ((0b0011, 2), (0b0100, 1)))),
    ],
)
def test_operators_apply_from_left_to_right(text, expected):
    assert parse(text) == expected


@pytest.mark.parametrize(
    "text", ["A", "a|z", "(a", "[a", "a]", "a b", "a*0", "a*", "&a", "[a|b]&[b|c]", "((a))"]
)
def test_bad_grammar_and_unknown_features_are_refused(text):
    with pytest.raises(ValueError, match="constraint"):
        parse(text)
