/* The allreduce gives the right bits, by the path that it should take. */
#include <string.h>
#include <sys/sysinfo.h>

#include "base/bits.h"
#include "base/clock.h"
#include "test/harness.h"

enum {
  ARITHMETIC = 1 << HPCR_SUM | 1 << HPCR_PROD,
  REAL = ARITHMETIC | 1 << HPCR_MAX | 1 << HPCR_MIN,
  LOGICAL = 1 << HPCR_LAND | 1 << HPCR_LOR | 1 << HPCR_LXOR,
  BITS = 1 << HPCR_BAND | 1 << HPCR_BOR | 1 << HPCR_BXOR,
  FORTRAN_INTEGER = REAL | BITS,
  C_INTEGER = FORTRAN_INTEGER | LOGICAL,
};

static void check_type(MPI_Datatype datatype, hpcr_kind kind, unsigned ops) {
  static uint64_t seed;
  int size = 0;
  if (datatype != MPI_DATATYPE_NULL) MPI_Type_size(datatype, &size);
  if (size == 0) return; /* this MPI was built without it */
  for (hpcr_op op = HPCR_SUM; op < HPCR_OP_COUNT; op++) {
    if (!(ops >> op & 1)) continue;
    const uint64_t before = calls_accelerated();
    check_allreduce((trial){MPI_COMM_WORLD, datatype, kind, op, 1, seed++});
    check_allreduce((trial){MPI_COMM_WORLD, datatype, kind, op, 1237, seed++});
    CHECK(calls_accelerated() == before + 2, "kind %d, op %d went to the host", kind, op);
  }
}

static void c_types(void) {
  const MPI_Datatype integers[][3] = {
      [HPCR_I8] = {MPI_INT8_T, MPI_SIGNED_CHAR, MPI_DATATYPE_NULL},
      [HPCR_I16] = {MPI_INT16_T, MPI_SHORT, MPI_DATATYPE_NULL},
      [HPCR_I32] = {MPI_INT32_T, MPI_INT, MPI_DATATYPE_NULL},
      [HPCR_I64] = {MPI_INT64_T, MPI_LONG, MPI_LONG_LONG},
      [HPCR_I128] = {MPI_DATATYPE_NULL, MPI_DATATYPE_NULL, MPI_DATATYPE_NULL},
      [HPCR_U8] = {MPI_UINT8_T, MPI_UNSIGNED_CHAR, MPI_DATATYPE_NULL},
      [HPCR_U16] = {MPI_UINT16_T, MPI_UNSIGNED_SHORT, MPI_DATATYPE_NULL},
      [HPCR_U32] = {MPI_UINT32_T, MPI_UNSIGNED, MPI_DATATYPE_NULL},
      [HPCR_U64] = {MPI_UINT64_T, MPI_UNSIGNED_LONG, MPI_UNSIGNED_LONG_LONG},
  };
  for (hpcr_kind kind = HPCR_I8; kind <= HPCR_U64; kind++) {
    for (int i = 0; i < 3; i++) check_type(integers[kind][i], kind, C_INTEGER);
  }
  check_type(MPI_AINT, HPCR_I64, FORTRAN_INTEGER);
  check_type(MPI_OFFSET, HPCR_I64, FORTRAN_INTEGER);
  check_type(MPI_COUNT, HPCR_I64, FORTRAN_INTEGER);
  check_type(MPI_BYTE, HPCR_U8, BITS);
  check_type(MPI_C_BOOL, HPCR_U8, LOGICAL);
  check_type(MPI_CXX_BOOL, HPCR_U8, LOGICAL);
  check_type(MPI_FLOAT, HPCR_F32, REAL);
  check_type(MPI_DOUBLE, HPCR_F64, REAL);
  check_type(MPI_LONG_DOUBLE, HPCR_LONG_DOUBLE, REAL);
  check_type(MPI_C_COMPLEX, HPCR_COMPLEX_F32, ARITHMETIC);
  check_type(MPI_C_FLOAT_COMPLEX, HPCR_COMPLEX_F32, ARITHMETIC);
  check_type(MPI_C_DOUBLE_COMPLEX, HPCR_COMPLEX_F64, ARITHMETIC);
  check_type(MPI_C_LONG_DOUBLE_COMPLEX, HPCR_COMPLEX_LONG_DOUBLE, ARITHMETIC);
  check_type(MPI_CXX_FLOAT_COMPLEX, HPCR_COMPLEX_F32, ARITHMETIC);
  check_type(MPI_CXX_DOUBLE_COMPLEX, HPCR_COMPLEX_F64, ARITHMETIC);
  check_type(MPI_CXX_LONG_DOUBLE_COMPLEX, HPCR_COMPLEX_LONG_DOUBLE, ARITHMETIC);
}

