/* Files get their times from the kernel's clock. The conductor notes the file time of each jump, so we can tell what
   the virtual clock read then. On disk the times stay true, and no file is left with a date in the future. */
#include "preload.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <utime.h>

/* How many jumps had been made by a moment, which is on the virtual clock or else the kernel's. */
static int64_t jumps_before(int64_t moment, bool is_virtual) {
  struct page *page = clock_page();
  int64_t low = 0, high = page ? page->jumps_made : 0;
  while (low < high) {
    int64_t middle = (low + high) / 2;
    if (page->jumps[middle].file_time + (is_virtual ? page->jumps[middle].offset : 0) <= moment) low = middle + 1;
    else high = middle;
  }
  return low;
}

/* A time after `latest` cannot be the kernel's, so a program has set it. */
static struct timespec to_virtual(struct timespec stored, int64_t latest) {
  int64_t moment = from_timespec(stored), jumps = moment > latest ? 0 : jumps_before(moment, false);
  return jumps ? to_timespec(moment + clock_page()->jumps[jumps - 1].offset) : stored;
}

static struct timespec to_stored(struct timespec wanted) {
  if (!is_valid(&wanted)) return wanted; /* UTIME_NOW is among these */
  struct page *page = clock_page();
  int64_t moment = from_timespec(wanted), jumps = jumps_before(moment, true), now = kernel_time(CLOCK_REALTIME);
  int64_t stored = moment - (jumps ? page->jumps[jumps - 1].offset : 0);
  bool was_skipped = jumps < page->jumps_made && stored >= page->jumps[jumps].file_time;
  if (was_skipped && moment <= now) return to_timespec(page->jumps[jumps].file_time - 1);
  if (was_skipped || stored > now) return wanted;
  /* The kernel's clock for files lags by a tick, and a time after the change's own would be read as it stands. */
  return stored > kernel_time(CLOCK_REALTIME_COARSE) && jumps ? (struct timespec){0, UTIME_NOW} : to_timespec(stored);
}

static int shifted(int failed, struct stat *status) {
  if (failed || !clock_page()) return failed;
  status->st_atim = to_virtual(status->st_atim, kernel_time(CLOCK_REALTIME));
  status->st_mtim = to_virtual(status->st_mtim, from_timespec(status->st_ctim));
  status->st_ctim = to_virtual(status->st_ctim, FAR_FUTURE);
  return 0;
}

/* Programs that were built before glibc 2.33 call the names that start with __. */
#define STAT(name, parameters, arguments) \
  EXPORT int name parameters { \
    NEXT(name); \
    return shifted(next arguments, (struct stat *)status); \
  }
#define FAMILY(suffix) \
  STAT(stat##suffix, (const char *path, struct stat##suffix *status), (path, status)) \
  STAT(lstat##suffix, (const char *path, struct stat##suffix *status), (path, status)) \
  STAT(fstat##suffix, (int file, struct stat##suffix *status), (file, status)) \
  STAT(fstatat##suffix, (int at, const char *path, struct stat##suffix *status, int flags), (at, path, status, flags)) \
  OLD_STAT(__xstat##suffix, (int form, const char *path, struct stat##suffix *status), AT_FDCWD, path, 0) \
  OLD_STAT(__lxstat##suffix, (int form, const char *path, struct stat##suffix *status), AT_FDCWD, path, AT_SYMLINK_NOFOLLOW) \
  OLD_STAT(__fxstat##suffix, (int form, int file, struct stat##suffix *status), file < 0 ? -1 : file, "", AT_EMPTY_PATH) \
  OLD_STAT(__fxstatat##suffix, (int form, int at, const char *path, struct stat##suffix *status, int flags), at, path, flags)
#define OLD_STAT(name, parameters, at, path, flags) \
  EXPORT int name parameters { \
    (void)form; \
    return shifted((int)kernel_call(SYS_newfstatat, at, (long)path, (long)status, flags, 0, 0), (struct stat *)status); \
  }
FAMILY()
FAMILY(64)

static void shift_stamp(struct statx_timestamp *stamp, int64_t latest) {
  struct timespec moment = to_virtual((struct timespec){stamp->tv_sec, stamp->tv_nsec}, latest);
  stamp->tv_sec = moment.tv_sec, stamp->tv_nsec = (uint32_t)moment.tv_nsec;
}

void shift_statx(void *result) {
  struct statx *status = result;
  if (!clock_page()) return;
  int64_t now = kernel_time(CLOCK_REALTIME);
  struct timespec changed = {status->stx_ctime.tv_sec, status->stx_ctime.tv_nsec};
  shift_stamp(&status->stx_atime, now);
  shift_stamp(&status->stx_mtime, status->stx_mask & STATX_CTIME ? from_timespec(changed) : now);
  shift_stamp(&status->stx_ctime, FAR_FUTURE);
  shift_stamp(&status->stx_btime, FAR_FUTURE);
}

EXPORT int statx(int at, const char *path, int flags, unsigned wanted, struct statx *status) {
  NEXT(statx);
  int failed = next(at, path, flags, clock_page() ? wanted | STATX_CTIME : wanted, status);
  if (!failed) shift_statx(status);
  return failed;
}

#define STORED(times) (times && clock_page() ? (struct timespec[]){to_stored(times[0]), to_stored(times[1])} : times)
#define WIDENED(times) (times ? (struct timespec[]){widen(times[0]), widen(times[1])} : NULL)

EXPORT int utimensat(int at, const char *path, const struct timespec times[2], int flags) {
  NEXT(utimensat);
  return next(at, path, STORED(times), flags);
}
EXPORT int futimens(int file, const struct timespec times[2]) {
  NEXT(futimens);
  return next(file, STORED(times));
}
EXPORT int utimes(const char *path, const struct timeval times[2]) { return utimensat(AT_FDCWD, path, WIDENED(times), 0); }
EXPORT int lutimes(const char *path, const struct timeval times[2]) {
  return utimensat(AT_FDCWD, path, WIDENED(times), AT_SYMLINK_NOFOLLOW);
}
EXPORT int futimes(int file, const struct timeval times[2]) { return futimens(file, WIDENED(times)); }
EXPORT int utime(const char *path, const struct utimbuf *times) {
  return utimensat(AT_FDCWD, path, times ? (struct timespec[]){{times->actime, 0}, {times->modtime, 0}} : NULL, 0);
}
