/* What `sbatch`, `squeue` and the rest really run: hand the call to the server, and do as it says.

   docs/launcher.md is the protocol. Each command is a script whose only line is `#!FOLDER/launcher NAME`, so the
   arguments are this program's path in the cluster's folder, the name, the script's path, and then the caller's. */
#define _GNU_SOURCE
#include <arpa/inet.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <pwd.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <sys/wait.h>
#include <sysexits.h>
#include <unistd.h>

#define PROTOCOL 1
#define LOOK_EVERY 500 /* milliseconds of silence, after which we look whether the server is suspended */
#define LOOKS 10       /* in a row that find it so, after which we give up */
#define EACH(item, ...) for (const int *item = (const int[]){__VA_ARGS__, 0}; *item; item++)

struct bytes { char *data; size_t size, room; }; /* a null byte follows the data */

static const char *command, *folder;
static int server = -1, signals = -1;
static bool is_patient, has_terminal;
static pid_t child; /* until it is reaped */
static sigset_t first_mask, caught;

#define GIVE_UP(format, ...) \
  (dprintf(2, "%s: fakeslurm: the cluster %s " format "\n", command, folder, __VA_ARGS__), _exit(EX_UNAVAILABLE))

static void give_up(int error) {
  if (error == EACCES || error == EPERM) {
    struct passwd *user = getpwuid(geteuid());
    GIVE_UP("belongs to another user%s%s", user ? "; run fakeslurm as " : "", user ? user->pw_name : "");
  }
  if (error == ECONNREFUSED) GIVE_UP("%s", "has died; `fakeslurm stop` clears it away");
  GIVE_UP("%s", "has stopped; start one with eval \"$(fakeslurm start)\", or open a new shell to use another Slurm");
}

static char *make_room(struct bytes *bytes, size_t more) {
  if (bytes->size + more >= bytes->room && !(bytes->data = realloc(bytes->data, bytes->room = 2 * (bytes->size + more) + 64)))
    GIVE_UP("%s", "cannot be called, as memory has run out");
  return bytes->data + bytes->size;
}

static void append(struct bytes *bytes, const void *data, size_t size) {
  char *end = make_room(bytes, size);
  if (size) memcpy(end, data, size);
  bytes->data[bytes->size += size] = 0;
}

/* Gives the errno. With `by_line`, what follows the line is left for the next reader. */
static int read_from(int file, size_t limit, bool by_line, struct bytes *text) {
  append(text, "", 0);
  while (text->size < limit && !(by_line && text->size && text->data[text->size - 1] == '\n')) {
    size_t wanted = by_line ? 1 : limit - text->size < 1 << 16 ? limit - text->size : 1 << 16;
    ssize_t size = read(file, make_room(text, wanted), wanted);
    text->data[text->size += size > 0 ? (size_t)size : 0] = 0;
    if (!size || (size < 0 && errno != EINTR)) return size && errno != EAGAIN ? errno : 0;
  }
  return 0;
}

static int read_file(const char *path, size_t limit, struct bytes *text) {
  int file = open(path, O_RDONLY | O_CLOEXEC), error = file < 0 ? errno : read_from(file, limit, false, text);
  if (file >= 0) close(file);
  return error;
}

/* Gives the errno. Someone else may have made the descriptor non-blocking. */
static int write_all(int file, struct bytes text) {
  for (size_t done = 0; done < text.size;) {
    ssize_t size = write(file, text.data + done, text.size - done);
    if (size >= 0) done += (size_t)size;
    else if (errno == EAGAIN) poll(&(struct pollfd){file, POLLOUT, 0}, 1, -1);
    else if (errno != EINTR) return errno;
  }
  return 0;
}

static const char *in_folder(const char *name) {
  static char path[PATH_MAX];
  snprintf(path, sizeof path, "%s/%s", folder, name);
  return path;
}

/* Gives up on a server that stays stopped. One that has run in between, as under strace, has used more CPU. */
static void look_at_server(int *looks) {
  static unsigned long last_ticks;
  struct bytes pid = {0}, facts = {0};
  char path[32], state = 0, *name_end;
  unsigned long user = 0, system = 0;
  int number = read_file(in_folder("pid"), 16, &pid) ? 0 : atoi(pid.data);
  snprintf(path, sizeof path, "/proc/%d/stat", number);
  if (!read_file(path, 4096, &facts) && (name_end = strrchr(facts.data, ')')))
    sscanf(name_end, ") %c %*s %*s %*s %*s %*s %*s %*s %*s %*s %*s %lu %lu", &state, &user, &system);
  *looks = (state == 'T' || state == 't') && user + system == last_ticks ? *looks + 1 : 0;
  last_ticks = user + system;
  free(pid.data), free(facts.data);
  if (*looks >= LOOKS)
    GIVE_UP("does not answer, as its process is stopped; `kill -CONT %d` resumes it, and `fakeslurm stop` ends it", number);
}

