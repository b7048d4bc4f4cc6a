"""`fakeslurm explore -- CMD`"""

import contextlib
import dataclasses
import itertools
import shlex
import shutil
import threading
from collections.abc import Callable, Sequence
from pathlib import Path

import click
from msgspec.structs import replace

from fakeslurm.audit.findings import Result
from fakeslurm.audit.wording import count
from fakeslurm.cli import streams, verdicts
from fakeslurm.cli.client_runs import interruptible, logs_folder, run_all, timeout_arguments
from fakeslurm.cli.cluster_options import ClusterOptions
from fakeslurm.cli.common import BadInput
from fakeslurm.cli.progress import gauge
from fakeslurm.cli.searching import Budget, save_scenario
from fakeslurm.exploring.coverage import Coverage
from fakeslurm.exploring.failures import Attempt, Failure
from fakeslurm.exploring.mixes import Mix, Mixes, omissible
from fakeslurm.exploring.pace import pace_of
from fakeslurm.live.under_test.check_runs import Check, ScenarioRun
from fakeslurm.live.under_test.redaction import without_secrets
from fakeslurm.scenario import Scenario, from_definition, to_toml

_SEEDS_PER_COPY = 4  # in each round of a parallel search, which ends when its slowest run does


class _Interrupted(Exception):
    pass


def explore_command(
    argv: Sequence[str],
    cluster: ClusterOptions,
    budget: Budget,
    *,
    timeout: float,
    parallel: int,
    allow: Sequence[str],
    without: Sequence[str],
) -> int:
    """Gives the exit status."""
    search = _Search(
        argv, cluster, timeout, allow, [omissible(w) for text in without for w in text.split(",")]
    )
    with interruptible() as (cancel, caught), logs_folder(None, lambda: bool(search.failure)) as folder:
        with contextlib.suppress(_Interrupted), gauge() as show:
            search.prepare(folder, cancel, show)
            search.run(budget, parallel)
        if search.failure:
            search.tell(search.failure, is_finished=not caught)
        elif search.coverage.seeds:
            streams.tell(budget.no_failure(search.coverage.seeds, search.coverage))
        if caught:
            click.echo("Interrupted.", err=True)
    return 128 + caught[0] if caught else int(bool(search.failure))


