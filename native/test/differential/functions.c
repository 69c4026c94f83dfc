#include "test/differential/functions.h"

#include <dlfcn.h>
#include <string.h>

#include "test/check.h"

#define ADDRESS(name) MPI_##name,
const functions ours = {FUNCTIONS(ADDRESS)};
functions host;
__typeof__(&hpcr_own_counters) own_counters;

static void find(void *library, const char *name, void *function) {
  void *symbol = dlsym(library, name);
  CHECK(symbol, "%s is not loaded", name);
  memcpy(function, &symbol, sizeof symbol);
}

void functions_bind(void) {
  Dl_info file;
  CHECK(dladdr(dlsym(RTLD_NEXT, "PMPI_T_init_thread"), &file), "no host MPI");
  void *library = dlopen(file.dli_fname, RTLD_NOW | RTLD_NOLOAD);
#define FIND(name) find(library, "PMPI_" #name, &host.name);
  FUNCTIONS(FIND)

  find(RTLD_DEFAULT, "hpcr_own_counters", &own_counters);
}
