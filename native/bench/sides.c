#include "bench/sides.h"

#include <dlfcn.h>
#include <string.h>

#include "bench/output.h"

mpi_functions sides[SIDES];

static void bind_function(void *library, const char *name, void *field) {
  void *function = library ? dlsym(library, name) : NULL;
  if (!function) fail("no shared MPI library is loaded");
  memcpy(field, &function, sizeof function);
}

/* The host is the library that defines a function that we do not. */
void sides_bind(void) {
  Dl_info host;
  void *library = dladdr(dlsym(RTLD_NEXT, "PMPI_T_init_thread"), &host)
                      ? dlopen(host.dli_fname, RTLD_NOW | RTLD_NOLOAD)
                      : NULL;
#define BIND(name)                                          \
  bind_function(library, "PMPI_" #name, &sides[HOST].name); \
  sides[OURS].name = MPI_##name;
  BENCH_FUNCTIONS(BIND)
#undef BIND
}
