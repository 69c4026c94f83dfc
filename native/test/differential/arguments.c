/* Rolls a call's arguments. */
#include "test/differential/audit.h"
#include "test/differential/host_faults.h"
#include "test/differential/layout.h"
#include "test/differential/sizes.h"

/* What is moved is a number of atoms, which each rank lays out as it likes on each side. */
typedef struct {
  call *it;
  chance *luck;
  MPI_Datatype atom;
  bool all_named;
} draft;

/* Room for `blocks` times `atoms`. */
static operand roll_operand(const draft *plan, const char *name, int atoms, int blocks) {
  dice *own = &plan->luck->own;
  note *story = &plan->it->story;
  operand made = {.type = plan->atom, .count = atoms};
  note_add(story, "; %s", name);
  if (!plan->all_named && !one_in(own, 4)) {
    const int per_element = roll_divisor(own, atoms);
    made.count = atoms / per_element;
    const bool runs_backwards =
        one_in(own, 20) && !(host_fails_on_negative_extents() && audit_allows_host(plan->it));
    made.type = runs_backwards
                    ? layout_of_negative_extent(own, plan->atom, per_element, story)
                    : layout_roll(own, plan->atom, per_element, made.count * blocks, story);
    made.owns_type = true;
    MPI_Type_commit(&made.type);
  }
  note_add(story, " x %d", made.count);
  operand_allocate(&made, own, made.count * blocks);
  return made;
}

static operand roll_unless(bool is_ignored, const draft *plan, const char *name, int atoms,
                           int blocks) {
  return is_ignored ? operand_garbage(&plan->luck->own) : roll_operand(plan, name, atoms, blocks);
}

/* Each rank has its own order of the blocks, and its own gaps between them. */
static void roll_allgatherv(const draft *plan, int largest) {
  call *it = plan->it;
  dice *own = &plan->luck->own;
  const int size = it->ranks->size;
  const int unit = roll_divisor(&plan->luck->all, largest);
  int atoms[MOST_RANKS];
  sizes_roll_uneven(&plan->luck->all, largest, unit, atoms, size);
  it->own_bytes = (size_t)atoms[it->ranks->rank] * (size_t)size_of(plan->atom);
  it->send = roll_unless(it->in_place, plan, "send", atoms[it->ranks->rank], 1);

  int order[MOST_RANKS];
  roll_order(own, order, size);
  const bool is_packed = one_in(own, 3);
  int units = 0;
  for (int i = 0; i < size; i++) {
    const int rank = is_packed ? i : order[i];
    it->displacements[rank] = units + (!is_packed && one_in(own, 3));
    units = it->displacements[rank] + atoms[rank] / unit;
  }
  it->receive = roll_operand(plan, "receive", unit, units);
  for (int rank = 0; rank < size; rank++) {
    it->counts[rank] = atoms[rank] / unit * it->receive.count;
    it->displacements[rank] *= it->receive.count;
    note_add(&it->story, " %d@%d", it->counts[rank], it->displacements[rank]);
  }
}

static void roll_move(const draft *plan, int atoms) {
  call *it = plan->it;
  const int size = it->ranks->size;
  const bool is_root = it->ranks->rank == it->root;
  switch (it->collective) {
    case HPCR_BCAST:
      it->receive = roll_operand(plan, "buffer", atoms, 1);
      break;
    case HPCR_SCATTER:
      it->send = roll_unless(!is_root, plan, "send", atoms, size);
      it->receive = roll_unless(it->in_place, plan, "receive", atoms, 1);
      break;
    case HPCR_ALLGATHERV:
      roll_allgatherv(plan, atoms);
      break;
    default:
      it->send = roll_unless(it->in_place, plan, "send", atoms,
                             it->collective == HPCR_ALLTOALL ? size : 1);
      it->receive =
          roll_unless(it->collective == HPCR_GATHER && !is_root, plan, "receive", atoms, size);
  }
  operand *side = one_in(&plan->luck->own, 2) ? &it->send : &it->receive;
  if (!plan->all_named && side->memory && one_in(&plan->luck->own, 4)) {
    note_add(&it->story, "; %s at MPI_BOTTOM", side == &it->send ? "send" : "receive");
    operand_use_bottom(side);
  }
}

