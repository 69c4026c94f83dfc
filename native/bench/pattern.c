#include "bench/pattern.h"

#include <complex.h>
#include <string.h>

#include "base/bits.h"

#define STORE(name, type)                              \
  static void store_##name(void *element, int value) { \
    type converted = (type)value;                      \
    memcpy(element, &converted, sizeof converted);     \
  }

// clang-format off
STORE(8, uint8_t)
STORE(16, uint16_t)
STORE(32, uint32_t)
STORE(64, uint64_t)
STORE(float, float)
STORE(double, double)
STORE(complex_float, float complex)
STORE(complex_double, double complex)
STORE(boolean, bool)

static int sum(int a, int b) { return a + b; }
// clang-format on
static int product(int a, int b) { return a * b; }
static int greater(int a, int b) { return a > b ? a : b; }
static int lesser(int a, int b) { return a < b ? a : b; }
static int both(int a, int b) { return a && b; }
static int either(int a, int b) { return a || b; }
static int differ(int a, int b) { return !a != !b; }
static int bits_in_both(int a, int b) { return a & b; }
static int bits_in_either(int a, int b) { return a | b; }
static int bits_differ(int a, int b) { return a ^ b; }

bool pattern_init(pattern *data, const char *type, const char *op, int rank, int ranks) {
  const element_type types[] = {
      {"int8", MPI_INT8_T, 1, store_8},
      {"int16", MPI_INT16_T, 2, store_16},
      {"int32", MPI_INT32_T, 4, store_32},
      {"int64", MPI_INT64_T, 8, store_64},
      {"uint8", MPI_UINT8_T, 1, store_8},
      {"uint16", MPI_UINT16_T, 2, store_16},
      {"uint32", MPI_UINT32_T, 4, store_32},
      {"uint64", MPI_UINT64_T, 8, store_64},
      {"float", MPI_FLOAT, 4, store_float},
      {"double", MPI_DOUBLE, 8, store_double},
      {"complex_float", MPI_C_FLOAT_COMPLEX, 8, store_complex_float},
      {"complex_double", MPI_C_DOUBLE_COMPLEX, 16, store_complex_double},
      {"bool", MPI_C_BOOL, sizeof(bool), store_boolean},
  };
  const reduction_op ops[] = {
      {"sum", MPI_SUM, 0, sum},
      {"prod", MPI_PROD, 1, product},
      {"max", MPI_MAX, 0, greater},
      {"min", MPI_MIN, 3, lesser},
      {"land", MPI_LAND, 1, both},
      {"lor", MPI_LOR, 0, either},
      {"lxor", MPI_LXOR, 0, differ},
      {"band", MPI_BAND, 3, bits_in_both},
      {"bor", MPI_BOR, 0, bits_in_either},
      {"bxor", MPI_BXOR, 0, bits_differ},
  };
  *data = (pattern){.rank = rank, .ranks = ranks};
  for (size_t i = 0; i < HPCR_LENGTH(types); i++) {
    if (strcmp(type, types[i].name) == 0) data->type = types[i];
  }
  for (size_t i = 0; i < HPCR_LENGTH(ops); i++) {
    if (strcmp(op, ops[i].name) == 0) data->op = ops[i];
  }
  return data->type.name && data->op.name;
}

/* At most four ranks give an element a value, from 0 to 3, so nothing overflows or rounds. */
static void next_period(pattern *data) {
  const int givers = data->ranks < 4 ? data->ranks : 4;
  uint64_t state = hpcr_scatter(++data->generation, 63) | 1;
  for (size_t i = 0; i < PATTERN_PERIOD; i++) {
    const int first_giver = (int)(hpcr_next_random(&state) % (uint64_t)data->ranks);
    int own = data->op.neutral;
    int result = 0;
    for (int giver = 0; giver < givers; giver++) {
      const int value = (int)(hpcr_next_random(&state) >> 62);
      if ((first_giver + giver) % data->ranks == data->rank) own = value;
      result = giver == 0 ? value : data->op.apply(result, value);
    }
    data->type.store(data->input + i * data->type.size, own);
    data->type.store(data->result + i * data->type.size, result);
  }
}

void pattern_refill(pattern *data, void *input, size_t bytes) {
  const size_t period = PATTERN_PERIOD * data->type.size;
  next_period(data);
  for (size_t at = 0; at < bytes; at += period)
    memcpy((char *)input + at, data->input, hpcr_min(period, bytes - at));
}

size_t pattern_first_error(const pattern *data, size_t offset, const void *output, size_t bytes) {
  const size_t period = PATTERN_PERIOD * data->type.size;
  const unsigned char *actual = output;
  for (size_t at = 0, phase = offset % period; at < bytes; at += period - phase, phase = 0) {
    const unsigned char *expected = data->result + phase;
    if (memcmp(actual + at, expected, hpcr_min(period - phase, bytes - at)) == 0) continue;
    size_t wrong = 0;
    while (actual[at + wrong] == expected[wrong]) wrong++;
    return at + wrong;
  }
  return bytes;
}
