"""The audit: every rule applied to one journal, and the verdict that follows."""

import shlex
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

import msgspec

from fakeslurm.audit import conduct, duplicates, failures, leaks, outcomes, polling, vain_polls
from fakeslurm.audit.diagnosis import Diagnosis, diagnose
from fakeslurm.audit.exposure import why_unfair, why_untested
from fakeslurm.audit.history import History
from fakeslurm.audit.kinds import Finding
from fakeslurm.audit.load import Load, measure
from fakeslurm.journal.records import Header, Record, Sink

__all__ = ["Auditor", "Finding", "Result", "allowing", "audit"]

Verdict = Literal["pass", "fail", "inconclusive"]

_EXCUSED = ("client-failed", "client-timeout", "leaked-job")
RULES: tuple[Callable[[History], Iterator[Finding]], ...] = (
    conduct.no_calls,
    conduct.unsupported,
    duplicates.duplicates,
    outcomes.wrong_outcomes,
    vain_polls.phantom_jobs,
    vain_polls.overlooked_ends,
    conduct.client_ending,
    failures.missed_failures,
    leaks.leaked_jobs,
    outcomes.missing_outcomes,
    outcomes.unmet_expectations,
    outcomes.stale_outcomes,
    polling.port_exhaustion,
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
    reason: str | None = None  # why the verdict is "inconclusive"
    diagnosis: Diagnosis | None = None  # why it is "fail"

    @property
    def errors(self) -> list[Finding]:
        return [finding for finding in self.findings if finding.severity == "error"]

    @property
    def error_kinds(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(finding.kind for finding in self.errors))


class Auditor:
    """A sink that digests records as they come, so that a long run need not keep them."""

    def __init__(self, tended: Collection[str] = ()) -> None:
        """The jobs with the ids in `tended` cannot leak: whoever submitted them is still there."""
        self._tended = tended
        self._history: History | None = None

    def __call__(self, entry: Header | Record) -> None:
        if isinstance(entry, Header):
            self._history = History(entry)
            self._history.tended = self._tended
        else:
            (self._history or self._so_far()).add(entry)

    def result(self) -> Result:
        """The verdict so far. What depends on how the client ended is left out until it has."""
        history = self._so_far()
        header = history.header
        reproduce = shlex.join(header.rerun or _likely_rerun(header))
        excuse = why_unfair(history)
        allowed = {*header.allow, *(_EXCUSED if excuse else ())}
        findings = [
            replace(each, reproduce=reproduce, severity="warning" if each.kind in allowed else each.severity)
            for rule in RULES
            for each in rule(history)
        ]
        findings.sort(key=lambda finding: finding.severity != "error")
        explained, cause = diagnose(history, findings)
        reason = None if cause else excuse or why_untested(history)
        verdict: Verdict = "fail" if cause else "inconclusive" if reason else "pass"
        return Result(header.scenario, verdict, explained, measure(history), history, reason, cause)

    def needs_baseline(self) -> bool:
        """Whether it would take a run without faults to tell a retry from other work."""
        history = self._so_far()
        has_fired = any(fault.firings for fault in history.faults.values())
        return has_fired and (duplicates.needs_baseline(history) or failures.needs_baseline(history))

    def _so_far(self) -> History:
        if self._history is None:
            raise ValueError("a journal begins with its header")
        self._history.settle()
        return self._history


def audit(
    entries: Iterable[Header | Record], allow: Sequence[str] = (), tended: Collection[str] = ()
) -> Result:
    auditor = Auditor(tended)
    sink = allowing(auditor, allow) if allow else auditor
    for entry in entries:
        sink(entry)
    return auditor.result()


def allowing(sink: Sink, kinds: Sequence[str]) -> Sink:
    """A sink that has the header allow these kinds too, and its command line say so."""

    def write(entry: Header | Record) -> None:
        if isinstance(entry, Header) and (new := [k for k in dict.fromkeys(kinds) if k not in entry.allow]):
            rerun = entry.rerun or _likely_rerun(entry)
            if rerun[0] == "fakeslurm" and not entry.simulated:  # `replay` has no --allow
                place = rerun.index("--") if "--" in rerun else len(rerun)
                rerun = [
                    *rerun[:place],
                    *(word for kind in new for word in ("--allow", kind)),
                    *rerun[place:],
                ]
            entry = msgspec.structs.replace(entry, allow=[*entry.allow, *new], rerun=rerun)
        sink(entry)

    return write


def _likely_rerun(header: Header) -> list[str]:
    if header.simulated:
        return ["fakeslurm", "replay", header.scenario]
    return ["fakeslurm", "check", "-s", header.scenario, "--", "CMD"]
