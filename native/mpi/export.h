/* Defining an MPI function under both of its names, since Fortran bindings call PMPI_ directly. */
#ifndef HPCR_MPI_EXPORT_H
#define HPCR_MPI_EXPORT_H

#include "host/host.h"

static inline void hpcr_ensure_bound(void) {
  if (HPCR_UNLIKELY(!atomic_load_explicit(&hpcr_host_is_bound, memory_order_acquire)))
    hpcr_host_bind();
}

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

#endif
