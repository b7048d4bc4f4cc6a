/* alarm, setitimer, POSIX timers and timerfd. The kernel's timer stays unarmed. A thread of ours waits on the virtual
   clock, and then has the kernel fire it, so that the signal or the count arrives as it always does. */
#include "preload.h"

#include <poll.h>
#include <pthread.h>
#include <semaphore.h>
#include <sys/ioctl.h>
#include <sys/timerfd.h>

#define MOST_TIMERS 1024
#define SET_TICKS _IOW('T', 0, uint64_t) /* TFD_IOC_SET_TICKS, whose header clashes with the C library's */
enum kind { UNUSED, ALARM, POSIX, DESCRIPTOR };

static struct timer {
  enum kind kind;
  intptr_t id;
  clockid_t clock;
  int64_t due, interval; /* a due of 0 is disarmed */
  uint64_t unread;
} timers[MOST_TIMERS];
static int timers_used;
static pthread_mutex_t table_lock = PTHREAD_MUTEX_INITIALIZER;
static sem_t changes;
static pid_t keeper_runs_in;

static int kernel_setitimer(const struct itimerval *wanted, struct itimerval *old) {
  NEXT(setitimer);
  return next(ITIMER_REAL, wanted, old);
}
static int kernel_timer_settime(timer_t id, int flags, const struct itimerspec *wanted, struct itimerspec *old) {
  NEXT_VERSION(timer_settime, "GLIBC_2.3.3");
  return next(id, flags, wanted, old);
}
static int kernel_timerfd_settime(int file, int flags, const struct itimerspec *wanted, struct itimerspec *old) {
  NEXT(timerfd_settime);
  return next(file, flags, wanted, old);
}
static int kernel_timer_gettime(timer_t id, struct itimerspec *left) {
  NEXT_VERSION(timer_gettime, "GLIBC_2.3.3");
  return next(id, left);
}
static int kernel_timerfd_gettime(int file, struct itimerspec *left) {
  NEXT(timerfd_gettime);
  return next(file, left);
}

/* With signals blocked, as a handler may set a timer. */
static sigset_t lock(void) {
  sigset_t all, mask;
  sigfillset(&all);
  pthread_sigmask(SIG_BLOCK, &all, &mask);
  pthread_mutex_lock(&table_lock);
  return mask;
}
static void unlock(sigset_t mask) {
  pthread_mutex_unlock(&table_lock);
  pthread_sigmask(SIG_SETMASK, &mask, NULL);
}

static struct timer *find(enum kind kind, intptr_t id) {
  for (int i = 0; i < timers_used; i++)
    if (timers[i].kind == kind && (kind == UNUSED || timers[i].id == id)) return &timers[i];
  return NULL;
}

/* Without room, a timer stays the kernel's. */
static struct timer *enlist(enum kind kind, intptr_t id, clockid_t clock) {
  struct timer *timer = find(kind, id);
  if (!timer) timer = find(UNUSED, 0);
  if (!timer && timers_used < MOST_TIMERS) timer = &timers[timers_used++];
  if (timer) *timer = (struct timer){.kind = is_shifted(clock) ? kind : UNUSED, .id = id, .clock = clock};
  return timer;
}

/* Returns once the kernel has fired, or the clock could jump on before it does. */
static void fire(struct timer *timer, uint64_t ticks) {
  struct itimerspec at_once = {.it_value = {0, 1}}, left;
  int file = (int)timer->id;
  if (timer->kind == ALARM) {
    kill(getpid(), SIGALRM);
  } else if (timer->kind == POSIX) {
    kernel_timer_settime((timer_t)timer->id, TIMER_ABSTIME, &at_once, NULL);
    for (int64_t end = kernel_time(CLOCK_MONOTONIC) + 50000; kernel_time(CLOCK_MONOTONIC) < end;) {}
  } else if (kernel_timerfd_gettime(file, &left)) { /* it has been closed */
    timer->kind = UNUSED, timer->due = 0;
  } else {
    struct pollfd expired = {file, POLLIN, 0};
    timer->unread = ticks + (poll(&expired, 1, 0) > 0 ? timer->unread : 0);
    if (ioctl(file, SET_TICKS, &timer->unread)) kernel_timerfd_settime(file, TFD_TIMER_ABSTIME, &at_once, NULL);
  }
}

