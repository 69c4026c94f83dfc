/* Level 0 stops counting and level 1 takes it up again. Level 2 asks for a flush, which counters in
 * shared memory never need, and the standard leaves all others to each tool. */
#include <stdarg.h>

#include "host/host.h"
#include "stats/profile.h"
#include "stats/span.h"

static void obey(int level) {
  if (level == 0) hpcr_profile_pause();
  if (level == 1) hpcr_profile_resume();
}

/* It counts itself unless it is within a pause from end to end. */
HPCR_INLINE int control(int level) {
  hpcr_span span;
  if (level) obey(level);
  hpcr_span_begin_apart(&span, HPCR_FUNCTION_Pcontrol, HPCR_ORIGIN);
  const int status = hpcr_host.Pcontrol(level);
  hpcr_span_end_apart(&span, HPCR_FUNCTION_Pcontrol, HPCR_NO_LOAD);
  obey(level);
  return status;
}

HPCR_EXPORT int PMPI_Pcontrol(const int level, ...) { return control(level); }

/* Tools take further arguments, such as a region's name, and need not call PMPI_Pcontrol. C cannot
 * pass those on, so as many words and numbers go along as registers can hold. */
HPCR_EXPORT int MPI_Pcontrol(const int level, ...) {
  if (!hpcr_tool.Pcontrol) return control(level);
  void *words[7];
  double numbers[8];
  va_list rest;
  va_start(rest, level);
  for (size_t i = 0; i < HPCR_LENGTH(words); i++) words[i] = va_arg(rest, void *);
  for (size_t i = 0; i < HPCR_LENGTH(numbers); i++) numbers[i] = va_arg(rest, double);
  va_end(rest);
  const int status = hpcr_tool.Pcontrol(level, words[0], words[1], words[2], words[3], words[4],
                                        words[5], words[6], numbers[0], numbers[1], numbers[2],
                                        numbers[3], numbers[4], numbers[5], numbers[6], numbers[7]);
  obey(level);
  return status;
}
