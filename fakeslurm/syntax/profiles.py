"""The values of --profile and --cpu-freq, as Slurm spells them back."""

import re

GOVERNORS = ("Conservative", "OnDemand", "Performance", "PowerSave", "UserSpace", "SchedUtil")
FREQUENCY_WORDS = ("Low", "Medium", "High", "Highm1", *GOVERNORS)

# What the controller keeps in place of a word.
FREQUENCY_CODES = {
    **{word: 0x80000001 + place for place, word in enumerate(FREQUENCY_WORDS[:4])},
    **{word: 0x80000000 | 0x8000000 >> place for place, word in enumerate(GOVERNORS)},
}

_FREQUENCY_SPELLINGS = {word.lower(): word for word in FREQUENCY_WORDS}
_PROFILES = ("Energy", "Lustre", "Network", "Task")


def format_profile(text: str) -> str:
    asked = text.lower()
    if "none" in asked:
        return "None"
    return ",".join(kind for kind in _PROFILES if "all" in asked or kind.lower() in asked)


def split_frequency(text: str) -> tuple[str, str, str]:
    """The least, the most and the governor, from [MIN-]MAX[:GOVERNOR] or a governor alone."""
    words = [_FREQUENCY_SPELLINGS.get(word.lower(), word) for word in re.split("[-:]", text)]
    if len(words) > 1:
        return words[0], words[1], "".join(words[2:3])
    return ("", "", words[0]) if words[0] in GOVERNORS else ("", words[0], "")
