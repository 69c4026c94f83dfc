#include "host/host.h"

#include <dlfcn.h>
#include <link.h>
#include <pthread.h>
#include <string.h>

hpcr_mpi_functions hpcr_host;
hpcr_mpi_functions hpcr_tool;
HPCR_THREAD_LOCAL bool hpcr_inside_host;

static MPI_Comm private_world;

static bool in_one_object(void *a, void *b) {
  Dl_info first;
  Dl_info second;
  return a == b || (dladdr(a, &first) && dladdr(b, &second) && first.dli_fbase == second.dli_fbase);
}

static void bind_function(const char *pmpi_name, void *host_field, void *tool_field) {
  void *host = dlsym(RTLD_NEXT, pmpi_name);
  void *tool = dlsym(RTLD_NEXT, pmpi_name + 1);
  memcpy(host_field, &host, sizeof host);
  if (tool && !in_one_object(tool, host)) memcpy(tool_field, &tool, sizeof tool);
}

static void bind_all(void) {
#define BIND(name) bind_function("PMPI_" #name, &hpcr_host.name, &hpcr_tool.name);
  HPCR_INTERCEPTED(BIND)
#undef BIND
}

void hpcr_host_bind(void) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, bind_all);
}

static int note_mpi_library(struct dl_phdr_info *object, size_t size, void *found) {
  (void)size;
  const char **paths = found;
  if (strstr(object->dlpi_name, "/libmpi.so") || strstr(object->dlpi_name, "/libmpich.so")) {
    paths[paths[0] != NULL] = object->dlpi_name;
  }
  return 0;
}

bool hpcr_host_is_ambiguous(const char *paths[2]) {
  paths[0] = paths[1] = NULL;
  dl_iterate_phdr(note_mpi_library, (void *)paths);
  return paths[1] != NULL;
}

bool hpcr_host_is_gpu_aware(void) {
  static const char *const queries[] = {"MPIX_Query_cuda_support", "MPIX_Query_rocm_support",
                                        "MPIX_Query_hip_support", "MPIX_Query_ze_support"};
  for (size_t i = 0; i < HPCR_LENGTH(queries); i++) {
    int (*query)(void) = NULL;
    void *symbol = dlsym(RTLD_DEFAULT, queries[i]);
    memcpy(&query, &symbol, sizeof symbol);
    if (query && query()) return true;
  }
  return false;
}

MPI_Comm hpcr_host_open(void) {
  if (PMPI_Comm_dup(MPI_COMM_WORLD, &private_world) != MPI_SUCCESS) private_world = MPI_COMM_NULL;
  return private_world;
}

void hpcr_host_close(void) { PMPI_Comm_free(&private_world); }

/* Nothing is ever sent on this communicator, so the probe never returns early with a match.
 * A duplicate of MPI_COMM_SELF would not do: MPICH makes no progress on it. */
void hpcr_host_progress(void) {
  int found = 0;
  PMPI_Iprobe(MPI_ANY_SOURCE, MPI_ANY_TAG, private_world, &found, MPI_STATUS_IGNORE);
}
