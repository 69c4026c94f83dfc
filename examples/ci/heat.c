/* Heat spreads along a rod that is shared among the ranks. Prints how many cells it updates a
 * second. */
#include <mpi.h>
#include <stdio.h>

enum { CELLS = 4096, STEPS = 20000 };

/* Each has a neighbour's cell at either end. */
static double rods[2][CELLS + 2];

static void exchange_ends(double *rod, int left, int right) {
  MPI_Sendrecv(&rod[1], 1, MPI_DOUBLE, left, 0, &rod[CELLS + 1], 1, MPI_DOUBLE, right, 0,
               MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  MPI_Sendrecv(&rod[CELLS], 1, MPI_DOUBLE, right, 0, &rod[0], 1, MPI_DOUBLE, left, 0,
               MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

int main(int argc, char **argv) {
  int rank = 0;
  int ranks = 0;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  const int left = rank > 0 ? rank - 1 : MPI_PROC_NULL;
  const int right = rank < ranks - 1 ? rank + 1 : MPI_PROC_NULL;
  for (int cell = 1; cell <= CELLS; cell++) rods[0][cell] = 1;

  MPI_Barrier(MPI_COMM_WORLD);
  const double begun = MPI_Wtime();
  for (int step = 0; step < STEPS; step++) {
    double *now = rods[step % 2];
    double *next = rods[1 - step % 2];
    exchange_ends(now, left, right);
    for (int cell = 1; cell <= CELLS; cell++)
      next[cell] = 0.5 * now[cell] + 0.25 * (now[cell - 1] + now[cell + 1]);
  }
  double heat = 0;
  for (int cell = 1; cell <= CELLS; cell++) heat += rods[STEPS % 2][cell];
  MPI_Allreduce(MPI_IN_PLACE, &heat, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
  const double seconds = MPI_Wtime() - begun;

  if (rank == 0)
    printf("heat left: %.3f\nrate: %.1f Mcell/s\n", heat, 1e-6 * ranks * CELLS * STEPS / seconds);
  MPI_Finalize();
  return 0;
}
