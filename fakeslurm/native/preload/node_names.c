/* In a job, the host has its node's name. Everywhere, the name of a node resolves to loopback. */
#include "preload.h"

#include <netdb.h>
#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>

#define LOOPBACK "127.0.0.1"

static bool is_node(const char *name) { return name && any_line("nodes", is_same_text, name); }

EXPORT int uname(struct utsname *system) {
  NEXT(uname);
  const char *node = getenv("FAKESLURM_NODE");
  int failed = next(system);
  if (!failed && node && *node && strlen(node) < sizeof system->nodename) strcpy(system->nodename, node);
  return failed;
}

EXPORT int gethostname(char *name, size_t room) {
  struct utsname system;
  if (uname(&system)) return -1;
  size_t size = strlen(system.nodename) + 1;
  memcpy(name, system.nodename, size < room ? size : room);
  return size > room ? (errno = ENAMETOOLONG, -1) : 0;
}

EXPORT int __gethostname_chk(char *name, size_t room, size_t true_room) {
  return gethostname(name, room < true_room ? room : true_room);
}

EXPORT int getaddrinfo(const char *name, const char *service, const struct addrinfo *hints, struct addrinfo **found) {
  NEXT(getaddrinfo);
  if ((hints && hints->ai_flags & AI_NUMERICHOST) || !is_node(name)) return next(name, service, hints, found);
  struct addrinfo wanted = hints ? *hints : (struct addrinfo){0};
  wanted.ai_flags &= ~AI_ADDRCONFIG; /* under which a machine with only loopback has no address */
  int error = next(wanted.ai_family == AF_INET6 ? "::1" : LOOPBACK, service, &wanted, found);
  if (!error && (*found)->ai_canonname) {
    free((*found)->ai_canonname);
    (*found)->ai_canonname = strdup(name);
  }
  return error;
}

static struct hostent *named(struct hostent *host, const char *name) {
  static __thread char kept[HOST_NAME_MAX + 1];
  if (host && strlen(name) < sizeof kept) host->h_name = strcpy(kept, name);
  return host;
}

EXPORT struct hostent *gethostbyname2(const char *name, int family) {
  NEXT(gethostbyname2);
  return is_node(name) ? named(next(LOOPBACK, family), name) : next(name, family);
}
EXPORT struct hostent *gethostbyname(const char *name) {
  NEXT(gethostbyname);
  return is_node(name) ? named(next(LOOPBACK), name) : next(name);
}
EXPORT int gethostbyname_r(const char *name, struct hostent *host, char *buffer, size_t room, struct hostent **found, int *error) {
  NEXT(gethostbyname_r);
  if (!is_node(name)) return next(name, host, buffer, room, found, error);
  int status = next(LOOPBACK, host, buffer, room, found, error);
  named(*found, name);
  return status;
}