/* True if the socket is ready, and false if a signal has come, which is heard only while we wait for an order. */
static bool wait_for_server(short events) {
  struct pollfd files[] = {{server, events, 0}, {events == POLLIN ? signals : -1, POLLIN, 0}};
  for (int looks = 0, ready; (ready = poll(files, 2, is_patient ? -1 : LOOK_EVERY)) <= 0;)
    if (!ready) look_at_server(&looks);
  return !files[1].revents;
}

static void connect_to_server(void) {
  struct stat link, target;
  struct sockaddr_un address = {.sun_family = AF_UNIX};
  if (lstat(folder, &link) || stat(folder, &target)) give_up(errno);
  if (link.st_uid != geteuid() || target.st_uid != geteuid()) give_up(EACCES);
  const char *family = getenv("FAKESLURM_FAMILY");
  bool is_supervised = family && !strncmp(family, folder, strlen(folder)) && family[strlen(folder)] == ':';
  is_patient = is_supervised || !access(in_folder("clock"), F_OK);
  snprintf(address.sun_path, sizeof address.sun_path, "%s/socket", folder);
  server = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | (is_patient ? 0 : SOCK_NONBLOCK), 0);
  for (int looks = 0; connect(server, (struct sockaddr *)&address, sizeof address);) {
    if (errno == EINTR) continue;
    if (errno != EAGAIN) give_up(errno);
    poll(NULL, 0, LOOK_EVERY); /* the queue of callers is full */
    look_at_server(&looks);
  }
}

static struct bytes message_of(char kind) {
  struct bytes message = {0};
  append(&message, (char[]){0, 0, 0, 0, kind}, 5);
  return message;
}

static void add_field(struct bytes *message, const char *data, size_t size) {
  append(message, &(uint32_t){htonl((uint32_t)size)}, 4);
  append(message, data, size);
}

static void add_text(struct bytes *message, const char *text) { add_field(message, text, strlen(text)); }

static void add_number(struct bytes *message, long number) {
  char digits[24];
  add_field(message, digits, (size_t)sprintf(digits, "%ld", number));
}

static void send_message(struct bytes message, bool with_streams) {
  union { struct cmsghdr header; char room[CMSG_SPACE(3 * sizeof(int))]; } rights = {.room = {0}};
  rights.header.cmsg_len = CMSG_LEN(3 * sizeof(int));
  rights.header.cmsg_level = SOL_SOCKET, rights.header.cmsg_type = SCM_RIGHTS;
  memcpy(CMSG_DATA(&rights.header), (int[]){0, 1, 2}, 3 * sizeof(int));
  memcpy(message.data, &(uint32_t){htonl((uint32_t)message.size - 4)}, 4);
  for (size_t done = 0; done < message.size;) {
    struct msghdr part = {.msg_iov = &(struct iovec){message.data + done, message.size - done}, .msg_iovlen = 1};
    if (with_streams && !done) part.msg_control = &rights, part.msg_controllen = sizeof rights;
    ssize_t size = sendmsg(server, &part, MSG_NOSIGNAL);
    if (size >= 0) done += (size_t)size;
    else if (errno == EAGAIN) wait_for_server(POLLOUT);
    else if (errno != EINTR) give_up(errno);
  }
  free(message.data);
}

static void send_number(char kind, long number) {
  struct bytes message = message_of(kind);
  add_number(&message, number);
  send_message(message, false);
}

static void send_outcome(int error) { error ? send_number('F', error) : send_message(message_of('D'), false); }

static void take_terminal(void) {
  if (has_terminal) tcsetpgrp(0, getpgrp());
}

static void pass_on_signal(void) {
  struct signalfd_siginfo news;
  int status;
  if (read(signals, &news, sizeof news) != sizeof news) return;
  if (news.ssi_signo != SIGCHLD) send_number('S', news.ssi_signo);
  while (child && waitpid(child, &status, WNOHANG | WUNTRACED) > 0) {
    if (!WIFSTOPPED(status)) child = 0;
    take_terminal();
    send_number('E', status);
  }
}

static void catch_signal(int number) {
  sigaddset(&caught, number);
  sigprocmask(SIG_BLOCK, &caught, NULL);
  signal(number, SIG_DFL);
  signals = signalfd(signals, &caught, SFD_CLOEXEC | SFD_NONBLOCK);
}

static void receive(char *data, size_t size) {
  while (size) {
    if (!wait_for_server(POLLIN)) {
      pass_on_signal();
      continue;
    }
    ssize_t got = recv(server, data, size, MSG_DONTWAIT);
    if (got > 0) data += got, size -= (size_t)got;
    else if (!got || (errno != EAGAIN && errno != EINTR)) give_up(ECONNRESET);
  }
}

/* Gives the kind. `fields` gets as many as there are, and then empty ones, so that no order can lack one. */
static char receive_order(struct bytes **fields, size_t *count) {
  uint32_t left, size;
  char kind;
  receive((char *)&left, 4), receive(&kind, 1);
  left = ntohl(left) - 1;
  for (size_t i = *count = 0; left || i < 4; i++) {
    size = 0;
    if (left) receive((char *)&size, 4), size = ntohl(size), left -= 4 + size, ++*count;
    if (!(*fields = realloc(*fields, (i + 1) * sizeof **fields))) give_up(ENOMEM);
    struct bytes *field = &(*fields)[i];
    *field = (struct bytes){0};
    receive(make_room(field, size), size);
    field->data[field->size = size] = 0;
  }
  return kind;
}

