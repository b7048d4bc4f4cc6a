"""A reservation's time: what happens to jobs when it begins, ends or goes unused."""

from msgspec.structs import replace

from fakeslurm.model.cluster import SimulatedCluster
from fakeslurm.model.records.jobs import Job
from fakeslurm.model.records.reservations import Reservation
from fakeslurm.model.scheduling import reserved
from fakeslurm.vocabulary.reservations import RECURRING
from fakeslurm.vocabulary.reservations import ReservationFlag as Flag
from fakeslurm.vocabulary.states import LIVE, State


def jobs_in(cluster: SimulatedCluster, reservation: Reservation) -> list[Job]:
    """Those that run in it or wait for it."""
    return [
        job
        for job in cluster.controller.unfinished.values()
        if job.state in LIVE
        and (job.reservation is reservation or reserved.names_of(job.request) == [reservation.name])
    ]


def put_in_force(cluster: SimulatedCluster, reservation: Reservation) -> None:
    """Call after making or changing it."""
    _disarm(reservation)
    now, after = cluster.clock.now, cluster.backlog.after
    start, end = reservation.window(now)
    if Flag.TIME_FLOAT not in reservation.flags:
        reservation.timers = (after(end - now, lambda: _end(cluster, reservation)),)
        if start > now:
            reservation.timers += (after(start - now, lambda: _begin(cluster, reservation)),)
        elif Flag.PURGE_COMP in reservation.flags:
            _purge_if_unused(cluster, reservation)
    cluster.scheduler.reservations_changed()


def remove(cluster: SimulatedCluster, reservation: Reservation) -> None:
    _disarm(reservation)
    _remember(cluster, reservation)
    del cluster.reservations.by_name[reservation.name]
    cluster.scheduler.reservations_changed()


def _remember(cluster: SimulatedCluster, reservation: Reservation) -> None:
    lasted = cluster.clock.now - reservation.window(cluster.clock.now)[0]
    if lasted > 0:
        cluster.reservations.past.append(replace(reservation, duration=lasted, timers=()))


def _disarm(reservation: Reservation) -> None:
    for timer in reservation.timers:
        timer.cancel()


def _begin(cluster: SimulatedCluster, reservation: Reservation) -> None:
    reservation.start = min(reservation.start, cluster.clock.now)  # against rounding
    put_in_force(cluster, reservation)


def _purge_if_unused(cluster: SimulatedCluster, reservation: Reservation) -> None:
    now, jobs = cluster.clock.now, cluster.controller.jobs.values()
    ends = [job.end_time or now for job in jobs if job.reservation is reservation]
    left = max([reservation.start, *ends]) + reservation.purge_delay - now
    again = _purge_if_unused if left > 0 else _end
    timer = cluster.backlog.after(max(left, 1) if left > 0 else 0, lambda: again(cluster, reservation))
    reservation.timers = (reservation.timers[0], timer)


def _end(cluster: SimulatedCluster, reservation: Reservation) -> None:
    jobs, flags = jobs_in(cluster, reservation), reservation.flags
    if flags & RECURRING:
        _remember(cluster, reservation)
        past = max(reservation.start, cluster.clock.now - reservation.duration)
        reservation.start = reservation.start_after(past, cluster.machine.zone)
        put_in_force(cluster, reservation)
    else:
        remove(cluster, reservation)
    for job in jobs:
        if job.state is State.PENDING:
            if not flags & RECURRING:
                reserved.let_go(job, reservation)
                cluster.controller.reconsider(job)
        elif job.state in LIVE and Flag.FLEX not in flags:
            cluster.execution.end(job, State.TIMEOUT)
            why = (
                f"*** REASON: Reservation {reservation.name}, which this job was running under, has ended ***"
            )
            for step in job.steps:
                if step.id == "batch" and step.say:
                    step.say(cluster.stepd_error(why))
