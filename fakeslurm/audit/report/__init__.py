"""The HTML report: one file that needs no network.

Verdicts and findings are plain HTML. The page's script draws each run's timeline and calls from plain data,
and keeps what is on view in the address.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

import jinja2

from fakeslurm.audit.causes import Cause, find_causes
from fakeslurm.audit.findings import Result
from fakeslurm.audit.report.calls import call_table
from fakeslurm.audit.report.links import Links
from fakeslurm.audit.report.timeline import chart_data
from fakeslurm.audit.wording import count, describe_load, span


@dataclass(frozen=True)
class _Run:
    key: str  # what stands for it in the address
    result: Result
    cause: Cause | None

    @property
    def links(self) -> Links:
        return Links(self.key, self.result.history)

    @property
    def data(self) -> dict[str, Any]:
        return chart_data(self.result) | call_table(self.result.history)


def render_report(results: Sequence[Result]) -> str:
    causes = [cause for cause in find_causes(results) if cause.severity == "error"]
    cause_of = {id(result): cause for cause in causes for result, _ in cause.cases}
    runs = {
        id(result): _Run(key, result, cause_of.get(id(result)))
        for key, result in zip(_keys(results), results, strict=True)
    }
    groups = [(cause, [runs[id(result)] for result, _ in cause.cases]) for cause in causes]
    inconclusive, passing = (
        [run for run in runs.values() if run.result.verdict == verdict]
        for verdict in ("inconclusive", "pass")
    )
    failing = [run for _, members in groups for run in members]
    return _template().render(groups=groups, failing=failing, inconclusive=inconclusive, passing=passing)


def _keys(results: Sequence[Result]) -> list[str]:
    """Several journals can be of one scenario."""
    keys: dict[str, None] = {}
    namesakes: Counter[str] = Counter()
    for result in results:
        key = name = result.scenario
        while key in keys:
            namesakes[name] += 1
            key = f"{name}~{namesakes[name] + 1}"
        keys[key] = None
    return [*keys]


@cache
def _template() -> jinja2.Template:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("fakeslurm.audit.report", "page"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    environment.filters |= {"span": span, "counted": count, "grouped": "{:,}".format}
    environment.globals["describe_load"] = describe_load
    return environment.get_template("report.html")
