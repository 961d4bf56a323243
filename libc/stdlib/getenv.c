/* Reading the environment, which _begin gets from the loader. */
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

char **environ;

char *getenv(const char *name) {
  size_t size = strlen(name);
  for (char **entry = environ; entry && *entry; entry++)
    if (!strncmp(*entry, name, size) && (*entry)[size] == '=') return *entry + size + 1;
  return NULL;
}
