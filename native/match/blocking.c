/* Every function that may wait in the host, where nothing polls for the held receives. */
#include "match/hooks.h"
#include "match/posted.h"

#define AFTER_HAND_OVER(name, parameters, arguments) \
  static int after_hand_over_##name parameters {     \
    hpcr_hand_over();                                \
    return hpcr_bare.name arguments;                 \
  }
HPCR_BLOCKING_FUNCTIONS(AFTER_HAND_OVER)

void hpcr_hook_blocking_calls(hpcr_tables *tables) {
#define HOOK(name, ...) HPCR_HOOK_ACTIVE(name, after_hand_over_##name);
  HPCR_BLOCKING_FUNCTIONS(HOOK)
}
