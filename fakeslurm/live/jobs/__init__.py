"""The processes of jobs, and those that start, signal and clear them away."""
