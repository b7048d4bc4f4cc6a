"""What `sbatch`, `squeue` and the rest really run: hand the call to the server, and do as it says.

This starts thousands of times in a test run, under `python -IS`, so it imports only modules that
are built in. The frames are marshalled tuples, each after its length.
"""

import _signal  # type: ignore[import-not-found]
import _socket
import marshal
import posix
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import TypeVar

    T = TypeVar("T")

VARIABLE = "FAKESLURM_CLUSTER"
SCENARIO_VARIABLE = "FAKESLURM_SCENARIO"
FAMILY_VARIABLE = "FAKESLURM_FAMILY"  # set for the processes that a cluster supervises
EX_UNAVAILABLE = 69
LOOK_EVERY = 0.5  # seconds of silence, after which a caller looks whether the server is suspended
LOOKS = 10  # in a row that find it so, after which the caller gives up
FORWARDED_SIGNALS = ("SIGHUP", "SIGINT", "SIGQUIT", "SIGTERM", "SIGUSR1", "SIGUSR2", "SIGALRM", "SIGCONT")


def frame(message: tuple[object, ...]) -> bytes:
    data = marshal.dumps(message)  # type: ignore[arg-type]
    return len(data).to_bytes(4) + data


def receive(link: "_socket.socket | ServerLink") -> tuple:  # type: ignore[type-arg]
    """The next message from a blocking socket."""
    message: tuple[object, ...] = marshal.loads(_exactly(link, int.from_bytes(_exactly(link, 4))))
    return message


def _exactly(link: "_socket.socket | ServerLink", size: int) -> bytes:
    pieces = []
    while size:
        if not (more := link.recv(min(size, 1 << 20))):
            raise ConnectionResetError
        pieces.append(more)
        size -= len(more)
    return b"".join(pieces)


class Suspended(OSError):
    """The server has had SIGSTOP or Ctrl-Z, or stands in a debugger."""


class ServerLink:
    """A socket that waits for as long as the server can run, however busy it is, and no longer.

    What the cluster supervises is part of it: a job waits even for a suspended server, and goes on with it.
    """

    def __init__(self, folder: str) -> None:
        if {posix.lstat(folder).st_uid, posix.stat(folder).st_uid} != {posix.geteuid()}:
            raise PermissionError
        self._folder = folder
        self.socket = _socket.socket(_socket.AF_UNIX)
        self.socket.settimeout(LOOK_EVERY)
        try:
            self._patiently(self.socket.connect, f"{folder}/socket")
        except OSError:
            self.close()
            raise

    def close(self) -> None:
        self.socket.close()

    def recv(self, size: int) -> bytes:
        return self._patiently(self.socket.recv, size)

    def sendall(self, data: bytes) -> None:
        rest = memoryview(data)
        while rest:
            rest = rest[self._patiently(self.socket.send, rest, getattr(_socket, "MSG_NOSIGNAL", 0)) :]

    def _patiently(self, operation: "Callable[..., T]", *arguments: object) -> "T":
        looks, last_seen = 0, None
        while True:
            try:
                return operation(*arguments)
            except BlockingIOError:  # the queue of callers is full
                __import__("time").sleep(LOOK_EVERY)
            except TimeoutError:
                pass
            if posix.environ.get(FAMILY_VARIABLE.encode(), b"").startswith(_bytes(f"{self._folder}:")):
                continue
            seen = suspension(server_pid(self._folder))
            looks, last_seen = (looks + 1 if seen and seen == last_seen else 0), seen
            if looks >= LOOKS:
                raise Suspended


def server_pid(folder: str) -> int:
    return int(read_or_empty(f"{folder}/pid") or 0)


def suspension(pid: int) -> bytes | None:
    """None unless the process is stopped. The value changes if it has run in between, as under strace."""
    if fields := read_or_empty(f"/proc/{pid}/stat").rpartition(b")")[2].split():
        return b" ".join([fields[0], *fields[11:13]]) if fields[0] in b"Tt" else None
    if sys.platform == "linux":
        return None
    facts: bytes = __import__("subprocess").run(["/bin/ps", "-ostate=", f"-p{pid}"], stdout=-1).stdout.strip()
    return facts if facts.startswith(b"T") else None


def read_or_empty(path: str) -> bytes:
    try:
        with open(path, "rb", buffering=0) as file:
            return file.read()
    except OSError:
        return b""


def _bytes(text: str) -> bytes:
    return text.encode(sys.getfilesystemencoding(), "surrogateescape")


def explain(folder: str, error: OSError) -> str:
    if isinstance(error, PermissionError):
        return f"the cluster {folder} belongs to another user"
    if isinstance(error, Suspended):
        advice = f"`kill -CONT {server_pid(folder)}` resumes it, and `fakeslurm stop` ends it"
        return f"the cluster {folder} does not answer, as its process is stopped; {advice}"
    if isinstance(error, ConnectionRefusedError):
        return f"the cluster {folder} has died; `fakeslurm stop` clears it away"
    advice = 'start one with eval "$(fakeslurm start)", or open a new shell to use another Slurm'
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
    argv = [*map(_bytes, args)]
    try:
        link = ServerLink(folder)
        _send(link, "command", command, argv, original_environment(), cwd, umask, posix.getsid(0))
        while True:
            _obey(link, *receive(link))
    except OSError as error:
        _write(2, f"{command}: fakeslurm: {explain(folder, error)}\n".encode(errors="surrogateescape"))
        posix._exit(EX_UNAVAILABLE)


def _send(link: ServerLink, *message: object) -> None:
    link.sendall(frame(message))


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


def _obey(link: ServerLink, order: str, *details) -> None:  # type: ignore[no-untyped-def]
    if order == "write":
        _write(2, details[1])  # first, as when libc buffers stdout
        _write(1, details[0])
    elif order == "exit":
        posix._exit(details[0])
    elif order == "lend":
        for name in FORWARDED_SIGNALS:
            _signal.signal(getattr(_signal, name), lambda number, _frame: _send(link, "signal", number))
        streams = b"".join(descriptor.to_bytes(4, sys.byteorder) for descriptor in range(3))
        link.socket.sendmsg([frame(("lent",))], [(_socket.SOL_SOCKET, _socket.SCM_RIGHTS, streams)])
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