static void *keep_timers(void *unused) {
  for (;;) {
    sigset_t mask = lock();
    int64_t now = virtual_time(CLOCK_MONOTONIC), earliest = FAR_FUTURE;
    for (struct timer *timer = timers; timer < timers + timers_used; timer++) {
      if (timer->due && timer->due <= now) {
        int64_t ticks = timer->interval ? 1 + (now - timer->due) / timer->interval : 1;
        timer->due = timer->interval ? timer->due + ticks * timer->interval : 0;
        fire(timer, (uint64_t)ticks);
      }
      if (timer->due && timer->due < earliest) earliest = timer->due;
    }
    unlock(mask);
    struct timespec moment = to_timespec(earliest - now + virtual_time(CLOCK_REALTIME));
    sem_timedwait(&changes, &moment);
  }
  return unused;
}

/* A child inherits no timer but those with a descriptor, which its parent goes on firing. */
static void forget_timers(void) {
  table_lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
  for (int i = 0; i < timers_used; i++) {
    timers[i].due = 0;
    if (timers[i].kind != DESCRIPTOR) timers[i].kind = UNUSED;
  }
}

/* The new thread inherits the lock's mask, so no signal of the program's goes to it. */
static bool has_keeper(void) {
  if (keeper_runs_in == getpid()) return true;
  pthread_t keeper;
  sem_init(&changes, 0, 0);
  if (pthread_create(&keeper, NULL, keep_timers, NULL)) return false;
  if (!keeper_runs_in) pthread_atfork(NULL, NULL, forget_timers);
  keeper_runs_in = getpid();
  return true;
}

static struct itimerspec remaining(const struct timer *timer) {
  int64_t left = timer->due - virtual_time(CLOCK_MONOTONIC);
  return (struct itimerspec){to_timespec(timer->interval), to_timespec(!timer->due ? 0 : left < 1000 ? 1000 : left)};
}

/* Each of these is false if the timer is not ours. `wanted` may be null, to look only. */
static bool set_timer(enum kind kind, intptr_t id, bool absolute, const struct itimerspec *wanted, struct itimerspec *old) {
  if (!clock_page() || (wanted && !(is_valid(&wanted->it_value) && is_valid(&wanted->it_interval)))) return false;
  int error = errno;
  sigset_t mask = lock();
  struct timer *timer = find(kind, id);
  int64_t value = wanted ? from_timespec(wanted->it_value) : 0;
  if (!timer && kind == ALARM) timer = enlist(ALARM, 0, CLOCK_MONOTONIC);
  if (timer && value && !has_keeper()) timer = NULL;
  struct itimerspec before = timer ? remaining(timer) : (struct itimerspec){0};
  if (timer && wanted) {
    timer->due = !value ? 0 : absolute ? due_at(timer->clock, value) : virtual_time(CLOCK_MONOTONIC) + value;
    timer->interval = from_timespec(wanted->it_interval);
    if (keeper_runs_in == getpid()) sem_post(&changes);
  }
  if (timer && old) *old = before;
  unlock(mask);
  errno = error;
  return timer;
}

static void note_new(enum kind kind, intptr_t id, clockid_t clock) {
  if (!clock_page()) return;
  sigset_t mask = lock();
  enlist(kind, id, clock);
  unlock(mask);
}

static bool set_alarm(const struct itimerval *wanted, struct itimerval *old) {
  struct itimerspec exact, before;
  if (wanted) exact = (struct itimerspec){widen(wanted->it_interval), widen(wanted->it_value)};
  if (!set_timer(ALARM, 0, false, wanted ? &exact : NULL, &before)) return false;
  if (old) *old = (struct itimerval){to_timeval(from_timespec(before.it_interval)), to_timeval(from_timespec(before.it_value))};
  return true;
}

