"""The launcher where the native one is not built: hand the call to the server, and do as it says.

This starts thousands of times in a test run, under `python -IS`, so it imports only modules that
are built in. It is one file, with its own side of the protocol in docs/launcher.md.
"""

import _signal  # type: ignore[import-not-found]
import _socket
import posix
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import TypeVar

    T = TypeVar("T")

CLUSTER_VARIABLE = "FAKESLURM_CLUSTER"
SCENARIO_VARIABLE = "FAKESLURM_SCENARIO"
FAMILY_VARIABLE = "FAKESLURM_FAMILY"  # set for the processes that a cluster supervises
CLOCK_FILE = "clock"  # in the folder of a cluster whose time is virtual
EX_UNAVAILABLE = 69
PROTOCOL = b"1"
LOOK_EVERY = 0.5  # seconds of silence, after which a caller looks whether the server is suspended
LOOKS = 10  # in a row that find it so, after which the caller gives up
FORWARDED_SIGNALS = ("SIGHUP", "SIGINT", "SIGQUIT", "SIGTERM", "SIGUSR1", "SIGUSR2", "SIGALRM", "SIGCONT")
RESET_IN_CHILD = ("SIGINT", "SIGQUIT", "SIGHUP", "SIGPIPE", "SIGXFSZ", "SIGTSTP", "SIGTTIN", "SIGTTOU")


def receive_message(recv: "Callable[[int], bytes]") -> bytes:
    return _exactly(recv, int.from_bytes(_exactly(recv, 4)))


def _exactly(recv: "Callable[[int], bytes]", size: int) -> bytes:
    pieces = []
    while size:
        if not (more := recv(min(size, 1 << 20))):
            raise ConnectionResetError
        pieces.append(more)
        size -= len(more)
    return b"".join(pieces)


class Suspended(OSError):
    """The server has had SIGSTOP or Ctrl-Z, or stands in a debugger."""


class ServerLink:
    """A socket that waits for as long as the server can run, however busy it is, and no longer.

    What the cluster supervises is part of it: a job waits even for a suspended server, and goes on with it.
    So does whatever shares its clock, where each look would cost a jump.
    """

    def __init__(self, folder: str) -> None:
        if {posix.lstat(folder).st_uid, posix.stat(folder).st_uid} != {posix.geteuid()}:
            raise PermissionError
        self._folder = folder
        self._socket = _socket.socket(_socket.AF_UNIX)
        is_supervised = posix.environ.get(FAMILY_VARIABLE.encode(), b"").startswith(_bytes(f"{folder}:"))
        if not is_supervised and not posix.access(f"{folder}/{CLOCK_FILE}", posix.F_OK):
            self._socket.settimeout(LOOK_EVERY)
        try:
            self._patiently(self._socket.connect, f"{folder}/socket")
        except OSError:
            self.close()
            raise

    def close(self) -> None:
        self._socket.close()

    def receive(self) -> tuple[bytes, list[bytes]]:
        """The next message's kind and fields."""
        message = receive_message(lambda size: self._patiently(self._socket.recv, size))
        fields, end = [], 1
        while (start := end + 4) <= len(message):
            end = start + int.from_bytes(message[end:start])
            fields.append(message[start:end])
        return message[:1], fields

    def send(self, kind: bytes, *fields: bytes, descriptors: tuple[int, ...] = ()) -> None:
        message = kind + b"".join(len(field).to_bytes(4) + field for field in fields)
        rest = memoryview(len(message).to_bytes(4) + message)
        packed = b"".join(descriptor.to_bytes(4, sys.byteorder) for descriptor in descriptors)
        rights = [(_socket.SOL_SOCKET, _socket.SCM_RIGHTS, packed)] if descriptors else []
        while rest:
            sent = self._patiently(self._socket.sendmsg, [rest], rights, getattr(_socket, "MSG_NOSIGNAL", 0))
            rest, rights = rest[sent:], []

    def _patiently(self, operation: "Callable[..., T]", *arguments: object) -> "T":
        looks, last_seen = 0, None
        while True:
            try:
                return operation(*arguments)
            except BlockingIOError:  # the queue of callers is full
                __import__("time").sleep(LOOK_EVERY)
            except TimeoutError:
                pass
            seen = suspension(server_pid(self._folder))
            looks, last_seen = (looks + 1 if seen and seen == last_seen else 0), seen
            if looks >= LOOKS:
                raise Suspended


def server_pid(folder: str) -> int:
    return int(read_or_empty(f"{folder}/pid") or 0)


def suspension(pid: int) -> bytes | None:
    """None unless the process is stopped. The value changes if it has run in between, as under strace."""
    if fields := process_statistics(pid):
        return b" ".join([fields[0], *fields[11:13]]) if fields[0] in b"Tt" else None
    if sys.platform == "linux":
        return None
    facts: bytes = __import__("subprocess").run(["/bin/ps", "-ostate=", f"-p{pid}"], stdout=-1).stdout.strip()
    return facts if facts.startswith(b"T") else None


def process_statistics(pid: int) -> list[bytes]:
    """The fields of /proc/PID/stat that follow the name, or none if there is no such file."""
    return read_or_empty(f"/proc/{pid}/stat").rpartition(b")")[2].split()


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


def original_environment(process: str = "self") -> bytes:
    """NAME=VALUE entries between NULs, if possible without the LC_CTYPE that Python may have added."""
    try:
        with open(f"/proc/{process}/environ", "rb", buffering=0) as file:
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


