"""The values of --profile and --cpu-freq, as Slurm spells them back."""

GOVERNORS = ("Conservative", "OnDemand", "Performance", "PowerSave", "UserSpace", "SchedUtil")
FREQUENCY_WORDS = ("Low", "Medium", "High", "Highm1", *GOVERNORS)

_PROFILES = ("Energy", "Lustre", "Network", "Task")


def format_profile(text: str) -> str:
    asked = text.lower()
    if "none" in asked:
        return "None"
    return ",".join(kind for kind in _PROFILES if "all" in asked or kind.lower() in asked)