static void fortran_types(void) {
  check_type(MPI_INTEGER, HPCR_I32, FORTRAN_INTEGER);
  check_type(MPI_INTEGER1, HPCR_I8, FORTRAN_INTEGER);
  check_type(MPI_INTEGER2, HPCR_I16, FORTRAN_INTEGER);
  check_type(MPI_INTEGER4, HPCR_I32, FORTRAN_INTEGER);
  check_type(MPI_INTEGER8, HPCR_I64, FORTRAN_INTEGER);
  check_type(MPI_REAL, HPCR_F32, REAL);
  check_type(MPI_REAL4, HPCR_F32, REAL);
  check_type(MPI_REAL8, HPCR_F64, REAL);
  check_type(MPI_DOUBLE_PRECISION, HPCR_F64, REAL);
  check_type(MPI_COMPLEX, HPCR_COMPLEX_F32, ARITHMETIC);
  check_type(MPI_COMPLEX8, HPCR_COMPLEX_F32, ARITHMETIC);
  check_type(MPI_COMPLEX16, HPCR_COMPLEX_F64, ARITHMETIC);
  check_type(MPI_DOUBLE_COMPLEX, HPCR_COMPLEX_F64, ARITHMETIC);
  check_type(MPI_LOGICAL, HPCR_U32, LOGICAL);
#ifdef MPI_INTEGER16
  check_type(MPI_INTEGER16, HPCR_I128, FORTRAN_INTEGER);
#endif
#ifdef MPI_REAL16
  check_type(MPI_REAL16, HPCR_F128, REAL);
  check_type(MPI_COMPLEX32, HPCR_COMPLEX_F128, ARITHMETIC);
#endif
#ifdef MPI_LOGICAL8
  check_type(MPI_LOGICAL1, HPCR_U8, LOGICAL);
  check_type(MPI_LOGICAL8, HPCR_U64, LOGICAL);
#endif
  MPI_Datatype selected;
  MPI_Type_create_f90_real(12, 100, &selected);
  check_type(selected, HPCR_F64, REAL);
  MPI_Type_create_f90_integer(8, &selected);
  check_type(selected, HPCR_I32, FORTRAN_INTEGER);
}

static void types(void) {
  c_types();
  fortran_types();
}

/* Sizes on both sides of every threshold, in a seeded order, with ranks arriving at odd times. */
static void sizes(void) {
  const size_t edges[] = {4,
                          56,
                          64,
                          4096,
                          8192 / (size_t)world_size,
                          32768,
                          65536,
                          65536 / (size_t)world_size,
                          131072,
                          262144,
                          524288};
  uint64_t shared = 2024;
  uint64_t own = 7 + (uint64_t)world_rank;
  const uint64_t before = calls_accelerated();
  enum { CALLS = 120 };
  for (uint64_t call = 0; call < CALLS; call++) {
    const size_t edge = edges[hpcr_next_random(&shared) % HPCR_LENGTH(edges)] / sizeof(float);
    const size_t count = hpcr_max(1, edge + hpcr_next_random(&shared) % 3 - 1);
    const struct timespec delay = hpcr_duration(hpcr_next_random(&own) % (3 * HPCR_MILLISECOND));
    if (hpcr_next_random(&own) % 8 == 0) nanosleep(&delay, NULL);
    check_allreduce((trial){MPI_COMM_WORLD, MPI_FLOAT, HPCR_F32, HPCR_SUM, count, call});
  }
  CHECK(calls_accelerated() == before + CALLS, "some calls went to the host");

  const char *forced = getenv("HPCR_COLL_ALLREDUCE_ALGORITHM");
  for (hpcr_path path = HPCR_PATH_TINY; path <= HPCR_PATH_SINGLE_COPY; path++) {
    const bool by_rule =
        path != HPCR_PATH_SINGLE_COPY && (path != HPCR_PATH_SLICES || world_size > 2);
    if (forced)
      CHECK((calls_on(path) > 0) == !strcmp(forced, hpcr_path_name(path)), "%s",
            hpcr_path_name(path));
    if (!forced && by_rule) CHECK(calls_on(path) > 0, "%s never ran", hpcr_path_name(path));
  }
}