EXPORT int setitimer(__itimer_which_t which, const struct itimerval *wanted, struct itimerval *old) {
  NEXT(setitimer);
  return which == ITIMER_REAL && set_alarm(wanted ? wanted : &(struct itimerval){0}, old) ? 0 : next(which, wanted, old);
}
EXPORT int getitimer(__itimer_which_t which, struct itimerval *left) {
  NEXT(getitimer);
  return which == ITIMER_REAL && set_alarm(NULL, left) ? 0 : next(which, left);
}
EXPORT unsigned alarm(unsigned seconds) {
  struct itimerval old = {0};
  setitimer(ITIMER_REAL, &(struct itimerval){.it_value = {seconds, 0}}, &old);
  struct timeval left = old.it_value;
  return (unsigned)left.tv_sec + (left.tv_usec >= 500000 || (left.tv_usec && !left.tv_sec));
}
EXPORT useconds_t ualarm(useconds_t first, useconds_t interval) {
  struct itimerval old;
  if (setitimer(ITIMER_REAL, &(struct itimerval){{0, interval}, {0, first}}, &old)) return (useconds_t)-1;
  return (useconds_t)(from_timespec(widen(old.it_value)) / 1000);
}

bool hand_alarm_to_kernel(void) {
  struct itimerval left;
  return keeper_runs_in == getpid() && set_alarm(&(struct itimerval){0}, &left) && !kernel_setitimer(&left, NULL);
}

void take_alarm_from_kernel(void) {
  struct itimerval left;
  int error = errno;
  if (!kernel_setitimer(&(struct itimerval){0}, &left) && timerisset(&left.it_value)) setitimer(ITIMER_REAL, &left, NULL);
  errno = error;
}

EXPORT int timer_create(clockid_t clock, struct sigevent *event, timer_t *id) {
  NEXT_VERSION(timer_create, "GLIBC_2.3.3");
  int failed = next(clock, event, id);
  if (!failed) note_new(POSIX, (intptr_t)*id, clock);
  return failed;
}
EXPORT int timer_delete(timer_t id) {
  NEXT_VERSION(timer_delete, "GLIBC_2.3.3");
  note_new(POSIX, (intptr_t)id, RELATIVE); /* on no clock of ours, so its place is free */
  return next(id);
}
EXPORT int timer_settime(timer_t id, int flags, const struct itimerspec *wanted, struct itimerspec *old) {
  return wanted && set_timer(POSIX, (intptr_t)id, flags & TIMER_ABSTIME, wanted, old) ? 0 : kernel_timer_settime(id, flags, wanted, old);
}
EXPORT int timer_gettime(timer_t id, struct itimerspec *left) {
  return set_timer(POSIX, (intptr_t)id, false, NULL, left) ? 0 : kernel_timer_gettime(id, left);
}

EXPORT int timerfd_create(clockid_t clock, int flags) {
  NEXT(timerfd_create);
  int file = next(clock, flags);
  if (file >= 0) note_new(DESCRIPTOR, file, clock);
  return file;
}
EXPORT int timerfd_settime(int file, int flags, const struct itimerspec *wanted, struct itimerspec *old) {
  if (!clock_page() || !wanted) return kernel_timerfd_settime(file, flags, wanted, old);
  struct itimerspec off = {0}, shifted = *wanted;
  bool absolute = flags & TFD_TIMER_ABSTIME;
  if (set_timer(DESCRIPTOR, file, false, &off, old)) {
    if (kernel_timerfd_settime(file, 0, &off, NULL)) return -1; /* which clears its count */
    if (set_timer(DESCRIPTOR, file, absolute, wanted, NULL)) return 0;
    old = NULL;
  }
  /* A duplicate or an inherited one, which the conductor sees armed, and does not jump past. */
  int64_t value = from_timespec(wanted->it_value), offset = clock_page()->offset;
  if (absolute && value && is_valid(&wanted->it_value)) shifted.it_value = to_timespec(value > offset ? value - offset : 1);
  return kernel_timerfd_settime(file, flags, &shifted, old);
}
EXPORT int timerfd_gettime(int file, struct itimerspec *left) {
  int failed = kernel_timerfd_gettime(file, left);
  if (!failed) set_timer(DESCRIPTOR, file, false, NULL, left);
  return failed;
}
