/* Starting a program. It gets this library whatever its environment, and if it is a command of an installed Slurm,
   the cluster's own runs in its place. */
#include "preload.h"

#include <fcntl.h>
#include <spawn.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#define PRELOAD "LD_PRELOAD="
#define CLUSTER "FAKESLURM_CLUSTER="

static const char *value_in(char *const *environment, const char *prefix) {
  for (; environment && *environment; environment++)
    if (!strncmp(*environment, prefix, strlen(prefix))) return *environment + strlen(prefix);
  return NULL;
}

static size_t count(char *const *words) {
  size_t length = 0;
  while (words && words[length]) length++;
  return length;
}

static size_t preload_size(char *const *environment) {
  const char *theirs = value_in(environment, PRELOAD);
  return sizeof PRELOAD + (theirs ? strlen(theirs) : 0) + 1 + strlen(library_path());
}

/* Writes the entry for LD_PRELOAD: theirs, with one library of ours. That may be the one of a cluster that was started
   inside ours. One whose cluster has gone is left out, or the loader would complain in every program. */
static char *preload_entry(char *entry, char *const *environment) {
  char *start = stpcpy(entry, PRELOAD), *end = start;
  bool has_ours = false;
  for (const char *rest = value_in(environment, PRELOAD); rest && *(rest += strspn(rest, ": "));) {
    size_t length = strcspn(rest, ": ");
    char *word = end + (end > start), *word_end = mempcpy(word, rest, length);
    *word_end = 0, rest += length;
    if (!strcmp(basename(word), LIBRARY_NAME) && (has_ours || !(has_ours = !access(word, R_OK)))) continue;
    if (end > start) *end = ':';
    end = word_end;
  }
  if (!has_ours && !access(library_path(), R_OK)) end = stpcpy(end > start ? stpcpy(end, ":") : end, library_path());
  *end = 0;
  return entry;
}

static char **with_preload(char **copy, char *entry, char *const *environment) {
  char **end = copy;
  for (char *const *each = environment; each && *each; each++)
    if (strncmp(*each, PRELOAD, strlen(PRELOAD))) *end++ = *each;
  if (strcmp(preload_entry(entry, environment), PRELOAD)) *end++ = entry;
  *end = NULL;
  return copy;
}

#define PREPARED(environment) \
  with_preload(__builtin_alloca((count(environment) + 2) * sizeof(char *)), __builtin_alloca(preload_size(environment)), environment)

static bool is_machine_code(const char *path) {
  char start[4] = "";
  int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  if (file < 0) return errno == EACCES; /* no script can run without being read */
  bool found = read(file, start, sizeof start) == sizeof start && !memcmp(start, "\177ELF", sizeof start);
  close(file);
  return found;
}

static bool holds_this_file(const char *folder, const void *path) {
  char other[PATH_MAX];
  struct stat ours, theirs;
  return snprintf(other, sizeof other, "%s/%s", folder, basename(path)) < (int)sizeof other && !stat(path, &ours) &&
         !stat(other, &theirs) && ours.st_dev == theirs.st_dev && ours.st_ino == theirs.st_ino;
}

/* A script of the same name that was not installed when the cluster started is the user's own wrapper, and runs. */
static bool is_installed_slurm(const char *path) {
  const char *name = basename(path);
  return *name == 's' && any_line("commands", is_same_text, name) && !access(path, X_OK) &&
         (is_machine_code(path) || any_line("installed", holds_this_file, path));
}

/* The cluster's command of that name. Failing that, one that refuses, or none at all. */
static const char *redirected(char *buffer, const char *path, char *const *environment) {
  if (!is_installed_slurm(path)) return path;
  char own[PATH_MAX] = "";
  const char *cluster = value_in(environment, CLUSTER);
  if (!cluster || !*cluster) cluster = value_in(environ, CLUSTER);
  if (!cluster || !*cluster) cluster = readlink(beside_library(buffer, "cluster"), own, sizeof own - 1) > 0 ? own : "/dev/null";
  if (snprintf(buffer, PATH_MAX, "%s/bin/%s", cluster, basename(path)) < PATH_MAX && !access(buffer, X_OK)) return buffer;
  return beside_library(buffer, basename(path));
}

