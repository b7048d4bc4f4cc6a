/* Every wait that takes a timeout. A wait that the conductor ends is made again with the time that is left, which
   is usually none, so that the caller gets the C library's own answer. */
#include "preload.h"

#include <linux/futex.h>
#include <mqueue.h>
#include <poll.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdarg.h>
#include <sys/epoll.h>
#include <sys/select.h>
#include <sys/syscall.h>
#include <threads.h>

static bool takes_time(const struct timespec *t) { return is_valid(t) && (t->tv_sec || t->tv_nsec) && clock_page(); }
static int64_t after(const struct timespec *t) { return virtual_time(CLOCK_MONOTONIC) + from_timespec(*t); }
static int64_t left_until(int64_t due) { return due - virtual_time(CLOCK_MONOTONIC); }

/* These return what CALL does. CALL reads its time from `timeout`. */
#define WAIT_FOR(length, CALL) \
  const struct timespec *timeout = (length); \
  if (!takes_time(timeout)) return CALL; \
  for (struct wait wait = {.due = after(timeout), .clock = RELATIVE};;) { \
    timeout = begin_wait(&wait); \
    long result = CALL; \
    if (!end_wait(&wait) || result != -1 || errno != EINTR) return result; \
  }
#define WAIT_UNTIL(on_clock, moment, CALL) \
  const struct timespec *timeout = (moment); \
  if (!is_valid(timeout) || !is_shifted(on_clock)) return CALL; \
  for (struct wait wait = {.due = due_at(on_clock, from_timespec(*timeout)), .clock = on_clock};;) { \
    timeout = begin_wait(&wait); \
    long result = CALL, error = result == -1 ? errno : result; \
    if (!end_wait(&wait) || (error != EINTR && error != ETIMEDOUT)) return result; \
  }

EXPORT int clock_nanosleep(clockid_t clock, int flags, const struct timespec *t, struct timespec *rest) {
  NEXT(clock_nanosleep);
  if (!is_valid(t) || !is_shifted(clock)) return next(clock, flags, t, rest);
  bool absolute = flags & TIMER_ABSTIME;
  struct wait wait = {.due = absolute ? due_at(clock, from_timespec(*t)) : after(t), .clock = RELATIVE, .flags = PLAIN_SLEEP};
  int error;
  do error = next(clock, 0, begin_wait(&wait), NULL);
  while (end_wait(&wait) && (!error || error == EINTR));
  if (error == EINTR && rest && !absolute) *rest = to_timespec(left_until(wait.due));
  return error;
}

static int with_errno(int error) { return error ? (errno = error, -1) : 0; }

EXPORT int nanosleep(const struct timespec *t, struct timespec *rest) {
  return with_errno(clock_nanosleep(CLOCK_REALTIME, 0, t, rest));
}
EXPORT int usleep(useconds_t time) { return nanosleep(&(struct timespec){time / 1000000, time % 1000000 * 1000L}, NULL); }
EXPORT unsigned sleep(unsigned seconds) {
  struct timespec t = {seconds, 0};
  return nanosleep(&t, &t) ? (unsigned)t.tv_sec : 0;
}
EXPORT int thrd_sleep(const struct timespec *t, struct timespec *rest) {
  int error = clock_nanosleep(CLOCK_REALTIME, 0, t, rest);
  return !error ? 0 : error == EINTR ? -1 : -2;
}

static const sigset_t *without_wake(const sigset_t *signals, sigset_t *copy) {
  if (!signals || !clock_page()) return signals;
  *copy = *signals;
  sigdelset(copy, WAKE);
  return copy;
}

#define MILLISECONDS(ms) ((ms) < 0 ? NULL : &(struct timespec){(ms) / 1000, (ms) % 1000 * 1000000L})

EXPORT int ppoll(struct pollfd *files, nfds_t count, const struct timespec *t, const sigset_t *mask) {
  NEXT(ppoll);
  sigset_t copy;
  WAIT_FOR(t, next(files, count, timeout, without_wake(mask, &copy)))
}
EXPORT int poll(struct pollfd *files, nfds_t count, int ms) {
  NEXT(poll);
  return clock_page() ? ppoll(files, count, MILLISECONDS(ms), NULL) : next(files, count, ms);
}

