"""What sbatch, srun and salloc share: their options, and the request that the options make.

Fill an `Options` from each source in rising precedence, `verify` it, and `build_request` from it.
"""

from fakeslurm.commands.submission.asking import check_cluster, report_refusal, test_only
from fakeslurm.commands.submission.environment import exported, option_variables
from fakeslurm.commands.submission.flags import SubmissionTable, SubmitFlag
from fakeslurm.commands.submission.identity import require_own_identity
from fakeslurm.commands.submission.listing import list_options
from fakeslurm.commands.submission.options import Options
from fakeslurm.commands.submission.request import build_request
from fakeslurm.commands.submission.verify import verify

__all__ = [
    "Options",
    "SubmissionTable",
    "SubmitFlag",
    "build_request",
    "check_cluster",
    "exported",
    "list_options",
    "option_variables",
    "report_refusal",
    "require_own_identity",
    "test_only",
    "verify",
]
