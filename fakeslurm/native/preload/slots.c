/* How a thread shows the conductor when it wants to wake, and how the conductor wakes it.

   The kernel always gets the true timeout, so a wait ends on time unless the clock jumps meanwhile. If it has, the
   conductor sends WAKE. A thread does not leave its slot while that signal is on its way, so none goes astray. */
#include "preload.h"

#include <fcntl.h>
#include <pthread.h>
#include <sched.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/syscall.h>

#define THREAD_LOCAL __thread __attribute__((tls_model("initial-exec")))
/* WAKE zeroes this, which ends a wait that the C library starts again after a signal. */
static THREAD_LOCAL struct timespec timeout;
static THREAD_LOCAL volatile sig_atomic_t wakes;
static THREAD_LOCAL struct slot *own_slot;

static void on_wake(int number) {
  (void)number;
  timeout = (struct timespec){0, 0};
  wakes = 1;
}

/* In a container of its own, a thread's id would name another process to the conductor. */
static bool shares_ids(pid_t pid) {
  static _Atomic pid_t known_to_share;
  struct stat space;
  if (known_to_share != pid && !kernel_call(SYS_newfstatat, AT_FDCWD, (long)"/proc/self/ns/pid", (long)&space, 0, 0, 0) &&
      (int64_t)space.st_ino == clock_page()->pid_namespace)
    known_to_share = pid;
  return known_to_share == pid;
}

static struct slot *claim(struct page *page) {
  for (int64_t index = 0; index < SLOTS; index++) {
    int32_t state = FREE;
    if (page->slots[index].state != FREE || !atomic_compare_exchange_strong(&page->slots[index].state, &state, CLAIMED))
      continue;
    for (int64_t used = page->slots_used; used <= index;) atomic_compare_exchange_weak(&page->slots_used, &used, index + 1);
    return &page->slots[index];
  }
  return NULL; /* a wait without a slot holds the clock */
}

static void withdraw(struct slot *slot) {
  int32_t state = WAITING;
  if (atomic_compare_exchange_strong(&slot->state, &state, CLAIMED)) return;
  int64_t give_up = kernel_time(CLOCK_MONOTONIC) + 2 * SECOND; /* the conductor may die as it wakes us */
  do {
    state = WOKEN;
  } while (!atomic_compare_exchange_strong(&slot->state, &state, CLAIMED) && !sched_yield() &&
           kernel_time(CLOCK_MONOTONIC) < give_up);
  sched_yield(); /* any system call delivers the signal */
}

static void publish(struct slot *slot, const struct slot *wanted) {
  slot->pid = wanted->pid, slot->tid = wanted->tid, slot->flags = wanted->flags;
  slot->due = wanted->due, slot->length = wanted->length, slot->offset = wanted->offset;
  slot->state = WAITING;
}

static int job_flag(void) {
  static _Atomic int flag = -1;
  if (flag < 0) flag = getenv("SLURM_JOB_ID") ? IN_JOB : 0;
  return flag;
}

const struct timespec *begin_wait(struct wait *wait) {
  int error = errno;
  struct slot wanted = {.flags = wait->flags | job_flag(), .due = wait->due, .offset = clock_page()->offset};
  wanted.length = wait->due - wanted.offset - kernel_time(CLOCK_MONOTONIC);
  wait->outer_timeout = timeout;
  wait->slot = NULL;
  wait->outer.tid = wakes = 0;
  timeout = to_timespec(wanted.length + (wait->clock == RELATIVE ? 0 : kernel_time(wait->clock)));
  if (wanted.length > 0 && shares_ids(wanted.pid = getpid())) {
    wanted.tid = (pid_t)kernel_call(SYS_gettid, 0, 0, 0, 0, 0, 0);
    if (own_slot && own_slot->tid == wanted.tid) { /* we are in a signal handler, or one has jumped out of a wait */
      withdraw(wait->slot = own_slot);
      wait->outer = *own_slot;
    } else {
      wait->slot = own_slot = claim(clock_page());
    }
  }
  if (wait->slot) {
    sigset_t wake;
    sigemptyset(&wake), sigaddset(&wake, WAKE);
    /* Anew each time, as programs reset all their handlers. No wait with a timeout is restarted. */
    sigaction(WAKE, &(struct sigaction){.sa_handler = on_wake, .sa_flags = SA_RESTART | SA_ONSTACK}, NULL);
    pthread_sigmask(SIG_UNBLOCK, &wake, &wait->mask);
    publish(wait->slot, &wanted);
  }
  errno = error;
  return &timeout;
}

bool end_wait(struct wait *wait) {
  int error = errno;
  struct slot *slot = wait->slot;
  if (slot && slot->pid == getpid()) { /* a signal handler may have forked */
    withdraw(slot);
    if (wait->outer.tid) {
      publish(slot, &wait->outer);
    } else {
      own_slot = NULL;
      slot->tid = 0;
      slot->state = FREE;
    }
  }
  if (slot && sigismember(&wait->mask, WAKE)) pthread_sigmask(SIG_SETMASK, &wait->mask, NULL);
  wait->was_woken = wakes;
  wakes = 0;
  timeout = wait->outer_timeout;
  errno = error;
  return wait->was_woken;
}

/* For the conductor, as Python cannot compare and swap. */
EXPORT void fakeslurm_wake(struct page *page, int index, int tid) {
  struct slot *slot = &page->slots[index];
  int32_t state = slot->state;
  if ((state != WAITING && state != WOKEN) || !atomic_compare_exchange_strong(&slot->state, &state, WAKING)) return;
  if (slot->tid == tid) kernel_call(SYS_tgkill, slot->pid, tid, WAKE, 0, 0, 0), state = WOKEN;
  int32_t waking = WAKING;
  atomic_compare_exchange_strong(&slot->state, &waking, state);
}
