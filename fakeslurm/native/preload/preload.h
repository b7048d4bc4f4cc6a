/* The library that is preloaded into a cluster's clients and jobs. docs/virtual-time.md says how it works.

   It learns everything from the folder that it was loaded from, so LD_PRELOAD is the only variable that it needs.
   Nothing here allocates memory: these functions are called from signal handlers, after vfork, and by allocators. */
#define _GNU_SOURCE
#undef _FORTIFY_SOURCE /* which would define some of our functions inline */
#include <errno.h>
#include <limits.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>
#include <sys/time.h>
#include <time.h>
#include <unistd.h>

#define EXPORT __attribute__((visibility("default")))
/* Declares `next`, the function that ours stands in front of. Before glibc 2.36, only a version finds the newest. */
#define NEXT_VERSION(name, version) \
  static __typeof__(name) *_Atomic next; \
  if (!next) next = (__typeof__(name) *)find_next(#name, version)
#define NEXT(name) NEXT_VERSION(name, NULL)
void *find_next(const char *name, const char *version);

#define LIBRARY_NAME "libfakeslurm.so"
const char *library_path(void);
/* Writes the path of a file in the library's folder, which holds PATH_MAX bytes, and returns it. */
char *beside_library(char *path, const char *name);
/* Whether `accept` is true of any line of that file. */
bool any_line(const char *name, bool (*accept)(const char *line, const void *wanted), const void *wanted);
bool is_same_text(const char *line, const void *wanted);

/* The page that every process of a virtual run shares. live/clocks/virtual/page.py has the same layout. */
#define SECOND 1000000000LL
#define FAR_FUTURE (4 * SECOND * SECOND) /* what longer times are cut to, so that sums fit in 64 bits */
#define WAKE (SIGRTMAX - 3)
#define SLOTS 8192
#define JUMPS (1 << 21)
enum { FREE, CLAIMED, WAITING, WAKING, WOKEN };
enum { PLAIN_SLEEP = 1, ON_SOCKET = 2, IN_JOB = 4 };

struct slot { /* one thread's wait */
  _Atomic int32_t state;
  int32_t pid, tid, flags;
  int64_t due;    /* on the virtual CLOCK_MONOTONIC */
  int64_t length; /* as the caller asked for it */
  int64_t offset; /* when the kernel got its timeout, which is too long once this has changed */
};

struct page {
  _Atomic int64_t offset; /* virtual time less the kernel's */
  _Atomic int64_t slots_used, jumps_made;
  int64_t pid_namespace;
  struct slot slots[SLOTS];
  struct { int64_t file_time, offset; } jumps[JUMPS];
};

struct page *clock_page(void); /* NULL unless time is virtual */
bool is_shifted(clockid_t clock);
int64_t kernel_time(clockid_t clock);
int64_t virtual_time(clockid_t clock);
/* The moment on the virtual CLOCK_MONOTONIC at which `clock` reads `moment`. */
int64_t due_at(clockid_t clock, int64_t moment);

static inline int64_t from_timespec(struct timespec t) {
  if (t.tv_sec > FAR_FUTURE / SECOND) return FAR_FUTURE;
  return t.tv_sec < -FAR_FUTURE / SECOND ? -FAR_FUTURE : t.tv_sec * SECOND + t.tv_nsec;
}
static inline struct timespec to_timespec(int64_t t) {
  return t < 0 ? (struct timespec){0, 0} : (struct timespec){t / SECOND, t % SECOND};
}
static inline struct timespec widen(struct timeval t) { return (struct timespec){t.tv_sec, t.tv_usec % SECOND * 1000}; }
static inline struct timeval to_timeval(int64_t t) {
  struct timespec exact = to_timespec(t);
  return (struct timeval){exact.tv_sec, exact.tv_nsec / 1000};
}
/* What is not valid goes to the C library as it is, to get its error. */
static inline bool is_valid(const struct timespec *t) {
  return t && t->tv_sec >= 0 && t->tv_nsec >= 0 && t->tv_nsec < SECOND;
}

/* slots.c: a wait that the conductor can see, and end. */
#define RELATIVE ((clockid_t)-1)
struct wait {
  int64_t due;
  clockid_t clock; /* on which the kernel is to get an absolute time, or RELATIVE */
  int flags;
  bool was_woken;
  struct slot *slot, outer;
  struct timespec outer_timeout;
  sigset_t mask;
};
/* Gives the timeout for the kernel. */
const struct timespec *begin_wait(struct wait *wait);
/* True if the conductor woke the thread. Keeps errno. */
bool end_wait(struct wait *wait);

long kernel_call(long number, long a, long b, long c, long d, long e, long f);
void shift_statx(void *status);
/* timers.c: an alarm lives on through exec. */
bool hand_alarm_to_kernel(void);
void take_alarm_from_kernel(void);
