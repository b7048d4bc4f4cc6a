"""The folder and the variables that lead to one cluster, and never to a real Slurm."""