static void become_child(struct bytes *fields, size_t count) {
  struct bytes argv = {0}, variables = {0};
  setpgid(0, 0);
  take_terminal();
  EACH(number, SIGINT, SIGQUIT, SIGHUP, SIGPIPE, SIGXFSZ, SIGTSTP, SIGTTIN, SIGTTOU) signal(*number, SIG_DFL);
  sigprocmask(SIG_SETMASK, &first_mask, NULL);
  for (size_t i = 3; i < count; i++) append(&argv, &fields[i].data, sizeof(char *));
  for (char *entry = fields[1].data; entry < fields[1].data + fields[1].size; entry += strlen(entry) + 1)
    if (*entry) append(&variables, &entry, sizeof entry);
  append(&argv, &(char *){NULL}, sizeof(char *)), append(&variables, &(char *){NULL}, sizeof(char *));
  if (!fields[0].size || !chdir(fields[0].data)) execve(fields[2].data, (void *)argv.data, (void *)variables.data);
}

/* Gives the errno. */
static int start_child(struct bytes *fields, size_t count) {
  int failure[2], error = 0;
  if ((has_terminal = tcgetpgrp(0) == getpgrp())) signal(SIGTTOU, SIG_IGN); /* to write and to take it back from behind */
  catch_signal(SIGCHLD);
  if (pipe2(failure, O_CLOEXEC)) return errno;
  if (!(child = fork())) {
    become_child(fields, count);
    _exit(write(failure[1], &errno, sizeof errno) > 0);
  }
  if (child < 0) error = errno;
  close(failure[1]);
  if (read(failure[0], &error, sizeof error) > 0) waitpid(child, NULL, 0), take_terminal();
  close(failure[0]);
  if (error) child = 0;
  return error;
}

/* Gives the errno. */
static int write_file(const char *path, mode_t mode, struct bytes text) {
  int file = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
  if (file < 0) return errno;
  int error = mode && fchmod(file, mode) ? errno : write_all(file, text);
  return close(file) && !error ? errno : error;
}

static void send_reading(char order, size_t limit, const char *path) {
  struct bytes text = {0};
  int error = order == 'r' ? read_file(path, limit, &text) : read_from(0, limit, order == 'l', &text);
  if (error) {
    send_outcome(error);
  } else {
    struct bytes reply = message_of('D');
    add_field(&reply, text.data, text.size);
    if (order == 'l') add_number(&reply, isatty(0));
    send_message(reply, false);
  }
  free(text.data);
}

static void obey(char order, struct bytes *fields, size_t count) {
  long number = atol(fields[order == 'w'].data);
  if (order == 'p') write_all(2, fields[1]), write_all(1, fields[0]); /* stderr first, as when libc buffers stdout */
  if (order == 'x') _exit((int)number);
  if (order == 'r' || order == 'i' || order == 'l') send_reading(order, (size_t)number, fields[1].data);
  if (order == 'w') send_outcome(write_file(fields[0].data, (mode_t)number, fields[2]));
  if (order == 'c') send_outcome(start_child(fields, count));
  if (order == 'k' && child) killpg(child, (int)number);
  if (order == 's') {
    EACH(each, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2, SIGALRM, SIGCONT) catch_signal(*each);
    send_message(message_of('L'), true);
  }
}

static void send_call(char **arguments) {
  struct bytes call = message_of('C'), variables = {0};
  char *here = getcwd(NULL, 0);
  mode_t mask = umask(0);
  umask(mask);
  for (char **entry = environ; *entry; entry++) append(&variables, *entry, strlen(*entry) + 1);
  add_number(&call, PROTOCOL), add_text(&call, here ? here : ""), add_number(&call, mask), add_number(&call, getsid(0));
  add_field(&call, variables.data, variables.size), add_text(&call, command);
  while (*arguments) add_text(&call, *arguments++);
  free(here), free(variables.data);
  send_message(call, false);
}

int main(int argc, char **argv) {
  const char *slash = argc < 3 ? NULL : strrchr(argv[0], '/');
  if (!slash) return dprintf(2, "This program is run by a fakeslurm cluster's commands.\n"), EX_USAGE;
  folder = strndup(argv[0], (size_t)(slash - argv[0])), command = argv[1];
  signal(SIGPIPE, SIG_DFL), signal(SIGXFSZ, SIG_IGN);
  sigprocmask(SIG_BLOCK, NULL, &first_mask), sigemptyset(&caught);
  for (int stream = 0; stream < 3; stream++) /* so that the socket is never taken for stdin */
    if (fcntl(stream, F_GETFD) < 0 && open("/dev/null", O_RDWR) < 0) return EX_OSERR;
  connect_to_server();
  send_call(argv + 3);
  for (struct bytes *fields = NULL;;) {
    size_t count;
    char order = receive_order(&fields, &count);
    obey(order, fields, count);
    for (size_t i = 0; i < count || i < 4; i++) free(fields[i].data);
  }
}
