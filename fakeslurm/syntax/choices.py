"""Which of fakeslurm's own words a person means. Slurm's commands have other rules."""

import unicodedata
from collections.abc import Iterable


def choose(word: str, choices: Iterable[str]) -> str | None:
    """The choice that is meant, whatever the case, and with - and _ alike."""
    typed = _folded(word)
    return next((choice for choice in choices if _folded(choice) == typed), None)


def nearest(word: str, choices: Iterable[str]) -> str | None:
    """The choice that a misspelt or shortened word may have meant."""
    from difflib import get_close_matches

    typed, names = _folded(word[:200]), {_folded(choice): choice for choice in choices}
    near = get_close_matches(typed, names, n=1, cutoff=0.65)
    near = near or [name for name in names if len(typed) > 2 and typed in name]
    return names[near[0]] if near else None


def _folded(text: str) -> str:
    return unicodedata.normalize("NFKC", text).strip().lower().replace("-", "_")
