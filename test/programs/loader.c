/* Loads an MPI program late and privately, as Python loads mpi4py. */
#include <dlfcn.h>
#include <stdio.h>
#include <string.h>

int main(int argc, char **argv) {
  void *program = dlopen(argv[1], RTLD_NOW | RTLD_LOCAL);
  void *symbol = program ? dlsym(program, "main") : NULL;
  if (!symbol) {
    fprintf(stderr, "%s\n", dlerror());
    return 1;
  }
  int (*start)(int, char **) = NULL;
  memcpy(&start, &symbol, sizeof symbol);
  return start(argc - 1, argv + 1);
}
