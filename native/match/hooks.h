/* The matcher stands in hpcr_host, below the counting, so that it also sees the calls that the
 * library's collectives make. It has three tables, and a program pays only for the one in use. */
#ifndef HPCR_MATCH_HOOKS_H
#define HPCR_MATCH_HOOKS_H

#include "match/state.h"

typedef struct {
  hpcr_mpi_functions closed;   /* only what other ranks' matchers rely on */
  hpcr_mpi_functions watching; /* also what gathers evidence */
  hpcr_mpi_functions active;
} hpcr_tables;

/* Each of these sets its table and those after it. */
#define HPCR_HOOK_ACTIVE(name, function) (tables->active.name = (function))
#define HPCR_HOOK_WATCHING(name, function) \
  (tables->watching.name = HPCR_HOOK_ACTIVE(name, function))
#define HPCR_HOOK_ALWAYS(name, function) (tables->closed.name = HPCR_HOOK_WATCHING(name, function))

#ifdef HPCR_LARGE_COUNTS
#define HPCR_IF_LARGE(...) __VA_ARGS__
#else
#define HPCR_IF_LARGE(...)
#endif

void hpcr_hook_blocking_calls(hpcr_tables *tables);
void hpcr_hook_receives(hpcr_tables *tables);
void hpcr_hook_probes(hpcr_tables *tables);
void hpcr_hook_sends(hpcr_tables *tables);
void hpcr_hook_exchanges(hpcr_tables *tables);
void hpcr_hook_requests(hpcr_tables *tables);
void hpcr_hook_completions(hpcr_tables *tables);
void hpcr_hook_lifetimes(hpcr_tables *tables);
void hpcr_hook_constructors(hpcr_tables *tables);

void hpcr_hooks_install(void);

/* Puts the right table in place, after a change that may have begun or ended the matcher's work. */
void hpcr_hooks_update(void);

#endif
