/* Every kernel of every ISA against the reference. The AVX-512 source always runs under SIMDe, and
 * natively as well where the processor has it. */
#include <math.h>
#include <string.h>

#include "base/bits.h"
#include "test/check.h"
#include "test/reference.h"

void hpcr_kernels_avx512_simde(hpcr_kernels *table);

typedef enum { APART, OVER_A, OVER_B, PLACEMENTS } placement;

/* Buffers end with their data, so that ASan sees any access past it. */
static void check_reduce(const hpcr_kernels *table, hpcr_kind kind, hpcr_op op, size_t count,
                         placement where) {
  const size_t bytes = count * reference_size(kind);
  const size_t skew = count % 5;
  char *blocks[] = {allocate(skew + bytes), allocate(skew + bytes), allocate(skew + bytes)};
  char *a = blocks[OVER_A] + skew;
  char *b = blocks[OVER_B] + skew;
  char *out = blocks[where] + skew;
  char *expected = allocate(bytes);
  memset(out, 0xa5, bytes);
  reference_fill(kind, a, count, count);
  reference_fill(kind, b, count, count + 1000);
  memcpy(expected, a, bytes);
  reference_reduce(kind, op, expected, b, count);
  table->reduce[kind][op](out, a, b, bytes);
  CHECK(memcmp(out, expected, bytes) == 0, "%s, kind %d, op %d, count %zu, placement %d",
        table->name, kind, op, count, where);
  for (size_t i = 0; i < HPCR_LENGTH(blocks); i++) free(blocks[i]);
  free(expected);
}

static void check_copy(const char *name, hpcr_copy_fn copy, size_t bytes) {
  const size_t margin = 1 + bytes % 67;
  char *from = allocate(bytes);
  char *to = allocate(margin + bytes + 1);
  reference_fill(HPCR_U8, from, bytes, bytes);
  copy(to + margin, from, bytes);
  CHECK(memcmp(to + margin, from, bytes) == 0 && !to[margin - 1] && !to[margin + bytes],
        "%s, %zu bytes", name, bytes);
  free(from);
  free(to);
}

/* In vector lanes and in the tail alike. */
static void check_nan_and_zero(const hpcr_kernels *table, hpcr_op op) {
  enum { COUNT = 47 };
  const double specials[] = {NAN, -0.0, 0.0, INFINITY, 1};
  double a[COUNT];
  double b[COUNT];
  double out[COUNT];
  for (size_t shift = 0; shift < 25; shift++) {
    for (size_t i = 0; i < COUNT; i++) {
      a[i] = specials[(i + shift) % 5];
      b[i] = specials[(i + shift) / 5 % 5];
    }
    table->reduce[HPCR_F64][op](out, a, b, sizeof out);
    reference_reduce(HPCR_F64, op, a, b, COUNT);
    CHECK(memcmp((void *)out, (void *)a, sizeof out) == 0, "%s, op %d", table->name, op);
  }
}

static void check_table(const hpcr_kernels *table) {
  static const size_t counts[] = {0, 1, 2, 3, 7, 8, 15, 16, 17, 33, 63, 64, 65, 129, 256, 389};
  for (hpcr_kind kind = HPCR_I8; kind < HPCR_KIND_COUNT; kind++) {
    for (hpcr_op op = HPCR_SUM; op < HPCR_OP_COUNT; op++) {
      if (!reference_allows(kind, op)) continue;
      for (size_t i = 0; i < HPCR_LENGTH(counts) * PLACEMENTS; i++) {
        check_reduce(table, kind, op, counts[i / PLACEMENTS], (placement)(i % PLACEMENTS));
      }
    }
  }
  for (size_t bytes = 0; bytes < 600; bytes++) {
    check_copy(table->name, table->copy, bytes);
    check_copy(table->name, table->stream, bytes);
  }
  check_nan_and_zero(table, HPCR_MAX);
  check_nan_and_zero(table, HPCR_MIN);
}

int main(void) {
  static const char *const names[] = {"avx512", "avx2", "portable"};
  hpcr_kernels portable;
  hpcr_kernels table;
  const char *best = NULL;
  CHECK(!hpcr_kernels_choose(&portable, "avx3"), "an unknown name was accepted");
  for (size_t i = 0; i < HPCR_LENGTH(names); i++) {
    if (!hpcr_kernels_choose(&table, names[i])) continue;
    CHECK(strcmp(table.name, names[i]) == 0, "%s gave %s", names[i], table.name);
    if (!best) best = names[i];
    check_table(&table);
    printf("%s ", names[i]);
  }
  CHECK(best && hpcr_kernels_choose(&table, NULL) && strcmp(table.name, best) == 0, "chose %s",
        table.name);
#ifdef HPCR_HAS_SIMDE
  table = portable;
  hpcr_kernels_avx512_simde(&table);
  CHECK(table.reduce[HPCR_I64][HPCR_MAX] != portable.reduce[HPCR_I64][HPCR_MAX], "not overridden");
  check_table(&table);
  printf("avx512-under-SIMDe");
#endif
  return 0;
}