def main_in_checkout(venv: str, witness: str, command: str, args: list[str]) -> None:
    """For a checkout's bin/, where the first call starts the cluster.

    The shell that started us may have dropped variables. If so, `witness` is a fork of it that has them all.
    """
    environment = original_environment(witness or "self")
    if witness:
        posix.kill(int(witness), _signal.SIGKILL)
        posix.waitpid(int(witness), 0)
    named = posix.environ.get(CLUSTER_VARIABLE.encode())
    folder = named.decode(sys.getfilesystemencoding(), "surrogateescape") if named else checkout_cluster(venv)
    if not named and not posix.access(f"{folder}/ready", posix.F_OK):
        starter = [sys.executable, "-Im", "fakeslurm.cli.first_call"]
        if status := posix.waitpid(posix.posix_spawn(starter[0], starter, posix.environ), 0)[1]:
            posix._exit(status >> 8 or EX_UNAVAILABLE)
    main(folder or "", command, args, environment)


def main(folder: str, command: str, args: list[str], environment: bytes | None = None) -> None:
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
    facts = cwd, b"%d" % umask, b"%d" % posix.getsid(0), environment or original_environment()
    try:
        link = ServerLink(folder)
        link.send(b"C", PROTOCOL, *facts, *map(_bytes, [command, *args]))
        child = Child(link)
        while True:
            _obey(link, child, *link.receive())
    except OSError as error:
        _write(2, f"{command}: fakeslurm: {explain(folder, error)}\n".encode(errors="surrogateescape"))
        posix._exit(EX_UNAVAILABLE)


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


class Child:
    """salloc's command."""

    def __init__(self, link: ServerLink) -> None:
        self._link = link
        self._pid = 0  # until it is reaped
        self._has_terminal = False

    def start(self, folder: bytes, environment: bytes, program: bytes, *argv: bytes) -> None:
        try:
            self._has_terminal = posix.tcgetpgrp(0) == posix.getpgrp()
        except OSError:
            self._has_terminal = False
        if self._has_terminal:
            _signal.signal(_signal.SIGTTOU, _signal.SIG_IGN)  # to write and to take it back from behind
        _signal.signal(_signal.SIGCHLD, _signal.SIG_DFL)
        reader, writer = posix.pipe()
        if not (pid := posix.fork()):
            try:
                self._become(folder, environment, program, argv)
            except OSError as error:
                posix.write(writer, b"%d" % (error.errno or 0))
            finally:
                posix._exit(1)
        posix.close(writer)
        failure = posix.read(reader, 16)
        posix.close(reader)
        if failure:
            posix.waitpid(pid, 0)
            self._take_terminal()
            self._link.send(b"F", failure)
            return
        self._pid = pid
        self._link.send(b"D")
        _signal.signal(_signal.SIGCHLD, self._report)
        _signal.pthread_sigmask(_signal.SIG_UNBLOCK, [_signal.SIGCHLD])
        self._report()

    def signal(self, number: int) -> None:
        try:
            if self._pid:
                posix.killpg(self._pid, number)
        except OSError:  # it has left its group, or changed its user
            return

    def _become(self, folder: bytes, environment: bytes, program: bytes, argv: tuple[bytes, ...]) -> None:
        posix.setpgid(0, 0)
        self._take_terminal()
        for name in RESET_IN_CHILD:
            _signal.signal(getattr(_signal, name), _signal.SIG_DFL)
        if folder:
            posix.chdir(folder)
        entries = (entry.partition(b"=") for entry in environment.split(b"\0"))
        posix.execve(program, argv, {name: value for name, equals, value in entries if name and equals})

    def _take_terminal(self) -> None:
        try:
            if self._has_terminal:
                posix.tcsetpgrp(0, posix.getpgrp())
        except OSError:  # it has hung up
            return

    def _report(self, *_details: object) -> None:
        try:
            pid, status = posix.waitpid(self._pid, posix.WNOHANG | posix.WUNTRACED) if self._pid else (0, 0)
        except ChildProcessError:  # this call was interrupted by another, which has reaped it
            return
        if pid:
            self._pid = pid if posix.WIFSTOPPED(status) else 0
            self._take_terminal()
            self._link.send(b"E", b"%d" % status)


def _obey(link: ServerLink, child: Child, order: bytes, fields: list[bytes]) -> None:
    if order == b"p":
        _write(2, fields[1])  # first, as when libc buffers stdout
        _write(1, fields[0])
    elif order == b"x":
        posix._exit(int(fields[0]))
    elif order == b"s":
        _lend_streams(link)
    elif order == b"c":
        child.start(*fields)
    elif order == b"k":
        child.signal(int(fields[0]))
    else:
        reply, details = do_file_order(order, fields)
        link.send(reply, *details)


def _lend_streams(link: ServerLink) -> None:
    for name in FORWARDED_SIGNALS:
        _signal.signal(getattr(_signal, name), lambda number, _frame: link.send(b"S", b"%d" % number))
    link.send(b"L", descriptors=(0, 1, 2))


def do_file_order(order: bytes, fields: list[bytes]) -> tuple[bytes, list[bytes]]:
    """Gives the reply's kind and fields."""
    try:
        if order == b"w":
            with open(fields[0], "wb") as output:
                if mode := int(fields[1]):
                    posix.fchmod(output.fileno(), mode)
                output.write(fields[2])
            return b"D", []
        if order == b"l":
            with open(0, "rb", buffering=0, closefd=False) as stdin:  # what follows is the next reader's
                return b"D", [stdin.readline(int(fields[0])), b"%d" % stdin.isatty()]
        with open(fields[1] if order == b"r" else 0, "rb", closefd=order == b"r") as file:
            return b"D", [file.read(int(fields[0])) or b""]  # None from a stdin that does not block
    except OSError as error:
        return b"F", [b"%d" % (error.errno or 0)]
