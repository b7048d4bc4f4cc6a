"""The audit: every rule applied to one journal, and the verdict that follows."""

import shlex
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from typing import Literal

from fakeslurm.audit import conduct, outcomes, polling
from fakeslurm.audit.history import History
from fakeslurm.audit.kinds import Finding
from fakeslurm.audit.load import Load, measure
from fakeslurm.journal.records import Header, Record

__all__ = ["Auditor", "Finding", "Result", "audit"]

Verdict = Literal["pass", "fail", "inconclusive"]

RULES: tuple[Callable[[History], Iterator[Finding]], ...] = (
    conduct.no_calls,
    conduct.unsupported,
    conduct.duplicates,
    outcomes.wrong_outcomes,
    conduct.client_ending,
    conduct.leaked_jobs,
    outcomes.missing_outcomes,
    outcomes.unmet_expectations,
    outcomes.stale_outcomes,
    polling.poll_storm,
    polling.no_backoff,
    polling.unbatched_polling,
)


@dataclass(frozen=True, slots=True)
class Result:
    scenario: str
    verdict: Verdict
    findings: tuple[Finding, ...]
    load: Load
    history: History = field(repr=False, compare=False)


class Auditor:
    """A sink that digests records as they come, so that a long run need not keep them."""

    def __init__(self) -> None:
        self._history: History | None = None

    def __call__(self, entry: Header | Record) -> None:
        if isinstance(entry, Header):
            self._history = History(entry)
        else:
            self._begun().add(entry)

    def result(self) -> Result:
        """The verdict so far. What depends on how the client ended is left out until it has."""
        history = self._begun()
        reproduce = shlex.join(history.header.rerun or _likely_rerun(history.header))
        findings = [replace(finding, reproduce=reproduce) for rule in RULES for finding in rule(history)]
        findings.sort(key=lambda finding: finding.severity != "error")
        return Result(
            history.header.scenario, _verdict(history, findings), (*findings,), measure(history), history
        )

    def _begun(self) -> History:
        if self._history is None:
            raise ValueError("a journal begins with its header")
        return self._history


def audit(entries: Iterable[Header | Record]) -> Result:
    auditor = Auditor()
    for entry in entries:
        auditor(entry)
    return auditor.result()


def _verdict(history: History, findings: list[Finding]) -> Verdict:
    if any(finding.severity == "error" for finding in findings):
        return "fail"
    declared = history.terms.faults or history.faults
    return "inconclusive" if declared and not history.fired else "pass"


def _likely_rerun(header: Header) -> list[str]:
    if header.simulated:
        return ["fakeslurm", "replay", header.scenario]
    return ["fakeslurm", "check", "-s", header.scenario, "--", "CMD"]
