"""srun's own end of things: its streams, the signals sent to it, and the lines that it prints."""

from fakeslurm.commands.invocation import ReadFile
from fakeslurm.commands.submission.requester import Requester
from fakeslurm.rpc.waiting import Run


class SrunProcess(Requester):
    @property
    def own_job(self) -> bool:
        """Whether srun must ask for a job, and so give it back."""
        return "jobid" not in self.options

    def why_unreadable(self, path: str) -> Run[str | None]:
        try:
            yield ReadFile(path, limit=0)
        except OSError as error:
            return str(error.strerror)
        return None

    def flush(self) -> Run[None]:
        """Returns once the caller has printed what it was given, since it answers only after that."""
        yield from self.why_unreadable("/dev/null")
