/* Integrates 4 / (1 + x^2) over [0, 1] in many short rounds, each ending in an allreduce.
 *
 *   hpcrun run examples/pi.c && hpcrun stats
 *   hpcrun run --plain examples/pi.c */
#include <mpi.h>
#include <stdio.h>

enum { ROUNDS = 200000, POINTS_PER_ROUND = 64 };

int main(int argc, char **argv) {
  int rank = 0;
  int ranks = 0;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);

  const double width = 1.0 / ((double)ROUNDS * POINTS_PER_ROUND);
  const double begun = MPI_Wtime();
  double pi = 0;
  for (int round = 0; round < ROUNDS; round++) {
    double area = 0;
    for (int point = rank; point < POINTS_PER_ROUND; point += ranks) {
      const double x = ((double)round * POINTS_PER_ROUND + point + 0.5) * width;
      area += 4 / (1 + x * x) * width;
    }
    MPI_Allreduce(MPI_IN_PLACE, &area, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
    pi += area;
  }
  if (rank == 0) printf("pi is about %.9f (%.3f s)\n", pi, MPI_Wtime() - begun);
  MPI_Finalize();
  return 0;
}
