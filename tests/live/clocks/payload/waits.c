/* Waits for an hour in each way that the C library has, and prints how long each took on each clock. */
#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <linux/futex.h>
#include <mqueue.h>
#include <poll.h>
#include <pthread.h>
#include <semaphore.h>
#include <setjmp.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/epoll.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <sys/timerfd.h>
#include <sys/wait.h>
#include <threads.h>
#include <time.h>
#include <unistd.h>

#define HOUR 3600
static const struct timespec hour = {HOUR, 0};
static sigjmp_buf escape;
static pthread_mutex_t taken = PTHREAD_MUTEX_INITIALIZER;
static pthread_rwlock_t written = PTHREAD_RWLOCK_INITIALIZER;
static sem_t ready;

static double now(clockid_t clock) {
  struct timespec t;
  clock_gettime(clock, &t);
  return (double)t.tv_sec + (double)t.tv_nsec / 1e9;
}
static struct timespec *in_an_hour(clockid_t clock) {
  static struct timespec t;
  clock_gettime(clock, &t);
  t.tv_sec += HOUR;
  return &t;
}
static void on_signal(int number) {
  if (number == SIGUSR2) siglongjmp(escape, 1);
}
static void *hold_locks(void *unused) {
  pthread_mutex_lock(&taken), pthread_rwlock_wrlock(&written), sem_post(&ready);
  for (;;) pause();
  return unused;
}
static int wait_on(clockid_t clock, int by_argument) {
  pthread_condattr_t kind;
  pthread_cond_t condition;
  pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
  pthread_condattr_init(&kind), pthread_condattr_setclock(&kind, by_argument ? CLOCK_REALTIME : clock);
  pthread_cond_init(&condition, &kind), pthread_mutex_lock(&lock);
  struct timespec *end = in_an_hour(clock);
  int error;
  do error = by_argument ? pthread_cond_clockwait(&condition, &lock, clock, end) : pthread_cond_timedwait(&condition, &lock, end);
  while (!error);
  return error == ETIMEDOUT;
}
static int ticks_of(int timer, int flags, struct itimerspec plan, uint64_t wanted) {
  uint64_t total = 0, ticks;
  timerfd_settime(timer, flags, &plan, NULL);
  while (total < wanted && read(timer, &ticks, sizeof ticks) > 0) total += ticks;
  return !close(timer) && total == wanted;
}
static int signals_of_timer(int wanted) {
  timer_t timer;
  timer_create(CLOCK_MONOTONIC, NULL, &timer);
  timer_settime(timer, 0, &(struct itimerspec){{HOUR / wanted, 0}, {HOUR / wanted, 0}}, NULL);
  while (wanted--) pause();
  return !timer_delete(timer);
}
static int leaves_by_longjmp(void) {
  pid_t child = fork();
  if (!child) sleep(HOUR / 2), kill(getppid(), SIGUSR2), sleep(HOUR / 2), _exit(0);
  if (!sigsetjmp(escape, 1)) sleep(HOUR * 3 / 4);
  return waitpid(child, NULL, 0) == child; /* which the sleep's old deadline must not interrupt */
}
static int is_cut_short(void) {
  struct timespec left;
  alarm(HOUR);
  return nanosleep(&(struct timespec){3 * HOUR, 0}, &left) && errno == EINTR && labs(left.tv_sec - 2 * HOUR) < 60;
}

#define TRY(name, ...) \
  { \
    double real = now(CLOCK_REALTIME), monotonic = now(CLOCK_MONOTONIC); \
    time_t seconds = time(NULL); \
    int is_right = (__VA_ARGS__); \
    printf("%s%s %f %f %ld\n", name, is_right ? "" : "-GAVE-A-WRONG-RESULT", now(CLOCK_REALTIME) - real, \
           now(CLOCK_MONOTONIC) - monotonic, (long)(time(NULL) - seconds)); \
    fflush(stdout); \
  }
#define FAILS(call, error) ((call) == -1 && errno == (error))

