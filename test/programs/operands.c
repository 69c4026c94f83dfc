/* For each size in its arguments, rank 1 says whether it applied the op in an allreduce and in a
 * reduce_scatter_block. That tells the MPI's algorithms apart without a clock. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

static int applied;

static void note(void *in, void *out, int *count, MPI_Datatype *type) {
  (void)in, (void)out, (void)count, (void)type;
  applied = 1;
}

int main(int argc, char **argv) {
  static char in[1 << 16], out[1 << 16];
  int rank = 0;
  MPI_Op op;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Op_create(note, 1, &op);
  for (int i = 1; i < argc; i++) {
    applied = 0;
    MPI_Allreduce(in, out, atoi(argv[i]), MPI_BYTE, op, MPI_COMM_WORLD);
    const int in_allreduce = applied;
    applied = 0;
    MPI_Reduce_scatter_block(in, out, atoi(argv[i]), MPI_BYTE, op, MPI_COMM_WORLD);
    if (rank == 1) printf("%d%d ", in_allreduce, applied);
  }
  MPI_Finalize();
}
