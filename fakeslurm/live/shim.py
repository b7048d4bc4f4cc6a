"""What `sbatch`, `squeue` and the rest really run: hand the call to the server, and do as it says.

This starts thousands of times in a test run, under `python -IS`, so it imports only modules that
are built in. The frames are marshalled tuples, each after its length.
"""

import _signal  # type: ignore[import-not-found]
import _socket
import marshal
import posix
import sys

VARIABLE = "FAKESLURM_CLUSTER"
SCENARIO_VARIABLE = "FAKESLURM_SCENARIO"
EX_UNAVAILABLE = 69
FORWARDED_SIGNALS = ("SIGHUP", "SIGINT", "SIGQUIT", "SIGTERM", "SIGUSR1", "SIGUSR2", "SIGALRM", "SIGCONT")


def frame(message: tuple[object, ...]) -> bytes:
    data = marshal.dumps(message)  # type: ignore[arg-type]
    return len(data).to_bytes(4) + data


def receive(link: _socket.socket) -> tuple:  # type: ignore[type-arg]
    """The next message from a blocking socket."""
    message: tuple[object, ...] = marshal.loads(_exactly(link, int.from_bytes(_exactly(link, 4))))
    return message


def _exactly(link: _socket.socket, size: int) -> bytes:
    data = b""
    while len(data) < size:
        if not (more := link.recv(size - len(data), _socket.MSG_WAITALL)):
            raise ConnectionResetError
        data += more
    return data


def connect(folder: str) -> _socket.socket:
    if {posix.lstat(folder).st_uid, posix.stat(folder).st_uid} != {posix.geteuid()}:
        raise PermissionError
    link = _socket.socket(_socket.AF_UNIX)
    try:
        link.connect(f"{folder}/socket")
    except OSError:
        link.close()
        raise
    return link


def explain(folder: str, error: OSError) -> str:
    if isinstance(error, PermissionError):
        return f"the cluster {folder} belongs to another user"
    if isinstance(error, ConnectionRefusedError):
        return f"the cluster {folder} has died; `fakeslurm stop` clears it away"
    advice = f'start another with eval "$(fakeslurm start)", or unset {VARIABLE}'
    return f"the cluster {folder} has stopped; {advice}"


def original_environment() -> bytes:
    """NAME=VALUE entries between NULs, if possible without the LC_CTYPE that Python may have added."""
    try:
        with open("/proc/self/environ", "rb", buffering=0) as file:
            return file.read()
    except OSError:
        return b"\0".join(name + b"=" + value for name, value in posix.environ.items())


def checkout_cluster(venv: str) -> str | None:
    """The folder of a checkout's own cluster, from the name that bin/ drew when it built `venv`."""
    try:
        with open(f"{venv}/fakeslurm-name", "rb", buffering=0) as file:
            return f"/tmp/fakeslurm-{posix.geteuid()}-{file.read().decode()}"
    except OSError:
        return None


def main_in_checkout(venv: str, command: str, args: list[str]) -> None:
    """For a checkout's bin/, where the first call starts the cluster."""
    named = posix.environ.get(VARIABLE.encode())
    folder = named.decode(sys.getfilesystemencoding(), "surrogateescape") if named else checkout_cluster(venv)
    if not named and not posix.access(f"{folder}/ready", posix.F_OK):
        starter = [sys.executable, "-Im", "fakeslurm.cli.first_call"]
        if status := posix.waitpid(posix.posix_spawn(starter[0], starter, posix.environ), 0)[1]:
            posix._exit(status >> 8 or EX_UNAVAILABLE)
    main(folder or "", command, args)


def main(folder: str, command: str, args: list[str]) -> None:
    _signal.signal(_signal.SIGPIPE, _signal.SIG_DFL)
    if _signal.getsignal(_signal.SIGINT) != _signal.SIG_IGN:
        _signal.signal(_signal.SIGINT, _signal.SIG_DFL)
    while posix.open("/dev/null", posix.O_RDWR) < 3:  # so that the socket is never taken for stdin
        pass
    try:
        cwd = posix.getcwdb()
    except OSError:
        cwd = b""
    umask = posix.umask(0)
    posix.umask(umask)
    argv = [word.encode(sys.getfilesystemencoding(), "surrogateescape") for word in args]
    try:
        link = connect(folder)
        _send(link, "command", command, argv, original_environment(), cwd, umask, posix.getsid(0))
        while True:
            _obey(link, *receive(link))
    except OSError as error:
        _write(2, f"{command}: fakeslurm: {explain(folder, error)}\n".encode(errors="surrogateescape"))
        posix._exit(EX_UNAVAILABLE)


def _send(link: _socket.socket, *message: object) -> None:
    link.sendall(frame(message), getattr(_socket, "MSG_NOSIGNAL", 0))


def write_all(descriptor: int, data: bytes) -> None:
    """Also to a descriptor that someone else has made non-blocking."""
    rest = memoryview(data)
    while rest:
        try:
            rest = rest[posix.write(descriptor, rest) :]
        except BlockingIOError:
            __import__("select").select([], [descriptor], [])


def _write(descriptor: int, data: bytes) -> None:
    try:
        write_all(descriptor, data)
    except OSError:  # Slurm's commands ignore a full disk too
        return


def _obey(link: _socket.socket, order: str, *details) -> None:  # type: ignore[no-untyped-def]
    if order == "write":
        _write(2, details[1])  # first, as when libc buffers stdout
        _write(1, details[0])
    elif order == "exit":
        posix._exit(details[0])
    elif order == "lend":
        for name in FORWARDED_SIGNALS:
            _signal.signal(getattr(_signal, name), lambda number, _frame: _send(link, "signal", number))
        streams = b"".join(descriptor.to_bytes(4, sys.byteorder) for descriptor in range(3))
        link.sendmsg([frame(("lent",))], [(_socket.SOL_SOCKET, _socket.SCM_RIGHTS, streams)])
    else:
        _send(link, *do_file_request(order, *details))


def do_file_request(order: str, path: bytes | None, detail) -> tuple[str, object]:  # type: ignore[no-untyped-def]
    """Read up to `detail` bytes of a file, of stdin or of its next line, or save or install `detail`."""
    try:
        if order == "line":
            with open(0, "rb", buffering=0, closefd=False) as stdin:  # what follows is the next reader's
                return "done", (stdin.readline(detail), stdin.isatty())
        with open(
            0 if path is None else path, "rb" if order == "read" else "wb", closefd=path is not None
        ) as file:
            if order == "install":
                posix.fchmod(file.fileno(), 0o700)
            return "done", file.read(detail) if order == "read" else file.write(detail)
    except OSError as error:
        return "failed", error.errno
