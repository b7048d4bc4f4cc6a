"""The values of --profile and --cpu-freq, as Slurm spells them back."""

import re

GOVERNORS = ("Conservative", "OnDemand", "Performance", "PowerSave", "UserSpace", "SchedUtil")
LEVELS = ("Low", "Medium", "High", "Highm1")

# What the controller keeps in place of a word.
FREQUENCY_CODES = {
    **{word: 0x80000001 + place for place, word in enumerate(LEVELS)},
    **{word: 0x80000000 | 0x8000000 >> place for place, word in enumerate(GOVERNORS)},
}

# Slurm looks no further than these first letters of a word. The first that fits decides.
_BEGINNINGS = {
    "lo": "Low", "med": "Medium", "him1": "Highm1", "highm1": "Highm1", "hi": "High",
    "co": "Conservative", "onde": "OnDemand", "perf": "Performance", "pow": "PowerSave",
    "user": "UserSpace", "sche": "SchedUtil",
}  # fmt: skip
_FREQUENCY_WORD = re.compile(rf"\b({'|'.join(_BEGINNINGS)})\w*", re.ASCII | re.IGNORECASE)
_PROFILES = ("Energy", "Lustre", "Network", "Task")


def format_profile(text: str) -> str:
    asked = text.lower()
    if "none" in asked:
        return "None"
    return ",".join(kind for kind in _PROFILES if "all" in asked or kind.lower() in asked)


def spell_frequency(text: str) -> str:
    """With each word that Slurm knows written out."""
    return _FREQUENCY_WORD.sub(lambda word: _BEGINNINGS[word[1].lower()], text)


def split_frequency(text: str) -> tuple[str, str, str]:
    """The least, the most and the governor, from [MIN-]MAX[:GOVERNOR] or a governor alone, written out."""
    words = re.split("[-:]", text)
    if len(words) > 1:
        return words[0], words[1], "".join(words[2:3])
    return ("", "", words[0]) if words[0] in GOVERNORS else ("", words[0], "")
