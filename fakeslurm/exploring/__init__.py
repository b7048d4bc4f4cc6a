"""Searching mixes of faults for one that a command fails. `replay` does the same for simulated clients."""
