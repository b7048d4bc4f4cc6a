"""How a mistake in a scenario or a fault is put."""

from collections.abc import Iterable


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


def unknown(what: str, word: object, choices: Iterable[str]) -> str:
    from difflib import get_close_matches

    names = {str(choice).lower(): str(choice) for choice in choices}
    typed = word.lower()[:200] if isinstance(word, str) else shown(word)
    near = get_close_matches(typed, names, n=1, cutoff=0.65)
    near = near or [name for name in names if len(typed) > 2 and typed in name]
    advice = f"did you mean {names[near[0]]!r}?" if near else f"choose from {', '.join(names.values())}"
    return f"unknown {what} {shown(word)}; {advice}"
