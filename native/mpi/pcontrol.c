/* Level 0 stops counting and level 1 takes it up again. Level 2 asks for a flush, which counters in
 * shared memory never need, and the standard leaves all others to each tool. */
#include <stdarg.h>

#include "host/host.h"
#include "stats/profile.h"
#include "stats/span.h"

static int control(int level, hpcr_origin origin) {
  hpcr_span span;
  if (level == 1) hpcr_profile_resume();
  hpcr_span_begin_apart(&span, HPCR_FUNCTION_Pcontrol, origin);
  const int status = hpcr_host.Pcontrol(level);
  hpcr_span_end_apart(&span, HPCR_FUNCTION_Pcontrol, HPCR_NO_LOAD);
  if (level == 0) hpcr_profile_pause();
  return status;
}

HPCR_EXPORT int PMPI_Pcontrol(const int level, ...) { return control(level, HPCR_ORIGIN); }

/* Tools such as IPM take a region's name, and need not call PMPI_Pcontrol. */
HPCR_EXPORT int MPI_Pcontrol(const int level, ...) {
  const int status = control(level, HPCR_ORIGIN);
  if (!hpcr_tool.Pcontrol) return status;
  va_list rest;
  va_start(rest, level);
  void *first = va_arg(rest, void *);
  va_end(rest);
  return hpcr_tool.Pcontrol(level, first);
}
