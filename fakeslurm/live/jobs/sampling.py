"""What a task's processes are using now, for sstat."""

import contextlib

import psutil


def sample_task(leader: int) -> tuple[list[int], float, int, int, int, int]:
    """Process ids; seconds of CPU time; and bytes resident, virtual, read and written."""
    pids, seconds, resident, virtual, read, written = [], 0.0, 0, 0, 0, 0
    try:
        task = psutil.Process(leader)
        processes = [task, *task.children(recursive=True)]
    except psutil.Error:
        processes = []
    for process in processes:
        with contextlib.suppress(psutil.Error):
            times, memory = process.cpu_times(), process.memory_info()
            pids.append(process.pid)
            seconds += times.user + times.system + times.children_user + times.children_system
            resident += memory.rss
            virtual += memory.vms
            if psutil.LINUX:
                traffic = process.io_counters()
                read += traffic.read_chars
                written += traffic.write_chars
    return pids, seconds, resident, virtual, read, written