static void roll_reduction(const draft *plan, int count) {
  call *it = plan->it;
  const int blocks = it->collective == HPCR_REDUCE_SCATTER_BLOCK ? it->ranks->size : 1;
  const bool gets_nothing = it->collective == HPCR_REDUCE && it->ranks->rank != it->root;
  it->send = roll_unless(it->in_place, plan, "send", count, blocks);
  it->receive = roll_unless(gets_nothing, plan, "receive", count, it->in_place ? blocks : 1);
  it->receive.count = count;
  reduction_fill(&it->how, &plan->luck->own, it->in_place ? &it->receive : &it->send,
                 count * blocks);
}

/* No double complex: Open MPI 5.0 packs it wrongly at strides that are no multiple of its size. */
static MPI_Datatype roll_atom(dice *all, note *story) {
  const MPI_Datatype atoms[] = {MPI_BYTE,      MPI_CHAR,      MPI_SHORT,           MPI_INT,
                                MPI_FLOAT,     MPI_DOUBLE,    MPI_C_FLOAT_COMPLEX, MPI_2INT,
                                MPI_SHORT_INT, MPI_DOUBLE_INT};
  MPI_Datatype atom = PICK(all, atoms);
  char name[MPI_MAX_OBJECT_NAME];
  int length = 0;
  MPI_Type_get_name(atom, name, &length);
  note_add(story, " of %s", name);
  return atom;
}

void call_roll(call *it, chance *luck, bool is_small) {
  const hpcr_collective collective = it->collective;
  const group *ranks = it->ranks;
  note_add(&it->story, "%s on %s (rank %d of %d, %d nodes)", hpcr_collective_name(collective),
           ranks->kind, ranks->rank, ranks->size, ranks->nodes);
  if (collective == HPCR_BARRIER) return;

  const bool has_root = collective == HPCR_BCAST || collective == HPCR_REDUCE ||
                        collective == HPCR_GATHER || collective == HPCR_SCATTER;
  it->large_counts = one_in(&luck->own, 2) && MPI_VERSION >= 4;
  if (has_root) note_add(&it->story, " root %d", it->root);

  const bool reduces = is_reduction(collective);
  if (reduces) it->how = reduction_roll(&luck->all, &it->story);
  MPI_Datatype atom = reduces ? it->how.type : roll_atom(&luck->all, &it->story);
  const bool is_whole =
      collective == HPCR_BCAST || collective == HPCR_REDUCE || collective == HPCR_ALLREDUCE;
  int atoms = sizes_roll(&luck->all, size_of(atom), is_whole ? 1 : ranks->size, is_small);
  it->block_bytes = (size_t)atoms * (size_t)size_of(atom);
  if (audit_allows_host(it)) atoms %= host_most_atoms(atom);
  it->own_bytes = it->block_bytes = (size_t)atoms * (size_t)size_of(atom);
  it->in_place = one_in(&luck->all, 3) && collective != HPCR_BCAST &&
                 (!has_root || ranks->rank == it->root) &&
                 !(host_fails_in_place(it) && audit_allows_host(it));
  note_add(&it->story, ", %zu bytes%s%s", it->block_bytes, it->in_place ? ", in place" : "",
           it->large_counts ? ", _c" : "");

  const bool all_named = reduces || one_in(&luck->all, 3) ||
                         (host_fails_on_derived_types(it) && audit_allows_host(it));
  const draft plan = {it, luck, atom, all_named};
  (reduces ? roll_reduction : roll_move)(&plan, atoms);
  if (it->in_place) (collective == HPCR_SCATTER ? &it->receive : &it->send)->buffer = MPI_IN_PLACE;
  operand_before_ours(&it->send);
  operand_before_ours(&it->receive);
}
