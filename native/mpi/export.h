/* Defining an MPI function under both of its names, since Fortran bindings call PMPI_ directly. */
#ifndef HPCR_MPI_EXPORT_H
#define HPCR_MPI_EXPORT_H

#include "host/host.h"
#include "stats/span.h"

#define HPCR_DEFINE_MPI(name, body, parameters, arguments)                            \
  HPCR_EXPORT int PMPI_##name parameters {                                            \
    hpcr_ensure_bound();                                                              \
    if (HPCR_UNLIKELY(hpcr_is_host_code(__builtin_return_address(0))))                \
      return hpcr_host.name arguments;                                                \
    return body arguments;                                                            \
  }                                                                                   \
  HPCR_EXPORT int MPI_##name parameters {                                             \
    hpcr_ensure_bound();                                                              \
    if (HPCR_UNLIKELY(hpcr_is_host_code(__builtin_return_address(0))))                \
      return hpcr_host.name arguments;                                                \
    return HPCR_UNLIKELY(hpcr_tool.name) ? hpcr_tool.name arguments : body arguments; \
  }

#define HPCR_LIST(...) __VA_ARGS__

/* For a counted_NAME that tells the host's own calls apart by itself. It is inlined here or jumped
 * to, so that the return address is the caller's. */
#define HPCR_DEFINE_PLAIN_NAME(name, parameters, arguments)                                     \
  HPCR_EXPORT int(MPI_##name) parameters {                                                      \
    return HPCR_UNLIKELY(hpcr_tool.name) ? hpcr_tool.name arguments : counted_##name arguments; \
  }

/* A `body` that must run whoever calls: a callback that ends in a jump to MPI looks like the host.
 */
#define HPCR_DEFINE_NOTED_MPI(name, body, parameters, arguments)              \
  HPCR_INLINE int counted_##name parameters {                                 \
    hpcr_span span;                                                           \
    hpcr_span_begin_apart(&span, HPCR_FUNCTION_##name, HPCR_ORIGIN);          \
    const int status = body arguments;                                        \
    hpcr_span_end_apart(&span, HPCR_FUNCTION_##name, HPCR_NO_LOAD);           \
    return status;                                                            \
  }                                                                           \
  HPCR_EXPORT int PMPI_##name parameters { return counted_##name arguments; } \
  HPCR_DEFINE_PLAIN_NAME(name, parameters, arguments)

#endif
