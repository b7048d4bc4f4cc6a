"""While the job table is full, sbatch and srun complain once, and ask again after 1, 2, 3... seconds."""

import signal
from collections.abc import Collection

from fakeslurm.commands.invocation import Exit, Invocation
from fakeslurm.rpc.request import Reply, Request
from fakeslurm.rpc.waiting import Block, Run, Wait
from fakeslurm.vocabulary.table_full import TableFull

BATCH_RETRIES = 15
OTHER_RETRIES = 10


def send_until_there_is_room(
    call: Invocation, submission: Request[Reply], signals: Collection[int] | None = None
) -> Run[Reply]:
    """srun and salloc catch their `signals`, and so must look at them."""
    for_batch = signals is None
    for pause in range(1, (BATCH_RETRIES if for_batch else OTHER_RETRIES) + 1):
        try:
            return (yield from call.send(submission))
        except TableFull as full:
            if pause == 1:
                call.error(full.notice if for_batch else full.sruns_notice)
                yield Wait(timeout=0)  # which prints it
        seconds = call.gateway.scaled(pause)
        yield Block(seconds) if for_batch else Wait(timeout=seconds)
        if signals and set(signals) != {signal.SIGCONT}:
            raise Exit(1)
    return (yield from call.send(submission))
