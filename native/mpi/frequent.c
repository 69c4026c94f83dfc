/* The functions that programs call most, with their counting inlined. */
#define SPAN_BEGIN hpcr_span_begin
#define SPAN_END hpcr_span_end
#include "mpi/wrapper.h"

HPCR_FREQUENT_WRAPPERS(HPCR_WRAPPER)