class _Search:
    def __init__(
        self,
        argv: Sequence[str],
        cluster: ClusterOptions,
        timeout: float,
        allow: Sequence[str],
        without: Sequence[str],
    ) -> None:
        self._argv, self._cluster, self._timeout, self._allow = argv, cluster, timeout, allow
        self._server = cluster.for_checking()
        self._without = without
        given = cluster.load(None)
        try:
            self._mixes = Mixes(given, rest=self._server.rest, without=without)
        except ValueError as error:
            raise BadInput(f"--without: {error}") from None
        self._said: set[str] = set()
        self._numbers = itertools.count(1)
        self._seed: int | None = None  # of the failure; None if it needed no mix
        self.coverage = Coverage(len(self._mixes.kinds))
        self.failure: Failure | None = None

    def prepare(
        self, folder: Path, cancel: threading.Event, show: Callable[[str, float | None], None]
    ) -> None:
        self._folder, self._cancel, self._show = folder, cancel, show
        healthy = self._cluster.clock_trial()
        self._check = Check(
            self._argv, self._server, self._timeout, self._allow, cancel, keep=False, healthy=healthy
        )

    def run(self, budget: Budget, parallel: int) -> None:
        self._show("Running the client with nothing wrong", 0)
        (healthy,) = self._attempts({None: Mix({})}, 1)
        if healthy.has_failed:
            return self._look_into(healthy, None)
        pace, at_once = pace_of(healthy.result.history), 1 if parallel == 1 else parallel * _SEEDS_PER_COPY
        for start in range(0, len(budget.seeds), at_once):
            seeds = budget.seeds[start : start + at_once]
            attempts = self._attempts({seed: self._mixes.draw(seed, pace) for seed in seeds}, parallel)
            for seed, attempt in zip(seeds, attempts, strict=True):
                if attempt.has_failed:
                    return self._look_into(attempt, seed)
                self.coverage.add(attempt.result)
                self._show(f"No failure up to seed {seed}", budget.share_spent(self.coverage.seeds))
            if budget.is_out_of_time:
                break
        return None

    def _look_into(self, attempt: Attempt, seed: int | None) -> None:
        def run(mix: Mix) -> Attempt:
            self._show(f"{_title(seed)} fails; trying {', '.join(mix.troubles) or 'no fault'}", None)
            return self._attempts({seed: mix}, 1)[0]

        self._seed, self.failure = seed, Failure(attempt, run)
        self.failure.look_into()

    def _attempts(self, mixes: dict[int | None, Mix], parallel: int) -> list[Attempt]:
        runs = [self._plan(seed, mix) for seed, mix in mixes.items()]

        def run(place: int) -> Result | None:
            return self._check.run(runs[place], self._say_once)

        results = run_all(runs, run, self._argv[0], parallel, self._cancel)
        attempts = []
        for mix, planned, result in zip(mixes.values(), runs, results, strict=True):
            if not result or self._cancel.is_set():
                raise _Interrupted
            attempts.append(Attempt(mix, planned, result))
            if result.verdict != "fail":
                shutil.rmtree(planned.journal.parent, ignore_errors=True)
        return attempts

    def _say_once(self, news: str) -> None:
        if news not in self._said:
            self._said.add(news)
            click.echo(f"explore: {news}", err=True)

    def _plan(self, seed: int | None, mix: Mix) -> ScenarioRun:
        name = "healthy" if seed is None else f"seed-{seed}"
        drawn = from_definition(self._mixes.definition(mix), name)
        seeds = ["--first-seed", str(seed or 0), "--seeds", "1", *_repeated("--without", self._without)]
        options = [*seeds, *self._cluster.arguments(), *timeout_arguments(self._timeout)]
        rerun = ["fakeslurm", "explore", *options, "--", *without_secrets(self._argv)]
        folder = self._folder / f"run-{next(self._numbers)}"
        scenario = self._cluster.suited_to(drawn).apply(drawn)
        return ScenarioRun(scenario, rerun, folder / f"{name}.log", folder / f"{name}.jsonl")

    def tell(self, failure: Failure, *, is_finished: bool) -> None:
        attempt, seed = failure.attempt, self._seed
        for other in self._folder.iterdir():
            if other != attempt.planned.journal.parent:
                shutil.rmtree(other, ignore_errors=True)
        text = to_toml(self._described(failure))
        streams.tell(f"{_verdict(failure, seed, is_finished=is_finished)}\n\n{text}")
        path = save_scenario(text, f"explore-{'healthy' if seed is None else seed}")
        allowed = _repeated("--allow", self._allow)
        options = [
            *self._cluster.beyond_the_scenario().arguments(),
            *timeout_arguments(self._timeout),
            *allowed,
        ]
        line = shlex.join(["fakeslurm", "check", "-s", str(path), *options, "--", *self._argv])
        findings = tuple(dataclasses.replace(each, reproduce=line) for each in attempt.result.findings)
        console = verdicts.make_console()
        verdicts.print_findings(
            console, dataclasses.replace(attempt.result, scenario=str(path), findings=findings)
        )
        verdicts.print_output(console, attempt.planned.tail(), attempt.planned.output)
        if seed is not None and failure.attempt.mix.troubles:
            console.print(
                f"To search on, give --first-seed {seed + 1}, or leave a fault out with --without KIND."
            )
        console.print(f"Saved as {path}.")

    def _described(self, failure: Failure) -> Scenario:
        kinds = ", ".join(failure.attempt.result.error_kinds)
        origin = "" if self._seed is None else f"; from seed {self._seed}"
        how = "fails" if failure.is_steady else "sometimes fails" if failure.has_repeated else "once failed"
        return replace(failure.attempt.planned.scenario, description=f"The client {how} with {kinds}{origin}")


def _repeated(option: str, values: Sequence[str]) -> list[str]:
    return [word for value in values for word in (option, value)]


def _title(seed: int | None) -> str:
    return "The run without a mix" if seed is None else f"Seed {seed}"


def _verdict(failure: Failure, seed: int | None, *, is_finished: bool) -> str:
    kinds = ", ".join(failure.first.result.error_kinds)
    opening, runs = f"{_title(seed)} fails with {kinds}", count(failure.runs, "run")
    if not is_finished:
        return f"{opening}, in {failure.failures} of {runs} so far. The smallest scenario so far is:"
    if not failure.has_repeated:
        return (
            f"{opening}, but the failure does not repeat in {count(failure.runs - 1, 'more run')}. Look for "
            "a race in the client, or for a file that it shares with another run. It is not shrunk:"
        )
    repeats = "The failure repeats" if failure.is_steady else "The failure repeats only sometimes"
    opening = f"{opening}. {repeats}, in {failure.failures} of {runs}."
    if seed is None:
        return f"{opening} Until that passes, no mix of faults can tell anything:"
    if not failure.attempt.mix.troubles:
        return (
            f"{opening} It now fails with no mix too, which it passed at first: "
            "see that each run starts clean, and look for a race in the client:"
        )
    return f"{opening} It shrinks to:"
