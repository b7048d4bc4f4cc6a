/* Finding the cluster's files and its clock, and the functions that tell the time. */
#include "preload.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/times.h>

void *find_next(const char *name, const char *version) {
  int error = errno;
  void *found = version ? dlvsym(RTLD_NEXT, name, version) : NULL;
  if (!found) found = dlsym(RTLD_NEXT, name);
  errno = error;
  return found;
}

long kernel_call(long number, long a, long b, long c, long d, long e, long f) {
  NEXT(syscall);
  return next(number, a, b, c, d, e, f);
}

/* A program built with AddressSanitizer would refuse to run behind a preloaded library. */
EXPORT const char *__asan_default_options(void) { return "verify_asan_link_order=0"; }

const char *library_path(void) {
  static const char *_Atomic path;
  Dl_info self;
  if (!path) path = dladdr((void *)&path, &self) ? self.dli_fname : "";
  return path;
}

char *beside_library(char *path, const char *name) {
  const char *library = library_path(), *slash = strrchr(library, '/');
  size_t folder = slash ? (size_t)(slash + 1 - library) : 0;
  *path = 0;
  if (folder && folder + strlen(name) < PATH_MAX) strcpy(mempcpy(path, library, folder), name);
  return path;
}

bool any_line(const char *name, bool (*accept)(const char *, const void *), const void *wanted) {
  char buffer[PATH_MAX];
  int error = errno, file = open(beside_library(buffer, name), O_RDONLY | O_CLOEXEC);
  bool found = false;
  ssize_t size;
  for (off_t at = 0; file >= 0 && !found && (size = pread(file, buffer, sizeof buffer, at)) > 0;) {
    char *line = buffer, *end;
    for (; !found && (end = memchr(line, '\n', buffer + size - line)); line = end + 1) {
      *end = 0;
      found = accept(line, wanted);
    }
    at += line == buffer ? size : line - buffer;
  }
  if (file >= 0) close(file);
  errno = error;
  return found;
}

bool is_same_text(const char *line, const void *wanted) { return !strcmp(line, wanted); }

/* Not left to the constructor, as those of other libraries run first and may read the time. */
struct page *clock_page(void) {
  static struct page *_Atomic page;
  static atomic_bool has_looked;
  if (has_looked) return page;
  char path[PATH_MAX];
  int error = errno;
  long file = kernel_call(SYS_openat, AT_FDCWD, (long)beside_library(path, "clock"), O_RDWR | O_CLOEXEC, 0, 0, 0);
  if (file >= 0) {
    long mapped = kernel_call(SYS_mmap, 0, sizeof *page, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    if (mapped != -1) page = (struct page *)mapped;
    kernel_call(SYS_close, file, 0, 0, 0, 0, 0);
  }
  has_looked = true;
  errno = error;
  return page;
}

__attribute__((constructor)) static void attach(void) {
  if (clock_page()) take_alarm_from_kernel();
}

bool is_shifted(clockid_t clock) {
  return clock >= 0 && clock <= CLOCK_TAI && clock != CLOCK_PROCESS_CPUTIME_ID &&
         clock != CLOCK_THREAD_CPUTIME_ID && clock_page();
}

static int read_clock(clockid_t clock, struct timespec *t) {
  NEXT(clock_gettime);
  return next(clock, t);
}

int64_t kernel_time(clockid_t clock) {
  struct timespec t = {0, 0};
  read_clock(clock, &t);
  return from_timespec(t);
}

int64_t virtual_time(clockid_t clock) { return kernel_time(clock) + (clock_page() ? clock_page()->offset : 0); }

int64_t due_at(clockid_t clock, int64_t moment) {
  if (clock == CLOCK_MONOTONIC) return moment;
  int64_t ahead = moment - kernel_time(clock); /* read first, so that the error is on the late side */
  return ahead + kernel_time(CLOCK_MONOTONIC);
}

EXPORT int clock_gettime(clockid_t clock, struct timespec *t) {
  int failed = read_clock(clock, t);
  if (!failed && is_shifted(clock)) *t = to_timespec(from_timespec(*t) + clock_page()->offset);
  return failed;
}

EXPORT int gettimeofday(struct timeval *restrict t, void *restrict zone) {
  NEXT(gettimeofday);
  struct timeval *volatile wanted = t; /* it may be null, whatever the header says */
  int failed = next(t, zone);
  if (!failed && wanted && clock_page()) *wanted = to_timeval(virtual_time(CLOCK_REALTIME));
  return failed;
}

EXPORT time_t time(time_t *copy) {
  NEXT(time);
  time_t now = clock_page() ? virtual_time(CLOCK_REALTIME) / SECOND : next(NULL);
  if (copy) *copy = now;
  return now;
}

EXPORT int timespec_get(struct timespec *t, int base) {
  return base == TIME_UTC && !clock_gettime(CLOCK_REALTIME, t) ? base : 0;
}

EXPORT clock_t times(struct tms *usage) {
  NEXT(times);
  return next(usage) + (clock_page() ? clock_page()->offset / (SECOND / sysconf(_SC_CLK_TCK)) : 0);
}
