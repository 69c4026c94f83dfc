#include "mpi/preload.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

void hpcr_drop_preload(void) {
  static const char in_this_library = 0;
  const char *list = getenv("LD_PRELOAD");
  Dl_info self;
  if (!list || !dladdr(&in_this_library, &self)) return;
  char *kept = calloc(strlen(list) + 2, 1);
  if (!kept) return;
  size_t used = 0;
  /* The loader splits the list at colons and spaces, and knows us by the name that stands there. */
  for (list += strspn(list, ": "); *list; list += strspn(list, ": ")) {
    const size_t length = strcspn(list, ": ");
    if (length != strlen(self.dli_fname) || strncmp(list, self.dli_fname, length) != 0) {
      if (used) kept[used++] = ':';
      memcpy(kept + used, list, length);
      used += length;
    }
    list += length;
  }
  if (used) {
    setenv("LD_PRELOAD", kept, 1);
  } else {
    unsetenv("LD_PRELOAD");
  }
  free(kept);
}
