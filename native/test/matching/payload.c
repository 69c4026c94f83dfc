#include "test/matching/payload.h"

#include <string.h>

enum { MARGIN = 4 };

static int length_of(const payload *buffer) { return buffer->count * buffer->stride + MARGIN; }
static int word_of(int id, int index) { return id + index * 65599; }

payload blank_payload(int count) {
  payload buffer = {.count = count, .stride = 1 + one_in(&plan.dice.own, 6), .type = MPI_INT};
  buffer.words = allocate((size_t)length_of(&buffer) * sizeof(int));
  if (buffer.stride > 1) {
    SUCCEED(MPI_Type_create_resized(MPI_INT, 0, 2 * sizeof(int), &buffer.type));
    SUCCEED(MPI_Type_commit(&buffer.type));
  }
  return buffer;
}

payload payload_of(message sent) {
  const payload buffer = blank_payload(sent.words);
  for (int i = 0, at = 0; i < sent.words; i++, at += buffer.stride)
    buffer.words[at] = word_of(sent.id, i);
  return buffer;
}

void blank_out(payload *buffer) {
  memset(buffer->words, 0, (size_t)length_of(buffer) * sizeof(int));
}

void drop_type(payload *buffer) {
  if (buffer->type != MPI_INT && buffer->type != MPI_DATATYPE_NULL)
    SUCCEED(MPI_Type_free(&buffer->type));
}

void free_payload(payload *buffer) {
  drop_type(buffer);
  free(buffer->words);
  buffer->words = NULL;
}

bool holds(const payload *buffer, int id, int words) {
  for (int i = 0, at = 0; i < words; i++, at += buffer->stride)
    if (buffer->words[at] != word_of(id, i)) return false;
  return true;
}

bool is_blank_after(const payload *buffer, int words) {
  static const int blank[2 * MOST_WORDS + MARGIN];
  const int used = words * buffer->stride;
  for (int gap = 1; buffer->stride > 1 && gap < used; gap += 2)
    if (buffer->words[gap]) return false;
  return !memcmp(buffer->words + used, blank, (size_t)(length_of(buffer) - used) * sizeof(int));
}
