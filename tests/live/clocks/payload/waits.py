"""Waits for an hour in each of Python's ways, and prints how long each took on each clock."""

import asyncio
import concurrent.futures
import contextlib
import datetime
import fcntl
import multiprocessing
import os
import pty
import queue
import select
import signal
import socket
import subprocess
import threading
import time

HOUR = 3600


def timing_out(function, *arguments, **keywords):
    with contextlib.suppress(TimeoutError, queue.Empty, subprocess.TimeoutExpired):
        function(*arguments, **keywords)


def joined(worker):
    worker.start()
    worker.join()


def for_a_signal():
    signal.signal(signal.SIGALRM, lambda *_: None)
    signal.alarm(HOUR)
    signal.pause()


def in_a_pool():
    with concurrent.futures.ProcessPoolExecutor(2, multiprocessing.get_context("spawn")) as pool:
        list(pool.map(time.sleep, [HOUR, HOUR / 2]))


async def for_a_subprocess():
    await (await asyncio.create_subprocess_exec("sleep", "1h")).wait()


def for_a_server(family, address, *, accepts_at_once):
    with socket.socket(family) as listener, socket.socket(family) as link:
        listener.bind(address)
        listener.listen()
        if not os.fork():
            time.sleep(0 if accepts_at_once else HOUR)
            accepted, _ = listener.accept()
            time.sleep(HOUR if accepts_at_once else 0)
            accepted.send(b"x")
            os._exit(0)
        link.connect(listener.getsockname())
        assert link.recv(1) == b"x"


def on_a_terminal():
    pid, master = pty.fork()
    if not pid:
        os._exit(input() != "go")
    time.sleep(HOUR)
    os.write(master, b"go\n")
    assert os.waitpid(pid, 0)[1] == 0


def for_a_lock():
    with open("lock", "w") as first, open("lock") as second:
        fcntl.flock(first, fcntl.LOCK_EX)
        threading.Timer(HOUR, first.close).start()
        fcntl.flock(second, fcntl.LOCK_EX)


def beside_a_timer():
    stop = threading.Event()

    def tick():
        while not stop.wait(0.5):
            pass

    threading.Thread(target=tick).start()
    time.sleep(HOUR)
    stop.set()


def on_a_socket():
    ours, _theirs = socket.socketpair()
    ours.settimeout(HOUR)
    ours.recv(1)


WAYS = {
    "sleep": lambda: time.sleep(HOUR),
    "event": lambda: threading.Event().wait(HOUR),
    "queue": lambda: timing_out(queue.Queue().get, timeout=HOUR),
    "thread": lambda: joined(threading.Timer(HOUR, int)),
    "select": lambda: select.select([], [], [], HOUR),
    "socket": lambda: timing_out(on_a_socket),
    "signal": for_a_signal,
    "sigtimedwait": lambda: signal.sigtimedwait([signal.SIGUSR1], HOUR),
    "asyncio": lambda: asyncio.run(asyncio.sleep(HOUR)),
    "asyncio-timeout": lambda: timing_out(asyncio.run, asyncio.wait_for(asyncio.sleep(9 * HOUR), HOUR)),
    "asyncio-subprocess": lambda: asyncio.run(for_a_subprocess()),
    "subprocess": lambda: subprocess.run(["/bin/sleep", "1h"], env={}),
    "subprocess-timeout": lambda: timing_out(subprocess.check_output, ["sleep", "9h"], timeout=HOUR),
    "system": lambda: os.system("sleep 1h"),
    "multiprocessing": lambda: joined(multiprocessing.Process(target=time.sleep, args=[HOUR])),
    "multiprocessing-event": lambda: multiprocessing.Event().wait(HOUR),
    "tcp": lambda: for_a_server(socket.AF_INET, ("127.0.0.1", 0), accepts_at_once=True),
    "tcp-unaccepted": lambda: for_a_server(socket.AF_INET, ("127.0.0.1", 0), accepts_at_once=False),
    "unix": lambda: for_a_server(socket.AF_UNIX, "first", accepts_at_once=True),
    "unix-unaccepted": lambda: for_a_server(socket.AF_UNIX, "second", accepts_at_once=False),
    "terminal": on_a_terminal,
    "lock": for_a_lock,
    "beside-a-timer": beside_a_timer,
    "pool": in_a_pool,
}

if __name__ == "__main__":
    clocks = time.time, time.monotonic, time.perf_counter, lambda: datetime.datetime.now().timestamp()
    for name, wait in WAYS.items():
        before = [clock() for clock in clocks]
        wait()
        print(name, *(clock() - start for clock, start in zip(clocks, before, strict=True)), flush=True)
    print("done")
