#include "test/matching/plan.h"

round_plan plan;

int batch_size(void) { return (int)hpcr_divide_up((size_t)plan.shape.depth, (size_t)world_size); }

static int id_of(int sender, int step, int index) {
  return 1 + (sender * STEPS + step) * (batch_size() + 1) + index;
}

int most_words(int tag) {
  if (tag == MPI_ANY_TAG) return MOST_WORDS;
  dice by_tag = dice_for(plan.seed, (uint64_t)tag);
  const bool is_closing = tag >= plan.shape.tags;
  return one_in(&by_tag, is_closing ? 2 : 8 + (size_t)plan.shape.depth / 8) ? MOST_WORDS : 12;
}

message planned_message(int sender, int receiver, int step, int index) {
  const int id = id_of(sender, step, index);
  dice by_id = dice_for(plan.seed, (uint64_t)id << 32 | (uint64_t)receiver);
  const int lane = one_in(&by_id, (size_t)plan.shape.second_lane);
  const int tag = roll(&by_id, (size_t)plan.shape.tags);
  return (message){{lane, sender, tag}, roll(&by_id, (size_t)most_words(tag) + 1), id};
}

message closing_message(int sender, int step) {
  const int tag = plan.shape.tags + step;
  return (message){{0, sender, tag}, most_words(tag), id_of(sender, step, batch_size())};
}
