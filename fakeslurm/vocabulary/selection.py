"""Naming a job, a whole array, some of an array's tasks, or a component of a heterogeneous job."""

import re
from typing import NamedTuple

from fakeslurm.site.description import Site
from fakeslurm.syntax.arrays import format_indices, parse_array
from fakeslurm.syntax.integers import leading_integer
from fakeslurm.vocabulary.errors import SlurmError
from fakeslurm.vocabulary.refusals import Refusal

TYPED_ID = r"[0-9]+(?:_(?:\[[0-9,-]+\]|[0-9][0-9-]*))?(?:\+[0-9]+)?"  # as scontrol's commands take one


class Selection(NamedTuple):
    job_id: int
    tasks: tuple[int, ...] | None = None  # None is the job, or all of the array
    offset: int | None = None  # of one component of a heterogeneous job

    @classmethod
    def parse(cls, text: str, site: Site) -> "Selection":
        """Read 7, 7_2, 7_[1-3,5], 7_* or 7+1, or refuse as the controller does."""
        job_id, rest = leading_integer(text)
        if job_id is None or not 0 < job_id < 2**32 or not re.fullmatch(r"(_.+|\+[0-9]{1,9})?", rest):
            raise Refusal.JOB_ID.error()
        if rest.startswith("+"):
            return cls(job_id, offset=int(rest))
        if rest in ("", "_*"):
            return cls(job_id)
        try:
            return cls(job_id, parse_array(rest[1:], site.max_array_size).indices)
        except ValueError:
            raise Refusal.JOB_ID.error() from None

    def __str__(self) -> str:
        return str(self.job_id) if self.tasks is None else f"{self.job_id}_[{format_indices(self.tasks)}]"

    def labels(self) -> list[str]:
        return [str(self.job_id)] if self.tasks is None else [f"{self.job_id}_{task}" for task in self.tasks]


def labels_in(text: str, site: Site) -> list[str]:
    """None, if the controller would refuse the text."""
    try:
        return Selection.parse(text, site).labels()
    except SlurmError:
        return []
