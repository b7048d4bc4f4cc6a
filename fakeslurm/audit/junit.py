"""Results as JUnit XML: a test case for each scenario."""

from collections.abc import Sequence
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from fakeslurm.audit.findings import Finding, Result
from fakeslurm.audit.wording import visible


def render_junit(cases: Sequence[tuple[Result, Sequence[str]]]) -> bytes:
    """Each result comes with the lines of its client's output that a failure is to show."""
    verdicts = [result.verdict for result, _ in cases]
    totals = {
        "name": "fakeslurm check",
        "tests": str(len(cases)),
        "failures": str(verdicts.count("fail")),
        "errors": "0",
        "time": f"{sum(result.load.duration for result, _ in cases):.3f}",
    }
    root = Element("testsuites", totals)
    # Jenkins' xUnit schema allows `skipped` on a suite, and not on the root.
    suite = SubElement(root, "testsuite", totals, skipped=str(verdicts.count("inconclusive")))
    suite.extend(_case(result, tail) for result, tail in cases)
    indent(root)
    document: bytes = tostring(root, encoding="utf-8", xml_declaration=True)
    return document + b"\n"


def _case(result: Result, tail: Sequence[str]) -> Element:
    time = f"{result.load.duration:.3f}"
    case = Element("testcase", classname="fakeslurm", name=visible(result.scenario), time=time)
    findings = [line for finding in result.findings for line in _describe(finding)]
    if result.verdict == "fail":
        errors, kinds = result.errors, ", ".join(result.error_kinds)
        failure = SubElement(case, "failure", type=kinds, message=visible(f"{kinds}: {errors[0].message}"))
        failure.text = _text(findings)
    elif result.verdict == "inconclusive":
        SubElement(case, "skipped", message=f"inconclusive: {result.reason}")
    if output := tail if result.verdict == "fail" else findings:
        SubElement(case, "system-out").text = _text(output)
    return case


def _describe(finding: Finding) -> list[str]:
    return [
        f"{finding.severity} {finding.kind}: {finding.message}",
        *(f"  {line}" for line in finding.evidence),
        f"Fix: {finding.fix}",
        f"Reproduce: {finding.reproduce}",
        "",
    ]


def _text(lines: Sequence[str]) -> str:
    return "\n".join(map(visible, lines))
