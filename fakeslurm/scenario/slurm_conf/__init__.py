"""Reading slurm.conf and gres.conf. Nothing that they name is run or contacted."""
