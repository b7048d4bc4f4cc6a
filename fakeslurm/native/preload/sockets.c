/* Reads and writes on a socket that has a timeout of its own, from SO_RCVTIMEO or SO_SNDTIMEO. */
#include "preload.h"

#include <sys/socket.h>
#include <sys/uio.h>

static atomic_bool has_set_timeout; /* so that other programs pay nothing for each read */

EXPORT int setsockopt(int file, int level, int option, const void *value, socklen_t size) {
  NEXT(setsockopt);
  if (level == SOL_SOCKET && (option == SO_RCVTIMEO || option == SO_SNDTIMEO) && clock_page()) has_set_timeout = true;
  return next(file, level, option, value, size);
}

static int64_t timeout_of(int file, int option) {
  struct timeval length = {0, 0};
  int error = errno;
  if (has_set_timeout) getsockopt(file, SOL_SOCKET, option, &length, &(socklen_t){sizeof length});
  errno = error;
  return from_timespec(widen(length));
}

#define TIMED(type, name, option, parameters, arguments) \
  EXPORT type name parameters { \
    NEXT(name); \
    int64_t length = timeout_of(file, option); \
    if (!length) return next arguments; \
    struct wait wait = {.due = virtual_time(CLOCK_MONOTONIC) + length, .clock = RELATIVE, .flags = ON_SOCKET}; \
    do { \
      begin_wait(&wait); \
      type result = next arguments; \
      if (!end_wait(&wait) || result != -1 || errno != EINTR) return result; \
    } while (virtual_time(CLOCK_MONOTONIC) < wait.due); \
    errno = EAGAIN; \
    return -1; \
  }
#define RECEIVING(type, name, parameters, arguments) TIMED(type, name, SO_RCVTIMEO, parameters, arguments)
#define SENDING(name, parameters, arguments) TIMED(ssize_t, name, SO_SNDTIMEO, parameters, arguments)
#define PEER __SOCKADDR_ARG peer, socklen_t *peer_size

RECEIVING(ssize_t, read, (int file, void *data, size_t size), (file, data, size))
RECEIVING(ssize_t, __read_chk, (int file, void *data, size_t size, size_t room), (file, data, size, room))
RECEIVING(ssize_t, readv, (int file, const struct iovec *parts, int count), (file, parts, count))
RECEIVING(ssize_t, recv, (int file, void *data, size_t size, int flags), (file, data, size, flags))
RECEIVING(ssize_t, __recv_chk, (int file, void *data, size_t size, size_t room, int flags), (file, data, size, room, flags))
RECEIVING(ssize_t, recvfrom, (int file, void *data, size_t size, int flags, PEER), (file, data, size, flags, peer, peer_size))
RECEIVING(ssize_t, __recvfrom_chk, (int file, void *data, size_t size, size_t room, int flags, PEER),
          (file, data, size, room, flags, peer, peer_size))
RECEIVING(ssize_t, recvmsg, (int file, struct msghdr *message, int flags), (file, message, flags))
RECEIVING(int, accept, (int file, PEER), (file, peer, peer_size))
RECEIVING(int, accept4, (int file, PEER, int flags), (file, peer, peer_size, flags))
SENDING(write, (int file, const void *data, size_t size), (file, data, size))
SENDING(writev, (int file, const struct iovec *parts, int count), (file, parts, count))
SENDING(send, (int file, const void *data, size_t size, int flags), (file, data, size, flags))
SENDING(sendto, (int file, const void *data, size_t size, int flags, __CONST_SOCKADDR_ARG peer, socklen_t peer_size),
        (file, data, size, flags, peer, peer_size))
SENDING(sendmsg, (int file, const struct msghdr *message, int flags), (file, message, flags))
