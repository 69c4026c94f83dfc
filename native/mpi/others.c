/* All other functions of the MPI. */
#define SPAN_BEGIN hpcr_span_begin_apart
#define SPAN_END hpcr_span_end_apart
#include "mpi/wrapper.h"

HPCR_OTHER_WRAPPERS(HPCR_WRAPPER)