int main(int argc, char **argv) {
  (void)argv;
  int pair[2], word = 0, poller = epoll_create1(0);
  char byte, name[32];
  struct epoll_event event;
  sigset_t all, first;
  pthread_t holder;
  sigfillset(&all), sigemptyset(&first), sigaddset(&first, SIGUSR1);
  sem_init(&ready, 0, 0), socketpair(AF_UNIX, SOCK_STREAM, 0, pair);
  sigset_t mask;
  pthread_sigmask(SIG_BLOCK, &all, &mask), pthread_create(&holder, NULL, hold_locks, NULL);
  pthread_sigmask(SIG_SETMASK, &mask, NULL), sem_wait(&ready);
  sigaction(SIGALRM, &(struct sigaction){.sa_handler = on_signal}, NULL);
  sigaction(SIGUSR2, &(struct sigaction){.sa_handler = on_signal}, NULL);
  struct pollfd silent[] = {{pair[0], POLLIN, 0}};
  snprintf(name, sizeof name, "/waits-%d", getpid());
  mqd_t queue = mq_open(name, O_CREAT | O_RDWR, 0600, &(struct mq_attr){.mq_maxmsg = 1, .mq_msgsize = 1});
  mq_unlink(name);

  TRY("sleep", !sleep(HOUR))
  TRY("usleep", !usleep(HOUR * 1000000u))
  TRY("nanosleep", !nanosleep(&hour, NULL))
  TRY("nanosleep-cut-short", is_cut_short())
  TRY("clock_nanosleep", !clock_nanosleep(CLOCK_BOOTTIME, 0, &hour, NULL))
  TRY("clock_nanosleep-until", !clock_nanosleep(CLOCK_REALTIME, TIMER_ABSTIME, in_an_hour(CLOCK_REALTIME), NULL))
  TRY("thrd_sleep", !thrd_sleep(&hour, NULL))
  TRY("poll", !poll(silent, (nfds_t)argc, HOUR * 1000)) /* an unknown count makes it __poll_chk */
  TRY("ppoll", !ppoll(silent, (nfds_t)argc, &hour, &all))
  TRY("select", !select(0, NULL, NULL, NULL, &(struct timeval){HOUR, 0}))
  TRY("pselect", !pselect(0, NULL, NULL, NULL, &hour, &all))
  TRY("epoll_wait", !epoll_wait(poller, &event, 1, HOUR * 1000))
  TRY("epoll_pwait", !epoll_pwait(poller, &event, 1, HOUR * 1000, &all))
  TRY("sigtimedwait", FAILS(sigtimedwait(&all, NULL, &hour), EAGAIN))
  TRY("with-signals-blocked", !sigprocmask(SIG_BLOCK, &all, NULL) && !sleep(HOUR) && !sigprocmask(SIG_SETMASK, &mask, NULL))
  TRY("sem_timedwait", FAILS(sem_timedwait(&ready, in_an_hour(CLOCK_REALTIME)), ETIMEDOUT))
  TRY("sem_clockwait", FAILS(sem_clockwait(&ready, CLOCK_MONOTONIC, in_an_hour(CLOCK_MONOTONIC)), ETIMEDOUT))
  TRY("cond-realtime", wait_on(CLOCK_REALTIME, 0))
  TRY("cond-monotonic", wait_on(CLOCK_MONOTONIC, 0))
  TRY("cond_clockwait", wait_on(CLOCK_MONOTONIC, 1))
  TRY("mutex_timedlock", pthread_mutex_timedlock(&taken, in_an_hour(CLOCK_REALTIME)) == ETIMEDOUT)
  TRY("rwlock_timedrdlock", pthread_rwlock_timedrdlock(&written, in_an_hour(CLOCK_REALTIME)) == ETIMEDOUT)
  TRY("timedjoin", pthread_timedjoin_np(holder, NULL, in_an_hour(CLOCK_REALTIME)) == ETIMEDOUT)
  TRY("futex", FAILS(syscall(SYS_futex, &word, FUTEX_WAIT_PRIVATE, 0, &hour, 0, 0), ETIMEDOUT))
  TRY("futex-until", FAILS(syscall(SYS_futex, &word, FUTEX_WAIT_BITSET_PRIVATE, 0, in_an_hour(CLOCK_MONOTONIC), 0, -1), ETIMEDOUT))
  if (queue >= 0) TRY("mq_timedreceive", FAILS(mq_timedreceive(queue, &byte, 1, NULL, in_an_hour(CLOCK_REALTIME)), ETIMEDOUT))
  TRY("alarm", !alarm(HOUR) && FAILS(pause(), EINTR))
  TRY("setitimer", !setitimer(ITIMER_REAL, &(struct itimerval){.it_value = {HOUR, 0}}, NULL) && FAILS(read(pair[0], &byte, 1), EINTR))
  TRY("timer", signals_of_timer(1))
  TRY("timer-repeating", signals_of_timer(4))
  TRY("timerfd-repeating", ticks_of(timerfd_create(CLOCK_MONOTONIC, 0), 0, (struct itimerspec){{HOUR / 6, 0}, {HOUR / 6, 0}}, 6))
  TRY("timerfd-until", ticks_of(timerfd_create(CLOCK_REALTIME, 0), TFD_TIMER_ABSTIME, (struct itimerspec){.it_value = *in_an_hour(CLOCK_REALTIME)}, 1))
  setsockopt(pair[0], SOL_SOCKET, SO_RCVTIMEO, &(struct timeval){HOUR, 0}, sizeof(struct timeval));
  setsockopt(pair[0], SOL_SOCKET, SO_SNDTIMEO, &(struct timeval){HOUR, 0}, sizeof(struct timeval));
  TRY("recv", FAILS(recv(pair[0], &byte, (size_t)argc, 0), EAGAIN))
  TRY("read", FAILS(read(pair[0], &byte, (size_t)argc), EAGAIN))
  while (send(pair[0], "", 1, MSG_DONTWAIT) > 0) {}
  TRY("send", FAILS(send(pair[0], "", 1, 0), EAGAIN))
  TRY("longjmp", leaves_by_longjmp())
  puts("done");
}
