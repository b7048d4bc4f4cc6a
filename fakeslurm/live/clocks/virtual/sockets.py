"""Which socket is at the other end of one. The kernel names each by its inode."""

import socket
import struct
from collections.abc import Iterator
from ipaddress import IPv4Address, IPv6Address, ip_address
from typing import NamedTuple

from fakeslurm.live.clocks.virtual.threads import read

LISTENING = -1  # in place of a peer: nobody is preparing an answer
_LISTEN_STATE = 10
# From linux/netlink.h, sock_diag.h and unix_diag.h.
_NETLINK_SOCK_DIAG, _BY_FAMILY, _REQUEST, _DUMP = 4, 20, 1, 0x300
_SHOW_PEER, _SHOW_QUEUE, _PEER, _QUEUE = 4, 8, 2, 3
_HEADER = struct.Struct("IHHII")
_EVERY = 0xFFFFFFFF


class _UnixSocket(NamedTuple):
    inode: int
    is_listening: bool
    details: dict[int, bytes]


def unix_peer(inode: int) -> int | None:
    """For a connection that has not been accepted yet, this gives the listener."""
    for found in _ask_about_unix(_REQUEST, _EVERY, inode, _SHOW_PEER):
        if found.is_listening:
            return LISTENING
        if peer := int.from_bytes(found.details.get(_PEER, b""), "little"):
            return peer
    for listener in _ask_about_unix(_REQUEST | _DUMP, 1 << _LISTEN_STATE, 0, _SHOW_QUEUE):
        if inode in memoryview(listener.details.get(_QUEUE, b"")).cast("I"):
            return listener.inode
    return None


def _ask_about_unix(flags: int, states: int, inode: int, shown: int) -> Iterator[_UnixSocket]:
    """Only this interface of the kernel's knows the peers of Unix sockets, and no library reads them."""
    request = struct.pack("BxxxIIIII", socket.AF_UNIX, states, inode, shown, _EVERY, _EVERY)
    with socket.socket(socket.AF_NETLINK, socket.SOCK_RAW, _NETLINK_SOCK_DIAG) as link:
        link.send(_HEADER.pack(_HEADER.size + len(request), _BY_FAMILY, flags, 0, 0) + request)
        while True:
            messages = link.recv(1 << 16)
            while messages:
                size, kind, *_ = _HEADER.unpack_from(messages)
                if kind != _BY_FAMILY:  # an error, or the end of a dump
                    return
                yield _unix_socket(messages[_HEADER.size : size])
                messages = messages[size + -size % 4 :]
            if not flags & _DUMP:
                return


def _unix_socket(message: bytes) -> _UnixSocket:
    state, inode = struct.unpack_from("xxBxI", message)
    details, rest = {}, message[16:]
    while rest:
        size, kind = struct.unpack_from("HH", rest)
        details[kind], rest = rest[4:size], rest[size + -size % 4 :]
    return _UnixSocket(inode, state == _LISTEN_STATE, details)


def tcp_peer(process_folder: str, inode: int) -> int | None:
    """None if it is on another machine. For a connection that has not been accepted yet, the listener."""
    rows = [line.split() for table in _tcp_tables(process_folder) for line in table.splitlines()[1:]]
    own = next((row for row in rows if int(row[9]) == inode), None)
    if not own:
        return None
    if int(own[3], 16) == _LISTEN_STATE:
        return LISTENING
    here, there = _endpoint(own[1]), _endpoint(own[2])
    others = [row for row in rows if int(row[1][-4:], 16) == there[1]]
    for row in others:
        if (_endpoint(row[1]), _endpoint(row[2])) == (there, here):
            listeners = (int(each[9]) for each in others if int(each[3], 16) == _LISTEN_STATE)
            return int(row[9]) or next(listeners, None)
    return None


def _tcp_tables(process_folder: str) -> Iterator[bytes]:
    for name in "tcp", "tcp6":
        try:
            yield read(f"{process_folder}/net/{name}")
        except FileNotFoundError:  # the kernel has no IPv6
            return


def _endpoint(text: bytes) -> tuple[IPv4Address | IPv6Address, int]:
    words, _, port = text.decode().partition(":")
    address = ip_address(b"".join(bytes.fromhex(words[at : at + 8])[::-1] for at in range(0, len(words), 8)))
    return getattr(address, "ipv4_mapped", None) or address, int(port, 16)
