"""Clients against scenarios, wholly in simulated time."""
