/* Spoils element 77 of one 4 KiB block of floats on rank 1, once, in the middle of a benchmark;
 * with a root, only for one that is not rank 0. Its barrier waits for rank 0 alone. It also spoils
 * what rank 1 sends with tag 77. */
#include <mpi.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

enum { COUNT = 1024, ELEMENT = 77, VICTIM = 1, NO_ROOT = -1 };

static int last_rank(void) {
  int ranks = 0;
  PMPI_Comm_size(MPI_COMM_WORLD, &ranks);
  return ranks - 1;
}

static bool is_due(int count, int root, int chosen_root) {
  static int calls;
  int rank = 0;
  PMPI_Comm_rank(MPI_COMM_WORLD, &rank);
  return rank == VICTIM && count == COUNT && root == chosen_root &&
         ++calls == (root == NO_ROOT ? 20 : 5);
}

static int flip_bit(int status, void *out, int count, int root, int chosen_root) {
  if (is_due(count, root, chosen_root)) ((char *)out)[sizeof(float) * ELEMENT] ^= 1;
  return status;
}

/* The last rank's element becomes the first rank's. */
static int misplace(int status, float *out, int count, int root, int chosen_root) {
  if (is_due(count, root, chosen_root))
    memcpy(&out[last_rank() * COUNT + ELEMENT], &out[ELEMENT], sizeof *out);
  return status;
}

int MPI_Send(const void *data, int count, MPI_Datatype type, int to, int tag, MPI_Comm comm) {
  static const int64_t spoilt = -1;
  const bool is_spoilt = to != VICTIM && tag == ELEMENT && type == MPI_INT64_T && count == 1;
  return PMPI_Send(is_spoilt ? &spoilt : data, count, type, to, tag, comm);
}

int MPI_Barrier(MPI_Comm comm) {
  char token = 0;
  return PMPI_Bcast(&token, 1, MPI_CHAR, 0, comm);
}

int MPI_Bcast(void *data, int count, MPI_Datatype type, int root, MPI_Comm comm) {
  return flip_bit(PMPI_Bcast(data, count, type, root, comm), data, count, root, last_rank());
}

int MPI_Reduce(const void *in, void *out, int count, MPI_Datatype type, MPI_Op op, int root,
               MPI_Comm comm) {
  return flip_bit(PMPI_Reduce(in, out, count, type, op, root, comm), out, count, root, VICTIM);
}

int MPI_Allreduce(const void *in, void *out, int count, MPI_Datatype type, MPI_Op op,
                  MPI_Comm comm) {
  return flip_bit(PMPI_Allreduce(in, out, count, type, op, comm), out, count, NO_ROOT, NO_ROOT);
}

int MPI_Reduce_scatter_block(const void *in, void *out, int count, MPI_Datatype type, MPI_Op op,
                             MPI_Comm comm) {
  const int status = PMPI_Reduce_scatter_block(in, out, count, type, op, comm);
  return flip_bit(status, out, count, NO_ROOT, NO_ROOT);
}

int MPI_Scatter(const void *in, int in_count, MPI_Datatype in_type, void *out, int count,
                MPI_Datatype type, int root, MPI_Comm comm) {
  const int status = PMPI_Scatter(in, in_count, in_type, out, count, type, root, comm);
  return flip_bit(status, out, count, root, last_rank());
}

int MPI_Gather(const void *in, int in_count, MPI_Datatype in_type, void *out, int count,
               MPI_Datatype type, int root, MPI_Comm comm) {
  const int status = PMPI_Gather(in, in_count, in_type, out, count, type, root, comm);
  return misplace(status, out, count, root, VICTIM);
}

int MPI_Allgather(const void *in, int in_count, MPI_Datatype in_type, void *out, int count,
                  MPI_Datatype type, MPI_Comm comm) {
  const int status = PMPI_Allgather(in, in_count, in_type, out, count, type, comm);
  return misplace(status, out, count, NO_ROOT, NO_ROOT);
}

int MPI_Allgatherv(const void *in, int in_count, MPI_Datatype in_type, void *out,
                   const int counts[], const int displacements[], MPI_Datatype type,
                   MPI_Comm comm) {
  const int status = PMPI_Allgatherv(in, in_count, in_type, out, counts, displacements, type, comm);
  return misplace(status, out, in_count, NO_ROOT, NO_ROOT);
}

int MPI_Alltoall(const void *in, int in_count, MPI_Datatype in_type, void *out, int count,
                 MPI_Datatype type, MPI_Comm comm) {
  const int status = PMPI_Alltoall(in, in_count, in_type, out, count, type, comm);
  return misplace(status, out, count, NO_ROOT, NO_ROOT);
}
