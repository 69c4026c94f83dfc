#include "test/differential/group.h"

#include "test/check.h"
#include "test/differential/functions.h"

static int world_rank;
static int world_size;
/* For each rank of MPI_COMM_WORLD, the first rank of its node. */
static int node_of[MOST_RANKS];

void group_find_nodes(void) {
  MPI_Comm_rank(MPI_COMM_WORLD, &world_rank);
  MPI_Comm_size(MPI_COMM_WORLD, &world_size);
  CHECK(world_size <= MOST_RANKS, "at most %d ranks", MOST_RANKS);
  MPI_Comm machine;
  MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
  int place = 0;
  int neighbours[MOST_RANKS];
  MPI_Comm_rank(machine, &place);
  host.Allgather(&world_rank, 1, MPI_INT, neighbours, 1, MPI_INT, machine);
  MPI_Comm_free(&machine);

  const char *setting = getenv("HPCR_COLL_RANKS_PER_NODE");
  const long per_node = setting ? strtol(setting, NULL, 10) : 0;
  const int first = neighbours[per_node ? place - place % per_node : 0];
  host.Allgather(&first, 1, MPI_INT, node_of, 1, MPI_INT, MPI_COMM_WORLD);
}

bool group_world_spans_nodes(void) {
  int rank = 0;
  while (rank < world_size && node_of[rank] == 0) rank++;
  return rank < world_size;
}

static int place_in_node(void) {
  int place = 0;
  for (int rank = 0; rank < world_rank; rank++) place += node_of[rank] == node_of[world_rank];
  return place;
}

static int count_nodes(const group *ranks) {
  int nodes[MOST_RANKS];
  host.Allgather(&node_of[world_rank], 1, MPI_INT, nodes, 1, MPI_INT, ranks->comm);
  uint64_t seen = 0;
  for (int rank = 0; rank < ranks->size; rank++) seen |= UINT64_C(1) << nodes[rank];
  return __builtin_popcountll(seen);
}

group group_roll(dice *all) {
  int order[MOST_RANKS] = {0};
  roll_order(all, order, world_size);
  const int shuffled = order[world_rank];
  const int cut = roll(all, (size_t)world_size / 2) + 1;
  const struct {
    const char *kind;
    int colour;
    int key;
  } splits[] = {
      {"split", shuffled < cut, 0},        {"split and shuffled", shuffled < cut, shuffled},
      {"reversed", 0, -world_rank},        {"shuffled", 0, shuffled},
      {"round-robin", 0, place_in_node()},
  };

  group ranks = {.comm = MPI_COMM_WORLD, .kind = "WORLD"};
  const size_t choice = (size_t)roll(all, HPCR_LENGTH(splits) + 3);
  if (choice < HPCR_LENGTH(splits)) {
    ranks.kind = splits[choice].kind;
    MPI_Comm_split(MPI_COMM_WORLD, splits[choice].colour, splits[choice].key, &ranks.comm);
  } else if (choice == HPCR_LENGTH(splits)) {
    ranks.kind = "dup";
    MPI_Comm_dup(MPI_COMM_WORLD, &ranks.comm);
  }
  MPI_Comm_rank(ranks.comm, &ranks.rank);
  MPI_Comm_size(ranks.comm, &ranks.size);
  ranks.nodes = count_nodes(&ranks);
  ranks.calls_before_set_up = ranks.comm == MPI_COMM_WORLD ? 0 : 15;
  return ranks;
}

void group_free(group *ranks) {
  if (ranks->comm != MPI_COMM_WORLD) MPI_Comm_free(&ranks->comm);
}

void group_earn_set_ups(void) {
  static unsigned cases;
  if (++cases % 15 != 0) return;
  MPI_Comm comm;
  MPI_Comm_dup(MPI_COMM_WORLD, &comm);
  for (int call = 0; call < 2100; call++) ours.Barrier(comm);
  MPI_Comm_free(&comm);
}
