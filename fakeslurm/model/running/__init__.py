"""A job's time on its nodes: its script, its steps, its limits and its end."""