extern void __chk_fail(void) __attribute__((noreturn));
EXPORT int __ppoll_chk(struct pollfd *files, nfds_t count, const struct timespec *t, const sigset_t *mask, size_t room) {
  if (room / sizeof *files < count) __chk_fail();
  return ppoll(files, count, t, mask);
}
EXPORT int __poll_chk(struct pollfd *files, nfds_t count, int ms, size_t room) {
  if (room / sizeof *files < count) __chk_fail();
  return poll(files, count, ms);
}

EXPORT int pselect(int count, fd_set *reads, fd_set *writes, fd_set *errors, const struct timespec *t, const sigset_t *mask) {
  NEXT(pselect);
  sigset_t copy;
  WAIT_FOR(t, next(count, reads, writes, errors, timeout, without_wake(mask, &copy)))
}
EXPORT int select(int count, fd_set *reads, fd_set *writes, fd_set *errors, struct timeval *t) {
  NEXT(select);
  if (!t || t->tv_sec < 0 || t->tv_usec < 0 || !clock_page()) return next(count, reads, writes, errors, t);
  struct timespec length = to_timespec(from_timespec(widen(*t)));
  int64_t due = after(&length);
  int ready = pselect(count, reads, writes, errors, &length, NULL);
  *t = to_timeval(left_until(due));
  return ready;
}

EXPORT int epoll_pwait(int file, struct epoll_event *events, int most, int ms, const sigset_t *mask) {
  NEXT(epoll_pwait);
  sigset_t copy;
  WAIT_FOR(MILLISECONDS(ms), next(file, events, most, timeout ? (int)((from_timespec(*timeout) + 999999) / 1000000) : -1,
                                  without_wake(mask, &copy)))
}
EXPORT int epoll_wait(int file, struct epoll_event *events, int most, int ms) { return epoll_pwait(file, events, most, ms, NULL); }
EXPORT int epoll_pwait2(int file, struct epoll_event *events, int most, const struct timespec *t, const sigset_t *mask) {
  NEXT(epoll_pwait2);
  sigset_t copy;
  if (!next) return with_errno(ENOSYS);
  WAIT_FOR(t, next(file, events, most, timeout, without_wake(mask, &copy)))
}

EXPORT int sigtimedwait(const sigset_t *signals, siginfo_t *info, const struct timespec *t) {
  NEXT(sigtimedwait);
  sigset_t copy;
  WAIT_FOR(t, next(without_wake(signals, &copy), info, timeout))
}

#define TIMED(type, name, clock, parameters, arguments) \
  EXPORT type name parameters { \
    NEXT(name); \
    WAIT_UNTIL(clock, t, next arguments) \
  }
#define MOMENT const struct timespec *t
TIMED(int, sem_timedwait, CLOCK_REALTIME, (sem_t *it, MOMENT), (it, timeout))
TIMED(int, sem_clockwait, clock, (sem_t *it, clockid_t clock, MOMENT), (it, clock, timeout))
TIMED(int, pthread_mutex_timedlock, CLOCK_REALTIME, (pthread_mutex_t *it, MOMENT), (it, timeout))
TIMED(int, pthread_mutex_clocklock, clock, (pthread_mutex_t *it, clockid_t clock, MOMENT), (it, clock, timeout))
TIMED(int, pthread_rwlock_timedrdlock, CLOCK_REALTIME, (pthread_rwlock_t *it, MOMENT), (it, timeout))
TIMED(int, pthread_rwlock_timedwrlock, CLOCK_REALTIME, (pthread_rwlock_t *it, MOMENT), (it, timeout))
TIMED(int, pthread_rwlock_clockrdlock, clock, (pthread_rwlock_t *it, clockid_t clock, MOMENT), (it, clock, timeout))
TIMED(int, pthread_rwlock_clockwrlock, clock, (pthread_rwlock_t *it, clockid_t clock, MOMENT), (it, clock, timeout))
TIMED(int, pthread_timedjoin_np, CLOCK_REALTIME, (pthread_t it, void **value, MOMENT), (it, value, timeout))
TIMED(int, pthread_clockjoin_np, clock, (pthread_t it, void **value, clockid_t clock, MOMENT), (it, value, clock, timeout))
TIMED(int, mq_timedsend, CLOCK_REALTIME, (mqd_t it, const char *text, size_t size, unsigned rank, MOMENT),
      (it, text, size, rank, timeout))

