/* A function that is only counted, under both of its names. The including file defines SPAN_BEGIN
 * and SPAN_END. The last argument is the call to the host, within its shape from shapes.h if it has
 * one. */
#ifndef HPCR_MPI_WRAPPER_H
#define HPCR_MPI_WRAPPER_H

#include "mpi/shapes.h"

/* MPI_name ends in a jump, so the return address is the caller's under either name. */
#define HPCR_WRAPPER(name, id, parameters, arguments, ...)                                      \
  __attribute__((noinline)) static int counted_##name parameters {                              \
    const hpcr_function function = HPCR_FUNCTION_##id;                                          \
    hpcr_span span;                                                                             \
    if (HPCR_UNLIKELY(!SPAN_BEGIN(&span, function, __builtin_return_address(0))))               \
      return hpcr_host.name arguments;                                                          \
    __attribute__((unused)) hpcr_call_facts *const call = &hpcr_this_thread.position->call;     \
    hpcr_load load = HPCR_NO_LOAD;                                                              \
    int result;                                                                                 \
    __VA_ARGS__;                                                                                \
    SPAN_END(&span, function, load);                                                            \
    return result;                                                                              \
  }                                                                                             \
  HPCR_EXPORT int(PMPI_##name) parameters __attribute__((alias("counted_" #name)));             \
  HPCR_EXPORT int(MPI_##name) parameters {                                                      \
    return HPCR_UNLIKELY(hpcr_tool.name) ? hpcr_tool.name arguments : counted_##name arguments; \
  }

#endif
