"""While the job table is full, sbatch complains once, and asks again after 1, 2, ... 15 seconds."""

from fakeslurm.commands.invocation import Invocation
from fakeslurm.rpc.request import Reply, Request
from fakeslurm.rpc.waiting import Block, Run, Wait
from fakeslurm.vocabulary.table_full import TableFull

RETRIES = 15


def send_until_there_is_room(call: Invocation, submission: Request[Reply]) -> Run[Reply]:
    for pause in range(1, RETRIES + 1):
        try:
            return (yield from call.send(submission))
        except TableFull as full:
            if pause == 1:
                call.error(full.notice)
                yield Wait(timeout=0)  # which prints it
        yield Block(call.gateway.scaled(pause))
    return (yield from call.send(submission))