static ssize_t receive_with_status(mqd_t queue, char *text, size_t size, unsigned *rank, MOMENT, ssize_t *received) {
  NEXT(mq_timedreceive);
  WAIT_UNTIL(CLOCK_REALTIME, t, (*received = next(queue, text, size, rank, timeout)) < 0 ? -1 : 0)
}
EXPORT ssize_t mq_timedreceive(mqd_t queue, char *text, size_t size, unsigned *rank, MOMENT) {
  ssize_t received; /* apart from the status, so that no length is taken for an error's number */
  receive_with_status(queue, text, size, rank, t, &received);
  return received;
}

/* A condition is not waited for again, as its signal may have come in between. Waking early is allowed. */
#define WAIT_FOR_CONDITION(on_clock, CALL) \
  const struct timespec *timeout = t; \
  if (!is_valid(t) || !is_shifted(on_clock)) return CALL; \
  struct wait wait = {.due = due_at(on_clock, from_timespec(*t)), .clock = on_clock}; \
  timeout = begin_wait(&wait); \
  int error = CALL; \
  return end_wait(&wait) && error == ETIMEDOUT && left_until(wait.due) > 0 ? 0 : error;

EXPORT int pthread_cond_clockwait(pthread_cond_t *condition, pthread_mutex_t *lock, clockid_t clock, MOMENT) {
  NEXT(pthread_cond_clockwait);
  WAIT_FOR_CONDITION(clock, next(condition, lock, clock, timeout))
}
EXPORT int pthread_cond_timedwait(pthread_cond_t *condition, pthread_mutex_t *lock, MOMENT) {
  NEXT_VERSION(pthread_cond_timedwait, "GLIBC_2.3.2");
  clockid_t clock = condition->__data.__wrefs & 2 ? CLOCK_MONOTONIC : CLOCK_REALTIME; /* where glibc keeps it */
  WAIT_FOR_CONDITION(clock, next(condition, lock, timeout))
}

static int as_c11_status(int error) { return !error ? thrd_success : error == ETIMEDOUT ? thrd_timedout : thrd_error; }
EXPORT int cnd_timedwait(cnd_t *condition, mtx_t *lock, MOMENT) {
  return as_c11_status(pthread_cond_timedwait((pthread_cond_t *)condition, (pthread_mutex_t *)lock, t));
}
EXPORT int mtx_timedlock(mtx_t *lock, MOMENT) { return as_c11_status(pthread_mutex_timedlock((pthread_mutex_t *)lock, t)); }

static long futex_for(long *a) { WAIT_FOR((void *)a[3], kernel_call(SYS_futex, a[0], a[1], a[2], (long)timeout, a[4], a[5])) }
static long futex_until(long *a, clockid_t clock) {
  WAIT_UNTIL(clock, (void *)a[3], kernel_call(SYS_futex, a[0], a[1], a[2], (long)timeout, a[4], a[5]))
}

/* Rust, libstdc++ and libuv make some calls by number. The C library too reads six arguments, however many there are. */
EXPORT __attribute__((no_sanitize_address)) long syscall(long number, ...) {
  long a[6];
  va_list arguments;
  va_start(arguments, number);
  for (int i = 0; i < 6; i++) a[i] = va_arg(arguments, long);
  va_end(arguments);
  int operation = (int)a[1] & FUTEX_CMD_MASK;
  if (number == SYS_futex && operation == FUTEX_WAIT) return futex_for(a);
  if (number == SYS_futex && operation == FUTEX_WAIT_BITSET)
    return futex_until(a, a[1] & FUTEX_CLOCK_REALTIME ? CLOCK_REALTIME : CLOCK_MONOTONIC);
  if (number == SYS_clock_gettime && is_shifted((clockid_t)a[0]) && a[1]) return clock_gettime((clockid_t)a[0], (void *)a[1]);
  if (number == SYS_nanosleep) return nanosleep((void *)a[0], (void *)a[1]);
  if (number == SYS_clock_nanosleep) return with_errno(clock_nanosleep((clockid_t)a[0], (int)a[1], (void *)a[2], (void *)a[3]));
  long result = kernel_call(number, a[0], a[1], a[2], a[3], a[4], a[5]);
  if (number == SYS_statx && !result) shift_statx((void *)a[4]);
  return result;
}