/* What a search of PATH would run, if that may be a Slurm command. Other names are left to the C library. */
static const char *located(char *buffer, const char *name) {
  if (*name != 's' || strchr(name, '/') || !any_line("commands", is_same_text, name)) return name;
  const char *rest = value_in(environ, "PATH=");
  for (rest = rest ? rest : "/bin:/usr/bin";; rest++) {
    int length = (int)strcspn(rest, ":");
    struct stat file;
    if (snprintf(buffer, PATH_MAX, "%.*s%s/%s", length, rest, length ? "" : ".", name) < PATH_MAX && !stat(buffer, &file) &&
        S_ISREG(file.st_mode) && !access(buffer, X_OK))
      return buffer;
    if (!*(rest += length)) return name;
  }
}

static const char *searched(char *found, char *instead, const char *name, char *const *environment) {
  const char *path = located(found, name);
  return strchr(path, '/') ? redirected(instead, path, environment) : path;
}

#define REPLACE_PROCESS(CALL) \
  bool has_alarm = hand_alarm_to_kernel(); \
  CALL; \
  if (has_alarm) take_alarm_from_kernel(); \
  return -1

EXPORT int execve(const char *path, char *const argv[], char *const environment[]) {
  NEXT(execve);
  char instead[PATH_MAX], **prepared = PREPARED(environment);
  REPLACE_PROCESS(next(redirected(instead, path, environment), argv, prepared));
}
EXPORT int execvpe(const char *name, char *const argv[], char *const environment[]) {
  NEXT(execvpe);
  char found[PATH_MAX], instead[PATH_MAX], **prepared = PREPARED(environment);
  REPLACE_PROCESS(next(searched(found, instead, name, environment), argv, prepared));
}
EXPORT int fexecve(int file, char *const argv[], char *const environment[]) {
  NEXT(fexecve);
  char link[32], path[PATH_MAX] = "", **prepared = PREPARED(environment);
  snprintf(link, sizeof link, "/proc/self/fd/%d", file);
  if (readlink(link, path, sizeof path - 1) > 0 && is_installed_slurm(path)) return execve(path, argv, environment);
  REPLACE_PROCESS(next(file, argv, prepared));
}
EXPORT int execv(const char *path, char *const argv[]) { return execve(path, argv, environ); }
EXPORT int execvp(const char *name, char *const argv[]) { return execvpe(name, argv, environ); }

#define WITH_LIST(name, run, environment) \
  EXPORT int name(const char *program, const char *first, ...) { \
    va_list rest; \
    size_t length = 1; \
    va_start(rest, first); \
    while (va_arg(rest, char *)) length++; \
    va_end(rest); \
    char *argv[length + 1]; \
    argv[0] = (char *)first; \
    va_start(rest, first); \
    for (size_t i = 1; i <= length; i++) argv[i] = va_arg(rest, char *); \
    char *const *variables = environment; \
    va_end(rest); \
    return run(program, argv, variables); \
  }
WITH_LIST(execl, execve, environ)
WITH_LIST(execlp, execvpe, environ)
WITH_LIST(execle, execve, va_arg(rest, char **))

#define SPAWN(name, program) \
  EXPORT int name(pid_t *pid, const char *path, const posix_spawn_file_actions_t *actions, const posix_spawnattr_t *options, \
                  char *const argv[], char *const environment[]) { \
    NEXT_VERSION(name, "GLIBC_2.15"); \
    char buffers[2][PATH_MAX], **prepared = PREPARED(environment); \
    return next(pid, program, actions, options, argv, prepared); \
  }
SPAWN(posix_spawn, redirected(buffers[0], path, environment))
SPAWN(posix_spawnp, searched(buffers[0], buffers[1], path, environment))

/* These two start their shell behind our back, with the process's own environment. */
static void restore_preload(void) {
  char entry[preload_size(environ)];
  const char *wanted = preload_entry(entry, environ) + strlen(PRELOAD), *now = value_in(environ, PRELOAD);
  if (strcmp(wanted, now ? now : "")) setenv("LD_PRELOAD", wanted, 1);
}
EXPORT int system(const char *command) {
  NEXT(system);
  restore_preload();
  return next(command);
}
EXPORT FILE *popen(const char *command, const char *mode) {
  NEXT(popen);
  restore_preload();
  return next(command, mode);
}
