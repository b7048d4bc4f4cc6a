"""Experiments on the real command path, in simulated time."""
