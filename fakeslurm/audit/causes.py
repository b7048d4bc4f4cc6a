"""The scenarios that fail for one cause, so that each bug is told once."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from fakeslurm.audit.findings import Result
from fakeslurm.audit.kinds import Finding, Severity
from fakeslurm.audit.mistakes import Mistake, as_found

_HEALTHY = "healthy"


@dataclass
class Cause:
    severity: Severity
    mistake: Mistake
    # Each scenario, with its finding that shows the cause. The first is the one to tell in full.
    cases: list[tuple[Result, Finding]] = field(default_factory=list)


def find_causes(results: Sequence[Result]) -> list[Cause]:
    """One cause for each scenario that fails, the widest first, and then one for each kind of warning."""
    causes: dict[tuple[Severity, str], Cause] = {}
    healthy = next((result for result in results if result.scenario == _HEALTHY), None)
    for result in sorted(results, key=lambda result: result is not healthy):
        if result.diagnosis:
            finding, mistake = result.diagnosis
            # What a client does with nothing wrong is not explained by a fault that happened to be there.
            if healthy and healthy.diagnosis and healthy.diagnosis.finding.kind == finding.kind:
                mistake = healthy.diagnosis.mistake
            causes.setdefault(("error", mistake.name), Cause("error", mistake)).cases.append(
                (result, finding)
            )
        warnings = {each.kind: each for each in reversed(result.findings) if each.severity == "warning"}
        for kind, warning in warnings.items():
            cause = causes.setdefault(("warning", kind), Cause("warning", as_found(warning)))
            cause.cases.append((result, warning))
    return sorted(causes.values(), key=lambda cause: (cause.severity != "error", -len(cause.cases)))
