/* Which datatypes are copied directly, and which the host packs. differential_test checks many
 * more. */
#include <string.h>

#include "base/bits.h"
#include "host/host.h"
#include "test/harness.h"

enum { BYTES = 4096, MIDDLE = BYTES / 2, COUNT = 3 };

static int packs;

static int counting_pack(const void *in, int count, MPI_Datatype type, void *out, int room,
                         int *position, MPI_Comm comm) {
  packs++;
  return HOST(Pack)(in, count, type, out, room, position, comm);
}

/* Frees the type, so that the next one may get its handle. Returns whether the host packed it. */
static bool is_packed_by_host(MPI_Datatype type) {
  char outputs[2][BYTES];
  char input[BYTES];
  MPI_Type_commit(&type);
  reference_fill(HPCR_U8, input, BYTES, (uint64_t)world_rank);
  memset(outputs, 0, sizeof outputs);
  HOST(Allgather)(input + MIDDLE, COUNT, type, outputs[0] + MIDDLE, COUNT, type, MPI_COMM_WORLD);
  const uint64_t before = calls_accelerated();
  hpcr_host.Pack = counting_pack;
  packs = 0;
  MPI_Allgather(input + MIDDLE, COUNT, type, outputs[1] + MIDDLE, COUNT, type, MPI_COMM_WORLD);
  CHECK(calls_accelerated() == before + 1 && memcmp(outputs[0], outputs[1], BYTES) == 0,
        "unlike the host");
  MPI_Type_free(&type);
  return packs > 0;
}

static void direct(void) {
  MPI_Datatype column;
  MPI_Datatype type;
  MPI_Type_vector(4, 2, 3, MPI_SHORT, &column);
  MPI_Type_create_struct(2, (int[]){2, 1}, (MPI_Aint[]){16, 0},
                         (MPI_Datatype[]){column, MPI_DOUBLE}, &type);
  CHECK(!is_packed_by_host(type), "a struct");
  MPI_Type_create_resized(column, -8, 32, &type);
  CHECK(!is_packed_by_host(type), "a resized vector");
  CHECK(!is_packed_by_host(column), "a vector");
  MPI_Type_create_indexed_block(3, 1, (int[]){2, 0, 1}, MPI_INT, &type);
  CHECK(!is_packed_by_host(type), "reordered elements");
  MPI_Type_create_subarray(3, (int[]){3, 4, 5}, (int[]){2, 2, 3}, (int[]){1, 1, 2},
                           MPI_ORDER_FORTRAN, MPI_INT, &type);
  CHECK(!is_packed_by_host(type), "a subarray");
}

static void packed(void) {
  MPI_Datatype type;
  MPI_Type_contiguous(2, MPI_SHORT_INT, &type);
  CHECK(is_packed_by_host(type), "a pair with a gap");
  MPI_Type_create_darray(2, 1, 1, (int[]){12}, (int[]){MPI_DISTRIBUTE_CYCLIC}, (int[]){2},
                         (int[]){2}, MPI_ORDER_C, MPI_INT, &type);
  CHECK(is_packed_by_host(type), "a distributed array");
  /* Open MPI 4 lays this out forwards, and only agreeing with it matters. */
  MPI_Type_vector(5, 1, -1, MPI_CHAR, &type);
  is_packed_by_host(type);
}

int main(int argc, char **argv) {
  const scenario scenarios[] = {{"direct", direct}, {"packed", packed}};
  return run_scenarios(argc, argv, scenarios, HPCR_LENGTH(scenarios));
}
