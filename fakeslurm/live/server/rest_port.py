"""slurmrestd's port: HTTP on loopback, in the server's loop. Import it only for a cluster that serves REST.

Anyone on the machine can connect, so a connection is given little until it shows one of our tokens: a
small body, a few seconds, and a place that it loses when places run short.
"""

import contextlib
import math
import os
import selectors
import socket
import time
from collections.abc import Callable
from functools import partial
from http import HTTPStatus
from pathlib import Path

import h11

from fakeslurm.commands.runner import Runner
from fakeslurm.live import open_files
from fakeslurm.live.channel import WatchedSocket
from fakeslurm.live.isolation.folder import REST_URL_FILE
from fakeslurm.live.server.connection import WaitingCaller
from fakeslurm.live.server.local_actions import local_caller
from fakeslurm.model.cluster import SimulatedCluster
from fakeslurm.rest.messages import HttpRequest, HttpResponse, Rejected, plain
from fakeslurm.rest.service import Service
from fakeslurm.rpc.gateway import Gateway
from fakeslurm.site.tokens import Tokens

PATIENCE = 5.0  # seconds of wall time for a request to arrive whole
MAX_HEAD_BYTES = 64 << 10
MAX_BODY_BYTES = 8 << 20  # twice the largest script that Slurm takes by default
MAX_STRANGERS_BODY_BYTES = 64 << 10
MAX_BYTES_AHEAD = 1 << 20
MAX_IDLE_CONNECTIONS = 256  # that are not waiting for a daemon

_NO_REQUEST = HttpRequest("", "", {})


class RestPort:
    def __init__(
        self,
        selector: selectors.BaseSelector,
        cluster: SimulatedCluster,
        callers: set[WaitingCaller],
        folder: Path,
    ) -> None:
        self._selector = selector
        self._callers = callers
        self._connections: dict[HttpConnection, None] = {}  # the oldest first
        self._listener = socket.create_server(("127.0.0.1", 0), backlog=socket.SOMAXCONN)
        self._listener.setblocking(False)
        selector.register(self._listener, selectors.EVENT_READ, self)
        address = "{}:{}".format(*self._listener.getsockname())
        self.url = f"http://{address}"
        (folder / REST_URL_FILE).write_text(self.url)
        users, own = cluster.users, str(os.getuid())
        tokens = cluster.tokens = Tokens(lambda name: name == own or users.user_id(name) is not None)
        zone = {name: os.environ[name] for name in ["TZ"] if name in os.environ}
        self._service = Service(
            cluster.site,
            users,
            tokens,
            lambda: cluster.clock.now,
            partial(Gateway, cluster),
            local_caller(zone, "/", 0o022, 0),
            address,
        )

    def ready(self, _events: int) -> None:
        idle = [each for each in self._connections if not each.runner]
        if idle and (len(idle) >= MAX_IDLE_CONNECTIONS or not open_files.have_room()):
            min(idle, key=lambda each: each.is_trusted).close()
        try:
            link, _ = self._listener.accept()
        except OSError:  # the client has gone, or must wait until a descriptor is free
            return
        connection = HttpConnection(self._selector, link, self._service, self._forget)
        self._connections[connection] = None
        self._callers.add(connection)
        connection.ready(selectors.EVENT_READ)

    def turn_away_stalled(self) -> float:
        """Gives the seconds after which it must be called again."""
        now = time.monotonic()
        for connection in [each for each in self._connections if each.deadline <= now]:
            connection.time_is_up()
        return min((each.deadline for each in self._connections), default=math.inf) - now

    def close(self, *, quietly: bool = False) -> None:
        self._selector.unregister(self._listener)
        self._listener.close()

    def _forget(self, connection: "HttpConnection") -> None:
        del self._connections[connection]
        self._callers.discard(connection)


