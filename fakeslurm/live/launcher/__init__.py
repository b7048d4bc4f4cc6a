"""The program that stands in for `sbatch` and the rest, and what it says to the server."""
