"""How a mistake in a scenario or a fault is put."""

from collections.abc import Iterable

from fakeslurm.syntax.choices import nearest


class ScenarioError(ValueError):
    """The message names the file or the fault, the key, and the cause."""


def shown(value: object) -> str:
    """A value, short enough for a message."""
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, dict | list | tuple):
        return "a table" if isinstance(value, dict) else "a list"
    if isinstance(value, int) and abs(value) > 10**30:
        return "a number of over 30 digits"
    text = repr(value) if isinstance(value, str) else str(value)
    return text if len(text) <= 80 else f"{text[:77]}..."


def unknown(what: str, word: object, choices: Iterable[str], *, lists_choices: bool = True) -> str:
    names, problem = [*map(str, choices)], f"unknown {what} {shown(word)}"
    if near := nearest(word if isinstance(word, str) else shown(word), names):
        return f"{problem}; did you mean {near!r}?"
    return f"{problem}; choose from {', '.join(names)}" if lists_choices else problem
