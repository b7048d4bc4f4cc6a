"""Every difference between releases that fakeslurm knows. A name says how things are after the change."""

# ruff: noqa: F403
# TRANSITIONAL: the sections are joined into this one table.
from fakeslurm.releases._accounting import *
from fakeslurm.releases._control import *
from fakeslurm.releases._controller import *
from fakeslurm.releases._general import *
from fakeslurm.releases._listings import *
from fakeslurm.releases._submission import *
