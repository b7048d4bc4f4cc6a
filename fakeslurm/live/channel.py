"""The server's end of a socket. It never blocks, so a caller that stalls holds up nobody else."""

import os
import selectors
import socket
from collections.abc import Callable


class WatchedSocket:
    """The selector watches for room to write only while something is unsent."""

    def __init__(self, selector: selectors.BaseSelector, link: socket.socket) -> None:
        self._selector = selector
        self._link = link
        self._unsent = bytearray()
        self._events = selectors.EVENT_READ
        link.setblocking(False)
        selector.register(link, self._events, self)

    def _write(self, *, has_more: bool = False) -> None:
        """With `has_more`, the loop comes back even if all was sent, once it has served any other caller."""
        try:
            del self._unsent[: self._link.send(self._unsent)]
        except BlockingIOError:
            pass
        except OSError:  # the peer has gone, which the next read will find
            self._unsent.clear()
        events = selectors.EVENT_READ | (selectors.EVENT_WRITE if self._unsent or has_more else 0)
        if events != self._events:
            self._events = events
            self._selector.modify(self._link, events, self)


class Channel(WatchedSocket):
    """Each message goes after its length, which takes four bytes, the most significant first."""

    def __init__(
        self,
        selector: selectors.BaseSelector,
        link: socket.socket,
        on_message: Callable[[bytes], None],
        on_close: Callable[[], None],
    ) -> None:
        super().__init__(selector, link)
        self._on_message = on_message
        self._on_close = on_close
        self._received = bytearray()
        self.descriptors: list[int] = []  # that came with messages; closed with the channel
        self.closed = False

    def send(self, message: bytes) -> None:
        if not self.closed:
            self._unsent += len(message).to_bytes(4)
            self._unsent += message
            self._write()

    def ready(self, events: int) -> None:
        if events & selectors.EVENT_WRITE and not self.closed:
            self._write()
        if events & selectors.EVENT_READ and not self.closed:
            self._read()

    def peer_has_gone(self) -> bool:
        try:
            return not self._link.recv(1, socket.MSG_PEEK)
        except OSError as error:
            return not isinstance(error, BlockingIOError)

    def close(self, *, quietly: bool = False) -> None:
        if self.closed:
            return
        self.closed = True
        self._selector.unregister(self._link)
        self._link.close()
        for descriptor in self.descriptors:
            os.close(descriptor)
        self.descriptors.clear()
        if not quietly:
            self._on_close()

    def _read(self) -> None:
        try:
            data, descriptors, _, _ = socket.recv_fds(self._link, 1 << 16, 3)
        except BlockingIOError:
            return
        except OSError:
            data, descriptors = b"", []
        self.descriptors += descriptors
        if not data:
            self.close()
        self._received += data
        while not self.closed and len(self._received) >= (end := 4 + int.from_bytes(self._received[:4])):
            message = bytes(self._received[4:end])
            del self._received[:end]
            try:
                self._on_message(message)
            except BaseException:
                self.close()  # so that the peer does not wait for ever
                raise