class HttpConnection(WatchedSocket):
    """It takes one request at a time, and the next only when the client has read the answer."""

    def __init__(
        self,
        selector: selectors.BaseSelector,
        link: socket.socket,
        service: Service,
        on_close: Callable[["HttpConnection"], None],
    ) -> None:
        super().__init__(selector, link)
        self._service = service
        self._on_close = on_close
        self._http = h11.Connection(h11.SERVER, MAX_HEAD_BYTES)
        self._head = _NO_REQUEST
        self._body = bytearray()
        self._bytes_ahead = 0  # of further requests, which came before their turn
        self._is_ending = self._is_closed = False
        self.runner: Runner | None = None  # while a request waits for a daemon
        self.is_trusted = False
        self.deadline = time.monotonic() + PATIENCE
        link.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)

    def ready(self, events: int) -> None:
        try:
            if events & selectors.EVENT_WRITE and not self._is_closed:
                self._write()
            if events & selectors.EVENT_READ and not self._is_closed:
                self._read()
            if not self._is_closed:
                self._advance()
        except BaseException:
            self.close()  # so that the client does not wait for ever
            raise

    def time_is_up(self) -> None:
        deadline = self.deadline
        if self._is_ending:
            self.close()
            return
        self.ready(selectors.EVENT_READ)  # it may be the server that was held up
        if self.deadline == deadline and not self._is_closed:
            self._refuse(408, f"fakeslurm: the request did not arrive whole within {PATIENCE:g} seconds")

    def abandon(self) -> None:
        if self.runner:
            self.runner.abandon()

    def close(self, *, quietly: bool = False) -> None:
        if self._is_closed:
            return
        self._is_closed = True
        self._selector.unregister(self._link)
        self._link.close()
        self._on_close(self)
        if not quietly:
            self.abandon()

    def _read(self) -> None:
        try:
            data = self._link.recv(1 << 18)
        except BlockingIOError:
            return
        except OSError:
            data = b""
        if not self._is_ending and (self._is_busy() or self._bytes_ahead):
            self._bytes_ahead += len(data)
        if not data or self._bytes_ahead > MAX_BYTES_AHEAD:
            self.close()
        elif not self._is_ending:
            self._http.receive_data(data)

    def _is_busy(self) -> bool:
        return bool(self.runner or self._unsent)

    def _advance(self) -> None:
        """Take in what has come, up to the end of one request."""
        try:
            while not (self._is_ending or self._is_busy()):
                event = self._http.next_event()
                if isinstance(event, h11.Request):
                    self._begin(event)
                elif isinstance(event, h11.Data):
                    self._body += event.data
                elif isinstance(event, h11.EndOfMessage):
                    self._serve()
                    return
                else:
                    self._bytes_ahead = 0
                    if self._http.their_state is not h11.IDLE or self._http.trailing_data[0]:
                        self.deadline = min(self.deadline, time.monotonic() + PATIENCE)
                    return
        except h11.RemoteProtocolError as error:
            self._refuse(error.error_status_hint, "fakeslurm: this is not a well-formed HTTP request")
        except Rejected as rejected:
            self._respond(rejected.rejection.response(self._service.site.release))

    def _begin(self, event: h11.Request) -> None:
        headers = {name.decode(): value.decode("latin-1") for name, value in event.headers}
        self._head = HttpRequest(event.method.decode(), event.target.decode("latin-1"), headers)
        self._body.clear()
        self.is_trusted = self._service.check_head(self._head)
        limit = MAX_BODY_BYTES if self.is_trusted else MAX_STRANGERS_BODY_BYTES
        if len(event.target) + sum(map(len, headers.values())) > MAX_HEAD_BYTES:
            self._refuse(431, f"fakeslurm: a request's head may have {MAX_HEAD_BYTES:,} bytes")
        elif int(headers.get("content-length", 0)) > limit:
            whose = "a body" if self.is_trusted else "without this cluster's token, a body"
            self._refuse(413, f"fakeslurm: {whose} may have {limit:,} bytes")
        elif self._http.they_are_waiting_for_100_continue:
            self._unsent += self._http.send(h11.InformationalResponse(status_code=100, headers=[]))
            self._write()

    def _serve(self) -> None:
        self.deadline = math.inf
        runner = self._service.answer(self._head._replace(body=bytes(self._body)), self._respond)
        self.runner = runner if runner and not runner.over else None

    def _refuse(self, status: int, why: str) -> None:
        self._respond(plain(status, why))

    def _respond(self, response: HttpResponse) -> None:
        """Slurm ends the connection after any failure."""
        self.runner = None
        status, http = response.status, self._http
        headers = [("Connection", "Close")] if status >= 400 else []
        if status not in (204, 304):
            headers.append(("Content-Length", str(len(response.body))))
        if response.content_type:
            headers.append(("Content-Type", response.content_type))
        reason = HTTPStatus(status).phrase.upper()
        self._unsent += http.send(h11.Response(status_code=status, reason=reason, headers=headers))
        if response.body and self._head.method != "HEAD":
            self._unsent += http.send(h11.Data(response.body))
        self._head, self._bytes_ahead = _NO_REQUEST, len(http.trailing_data[0])
        if status >= 400 or http.send(h11.EndOfMessage()) or http.our_state is not h11.DONE:
            self._is_ending = True
            self.deadline = time.monotonic() + PATIENCE
        else:
            http.start_next_cycle()
        self._write(has_more=not self._is_ending and self._bytes_ahead > 0)

    def _write(self, *, has_more: bool = False) -> None:
        super()._write(has_more=has_more)
        if self._is_ending and not self._unsent:
            # To close now, with some of the request unread, would reset the connection and lose the answer.
            with contextlib.suppress(OSError):
                self._link.shutdown(socket.SHUT_WR)
