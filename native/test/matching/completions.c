/* Every Wait and Test form, on mixtures of receives, sends, inactive requests and null ones. */
#include "test/matching/moves.h"

enum { MOST_AT_ONCE = 24 };

typedef struct {
  int count;
  operation *members[MOST_AT_ONCE];
  MPI_Request requests[MOST_AT_ONCE];
  MPI_Status statuses[MOST_AT_ONCE];
} batch;

static void add(batch *group, operation *member) {
  for (int i = 0; i < group->count; i++)
    if (group->members[i] == member) return;
  group->members[group->count] = member;
  group->requests[group->count++] = member->request;
}

static bool has_active(const batch *group) {
  for (int i = 0; i < group->count; i++)
    if (group->members[i]->is_active) return true;
  return false;
}

static int class_of(int error) {
  int class = 0;
  MPI_Error_class(error, &class);
  return class;
}

static void finish_among(batch *group, int index, const MPI_Status *status, int returned) {
  REQUIRE(returned == MPI_SUCCESS || class_of(returned) == MPI_ERR_IN_STATUS, "error class %d",
          class_of(returned));
  const int error = returned == MPI_SUCCESS ? MPI_SUCCESS : status->MPI_ERROR;
  if (class_of(error) != MPI_ERR_PENDING)
    finish(group->members[index], group->requests[index], status, error);
}

static void complete_one(batch *group, bool blocks) {
  int flag = 1;
  const int error = blocks ? MPI_Wait(group->requests, group->statuses)
                           : MPI_Test(group->requests, &flag, group->statuses);
  REQUIRE(flag || group->members[0]->is_active, "an inactive request is not complete");
  if (flag && group->members[0]->is_active)
    finish(group->members[0], group->requests[0], group->statuses, error);
}

/* It leaves the request alone, and agrees with the Wait that follows. */
static void look_first(batch *group, bool blocks) {
  MPI_Status seen;
  int flag = 0;
  const operation *member = group->members[0];
  /* MPICH 5 wipes the status of a persistent request here. */
  if (member->is_persistent && MPI_VERSION >= 5) return complete_one(group, blocks);
  do MPI_Request_get_status(member->request, &flag, &seen);
  while (blocks && !flag);
  if (!flag || !member->is_active) return;
  complete_one(group, true);
  if (member->query && member->query->outcome == RECEIVED)
    REQUIRE(seen.MPI_SOURCE == member->query->met.source && seen.MPI_TAG == member->query->met.tag,
            "MPI_Request_get_status saw source %d and tag %d", seen.MPI_SOURCE, seen.MPI_TAG);
}

static void complete_any(batch *group, bool blocks) {
  int flag = 1;
  int index = 0;
  const int error =
      blocks ? MPI_Waitany(group->count, group->requests, &index, group->statuses)
             : MPI_Testany(group->count, group->requests, &index, &flag, group->statuses);
  REQUIRE((flag && index == MPI_UNDEFINED) == !has_active(group), "flag %d, index %d", flag, index);
  if (index != MPI_UNDEFINED)
    finish(group->members[index], group->requests[index], group->statuses, error);
}

static void complete_several(batch *group, bool blocks) {
  int indices[MOST_AT_ONCE];
  int done = 0;
  const int error = (blocks ? MPI_Waitsome : MPI_Testsome)(group->count, group->requests, &done,
                                                           indices, group->statuses);
  REQUIRE((done == MPI_UNDEFINED) == !has_active(group) && (done || !blocks), "%d are done", done);
  for (int i = 0; i < done; i++) finish_among(group, indices[i], &group->statuses[i], error);
}

static void complete_every(batch *group, bool blocks) {
  int flag = 1;
  const int error = blocks ? MPI_Waitall(group->count, group->requests, group->statuses)
                           : MPI_Testall(group->count, group->requests, &flag, group->statuses);
  for (int i = 0; i < group->count && (flag || error != MPI_SUCCESS); i++)
    if (group->members[i]->is_active) finish_among(group, i, &group->statuses[i], error);
}

static bool may_truncate(const operation *member) {
  return is_active_receive(member) && member->buffer.count < most_words(member->query->wanted.tag);
}

/* After a failure, Open MPI also frees sends and inactive requests that have a stale error. */
static bool is_fragile(const operation *member) { return !member->query || member->is_persistent; }

static bool may_join(const batch *group, const operation *candidate) {
  for (int i = 0; i < group->count; i++) {
    const operation *member = group->members[i];
    if ((may_truncate(member) && is_fragile(candidate)) ||
        (may_truncate(candidate) && is_fragile(member)))
      return false;
  }
  return true;
}

static void check_untouched(const batch *group) {
  for (int i = 0; i < group->count; i++)
    REQUIRE(group->requests[i] == group->members[i]->request, "handle %d of %d changed", i,
            group->count);
}

static bool will_complete(const operation *member) {
  return is_active_receive(member) && is_sure(member->query);
}

void complete_some(bool may_block) {
  void (*const forms[])(batch *, bool) = {complete_one, look_first, complete_any, complete_several,
                                          complete_every};
  void (*const form)(batch *, bool) = PICK(&plan.dice.own, forms);
  operation *first = pick_operation(is_active_receive);
  if (!first) return;
  const bool blocks = may_block && !one_in(&plan.dice.own, 3) && will_complete(first);
  batch group = {0};
  add(&group, first);
  /* After a failure, Open MPI's any-forms free the other failed requests too, unreported. */
  for (int more = roll(&plan.dice.own, MOST_AT_ONCE); more > 0; more--) {
    operation *other = one_in(&plan.dice.own, 3)
                           ? &operations[roll(&plan.dice.own, (size_t)operation_count)]
                           : pick_operation(is_active_receive);
    if ((form == complete_any && may_truncate(other)) || !may_join(&group, other)) continue;
    if (form != complete_every || !blocks || !other->is_active || will_complete(other))
      add(&group, other);
  }
  form(&group, blocks);
  check_untouched(&group);
}

void complete_all(bool (*is_wanted)(const operation *)) {
  for (int next = 0; next < operation_count;) {
    batch group = {0};
    for (; next < operation_count && group.count < MOST_AT_ONCE; next++) {
      if (!operations[next].is_active || !is_wanted(&operations[next])) continue;
      if (!may_join(&group, &operations[next])) break;
      add(&group, &operations[next]);
    }
    while (has_active(&group)) complete_every(&group, true);
  }
}
