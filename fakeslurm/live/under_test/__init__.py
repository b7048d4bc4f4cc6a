"""Running the user's own command beside a cluster, for `run` and `check`."""
