/* A quiet job for check.mjs: a chain of arithmetic, whose speed depends on no cache. */
#include <mpi.h>
#include <stdint.h>
#include <stdio.h>

enum { STEPS = 100000, LINKS_PER_STEP = 1000 };

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  uint64_t state = (uint64_t)argc;
  for (long link = 0; link < (long)STEPS * LINKS_PER_STEP; link++) {
    state = state * 6364136223846793005U + 1;
    state ^= state >> 29;
  }
  MPI_Allreduce(MPI_IN_PLACE, &state, 1, MPI_UINT64_T, MPI_SUM, MPI_COMM_WORLD);
  printf("%llu\n", (unsigned long long)state);
  return MPI_Finalize();
}