/* With no work between calls, a quick rank reuses buffers as early as the protocol allows. */
static void back_to_back(void) {
  enum { MOST = 20000 };
  static unsigned values[MOST];
  static const int counts[] = {1, 14, 15, 1, 200, 3000, 2, MOST};
  const unsigned ranks = (unsigned)world_size;
  const uint64_t before = calls_accelerated();
  uint64_t shared = 99;
  enum { CALLS = 3000 };
  for (unsigned call = 0; call < CALLS; call++) {
    const int count = counts[hpcr_next_random(&shared) % HPCR_LENGTH(counts)];
    for (int i = 0; i < count; i++) values[i] = call * 31 + (unsigned)(i + world_rank);
    MPI_Allreduce(MPI_IN_PLACE, values, count, MPI_UNSIGNED, MPI_SUM, MPI_COMM_WORLD);
    for (int i = 0; i < count; i++) {
      CHECK(values[i] == (call * 31 + (unsigned)i) * ranks + ranks * (ranks - 1) / 2, "call %u",
            call);
    }
  }
  CHECK(calls_accelerated() == before + CALLS, "some calls went to the host");
}

/* Which NaN or which zero wins depends on the order of operands, which must not depend on the rank
 * or on whether it works in place. */
static void same_bits(void) {
  const MPI_Op ops[] = {MPI_SUM, MPI_PROD, MPI_MAX, MPI_MIN};
  enum { MOST = 5001 };
  static uint64_t in[MOST];
  static uint64_t out[MOST];
  static uint64_t first[MOST];
  const int counts[] = {3, 67, MOST};
  for (size_t round = 0; round < HPCR_LENGTH(ops) * HPCR_LENGTH(counts); round++) {
    const int count = counts[round % HPCR_LENGTH(counts)];
    const uint64_t sign = (uint64_t)(world_rank % 2) << 63;
    const uint64_t nan = UINT64_C(0x7ff8000000000001) + (uint64_t)world_rank;
    for (int i = 0; i < count; i++)
      out[i] = in[i] = sign | ((i + world_rank * (i % 2)) % 3 ? nan : 0);
    const uint64_t before = calls_accelerated();
    MPI_Allreduce(world_rank % 2 ? MPI_IN_PLACE : in, out, count, MPI_DOUBLE,
                  ops[round / HPCR_LENGTH(counts)], MPI_COMM_WORLD);
    CHECK(calls_accelerated() == before + 1, "the call went to the host");
    memcpy(first, out, sizeof first);
    HOST(Bcast)(first, count, MPI_UINT64_T, 0, MPI_COMM_WORLD);
    CHECK(memcmp(first, out, (size_t)count * sizeof *out) == 0, "round %zu", round);
  }
}

static void beyond_2_gib(void) {
  const size_t count = ((size_t)1 << 28) + 5;
  struct sysinfo machine;
  if (sysinfo(&machine) != 0 || machine.totalram * machine.mem_unit < (size_t)12 << 30) {
    if (world_rank == 0) printf("skipped: needs 12 GiB of memory");
    return;
  }
  uint64_t *values = allocate(count * sizeof *values);
  for (size_t i = 0; i < count; i++) values[i] = i + (size_t)world_rank;
  MPI_Allreduce(MPI_IN_PLACE, values, (int)count, MPI_UINT64_T, MPI_MAX, MPI_COMM_WORLD);
  for (size_t i = 0; i < count; i++)
    CHECK(values[i] == i + (size_t)world_size - 1, "element %zu", i);
  CHECK(hpcr_own_counters().calls[HPCR_ALLREDUCE][HPCR_PATH_WHOLE].bytes == count * sizeof *values,
        "bytes");
  free(values);
}

int main(int argc, char **argv) {
  const scenario scenarios[] = {{"types", types},
                                {"sizes", sizes},
                                {"back_to_back", back_to_back},
                                {"same_bits", same_bits},
                                {"beyond_2_gib", beyond_2_gib}};
  return run_scenarios(argc, argv, scenarios, HPCR_LENGTH(scenarios));
}
