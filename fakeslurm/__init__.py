"""A Slurm simulator and test double that fails on demand."""
