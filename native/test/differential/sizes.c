#include "test/differential/sizes.h"

#include <stdlib.h>

/* These keep a call quick. */
enum { MOST_SEGMENTS = 40, MOST_BYTES = 1280 * 1024 };

static int segment_bytes(void) {
  const char *setting = getenv("HPCR_COLL_SEGMENT_SIZE");
  return setting ? (int)strtol(setting, NULL, 10) : 256 * 1024;
}

static int roll_bytes(dice *all, bool is_small) {
  const int small_edges[] = {8, 48, 56, 64, 4096};
  const int large_edges[] = {32 << 10,  64 << 10,        128 << 10,
                             256 << 10, segment_bytes(), 2 * segment_bytes()};
  if (is_small || !one_in(all, 3))
    return one_in(all, 3) ? roll(all, (size_t)8 << roll(all, 11)) : PICK(all, small_edges);
  return one_in(all, 3) ? roll(all, MOST_BYTES >> roll(all, 7)) : PICK(all, large_edges);
}

int sizes_roll(dice *all, int atom_bytes, int blocks, bool is_small) {
  if (one_in(all, 30)) return 0;
  const size_t most = hpcr_min(MOST_BYTES, MOST_SEGMENTS * (size_t)segment_bytes());
  int bytes = 0;
  do {
    bytes = roll_bytes(all, is_small);
    /* An edge may be that of one block, of a node's, or of all. */
    if (one_in(all, 2)) bytes /= one_in(all, 2) ? blocks : 1 + roll(all, (size_t)blocks);
  } while ((size_t)bytes * (size_t)blocks > most);
  const int atoms = bytes / atom_bytes + roll(all, 3) - 1;
  return atoms > 0 ? atoms : 1;
}

void sizes_roll_uneven(dice *all, int largest, int unit, int *atoms, int ranks) {
  const int units = largest / unit;
  const int most_units[] = {0, units < 2 ? units : 2, units, units};
  const int most = PICK(all, most_units);
  const bool are_equal = one_in(all, 6);
  for (int rank = 0; rank < ranks; rank++)
    atoms[rank] = are_equal ? largest : one_in(all, 4) ? 0 : unit * roll(all, (size_t)most + 1);
  atoms[roll(all, (size_t)ranks)] = largest;
}
