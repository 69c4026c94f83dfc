/* Prints as JSON how many bytes enter and leave rank 0's host during one call of 16 MiB. */
#include <mpi.h>
#include <stdio.h>
#include <string.h>

enum { COUNT = (16 << 20) / sizeof(float) };
static float values[COUNT];

/* The barriers keep the other ranks' calls wholly between two readings. */
static long bytes_so_far(void) {
  MPI_Barrier(MPI_COMM_WORLD);
  FILE *interfaces = fopen("/proc/net/dev", "r");
  char line[512];
  char name[32];
  long total = 0;
  while (fgets(line, sizeof line, interfaces)) {
    long in = 0;
    long out = 0;
    const int fields =
        sscanf(line, " %31[^:]: %ld %*d %*d %*d %*d %*d %*d %*d %ld", name, &in, &out);
    if (fields == 3 && strcmp(name, "lo") != 0) total += in + out;
  }
  fclose(interfaces);
  MPI_Barrier(MPI_COMM_WORLD);
  return total;
}

int main(int argc, char **argv) {
  int rank = 0;
  int size = 0;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  for (int i = 0; i < COUNT; i++) values[i] = rank == size - 1;

  const long at_start = bytes_so_far();
  MPI_Bcast(values, COUNT, MPI_FLOAT, size - 1, MPI_COMM_WORLD);
  const long after_bcast = bytes_so_far();
  MPI_Allreduce(MPI_IN_PLACE, values, COUNT, MPI_FLOAT, MPI_SUM, MPI_COMM_WORLD);
  const long after_allreduce = bytes_so_far();

  int wrong = 0;
  for (int i = 0; i < COUNT; i++) wrong += values[i] != size;
  if (rank == 0) {
    printf("{\"bcast\": %ld, \"allreduce\": %ld, \"wrong\": %d}\n", after_bcast - at_start,
           after_allreduce - after_bcast, wrong);
    fflush(stdout);
  }
  MPI_Finalize();
}
