/* Every function that may wait in the host, where nothing polls for the held receives. Nor may its
 * callbacks hold any. */
#include <string.h>

#include "match/hooks.h"
#include "match/posted.h"

/* A persistent collective, or a partitioned transfer. */
#define MAKES_RARE_REQUEST(name) (strstr(#name, "_init") != NULL)

static void enter(bool makes_rare_request) {
  hpcr_matcher.has_rare_requests |= makes_rare_request;
  hpcr_hand_over();
  hpcr_matcher.blocking_calls_under_way++;
}

#define AFTER_HAND_OVER(name, parameters, arguments) \
  static int after_hand_over_##name parameters {     \
    enter(MAKES_RARE_REQUEST(name));                 \
    const int error = hpcr_bare.name arguments;      \
    hpcr_matcher.blocking_calls_under_way--;         \
    return error;                                    \
  }
HPCR_BLOCKING_FUNCTIONS(AFTER_HAND_OVER)

void hpcr_hook_blocking_calls(hpcr_tables *tables) {
#define HOOK(name, ...)                           \
  HPCR_HOOK_ACTIVE(name, after_hand_over_##name); \
  if (MAKES_RARE_REQUEST(name)) tables->watching.name = tables->active.name;
  HPCR_BLOCKING_FUNCTIONS(HOOK)
}
