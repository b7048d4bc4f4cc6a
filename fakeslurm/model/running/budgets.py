"""Ending the jobs that run on when their association or QOS has spent its GrpTRESMins or GrpWall."""

from fakeslurm.model.controller import Controller
from fakeslurm.model.records.jobs import Job
from fakeslurm.model.records.usage import WALL
from fakeslurm.model.running.execution import Execution
from fakeslurm.model.state import ClusterState
from fakeslurm.site.limit_rules import Rule
from fakeslurm.vocabulary.states import State


class Budgets:
    """It looks once in each PriorityCalcPeriod, and only while a job runs under a limit on minutes."""

    def __init__(self, cluster: ClusterState, controller: Controller, execution: Execution) -> None:
        self._cluster = cluster
        self._controller = controller
        self._execution = execution
        self._is_due = False

    def watch(self, job: Job) -> None:
        """Call for a job that has started, or whose limits have changed."""
        if not self._is_due and job.state is State.RUNNING and self._rules(job):
            usage, self._is_due = self._cluster.usage, True
            wait = usage.last_calculation + usage.period - self._cluster.clock.now
            self._cluster.backlog.after(
                wait + usage.period / 1000, self._look
            )  # just after, against rounding

    def _rules(self, job: Job) -> list[Rule]:
        partition = self._cluster.inventory.partitions[job.partition]
        rules = self._controller.scheduler.limits.rules(job.request, partition)
        return [rule for rule in rules.at_submission if rule.key == "grp_wall" or "mins" in rule.key]

    def _look(self) -> None:
        self._is_due = False
        cluster = self._cluster
        for job in [job for job in self._controller.unfinished.values() if job.state is State.RUNNING]:
            if not job.background:
                if "safe" not in cluster.site.enforced and any(map(self._is_spent, self._rules(job))):
                    self._execution.end(job, State.TIMEOUT)
                self.watch(job)
        cluster.usage.reliefs += 1  # the minutes that running jobs may yet use are fewer
        self._controller.scheduler.wake()

    def _is_spent(self, rule: Rule) -> bool:
        is_budget = rule.key in ("grp_wall", "grp_tres_mins")
        spent = self._cluster.usage.spent(rule.holder, rule.resource or WALL)
        return is_budget and spent > 0 and spent // 60 >= rule.limit
