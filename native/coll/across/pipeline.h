/* A call across nodes goes in rounds, each with a window of every block: work inside the nodes, the
 * host's collective between their leaders, and work inside the nodes again. While one round is
 * between nodes, the next is prepared and the last is finished. */
#ifndef HPCR_COLL_ACROSS_PIPELINE_H
#define HPCR_COLL_ACROSS_PIPELINE_H

#include "coll/across/hierarchy.h"
#include "host/host.h"

/* What stays the same throughout a call. */
typedef struct {
  const hpcr_hierarchy *hierarchy;
  const hpcr_call *call;
  hpcr_place root;
  int leader; /* within this node; the root's own lane if it has one */
  bool leads;
  bool is_root;
  hpcr_path between;   /* the algorithm between nodes */
  size_t window_bytes; /* these two are set by `plan` */
  size_t room_bytes;
} hpcr_trip;

typedef struct {
  size_t offset;
  size_t bytes;
  /* Scratch of `room_bytes` each. */
  char *own;
  char *sent;
  char *received;
  /* Scratch for each node, or each rank of this one. */
  int *counts;
  int *offsets;
  char *data; /* for a stage to tell the next where the data is */
  MPI_Request requests[2];
} hpcr_round;

typedef struct {
  void (*plan)(hpcr_trip *trip);
  void (*before)(const hpcr_trip *trip, hpcr_round *round);
  void (*between)(const hpcr_trip *trip, hpcr_round *round); /* only if the rank leads */
  void (*after)(const hpcr_trip *trip, hpcr_round *round);
} hpcr_stages;

extern const hpcr_stages hpcr_barrier_stages, hpcr_bcast_stages, hpcr_reduce_stages,
    hpcr_allreduce_stages, hpcr_lanes_stages, hpcr_gather_stages, hpcr_scatter_stages,
    hpcr_allgather_stages, hpcr_alltoall_stages, hpcr_reduce_scatter_stages;

void hpcr_run_pipeline(const hpcr_hierarchy *hierarchy, hpcr_collective collective,
                       const hpcr_stages *stages, const hpcr_call *call);

/* Plans windows so that `blocks` of them fill a segment. */
void hpcr_plan_windows(hpcr_trip *trip, size_t blocks);

/* Within `between`: calls one of the two functions on the lane. */
#define HPCR_ON_LANE(blocking, nonblocking, ...)                          \
  (trip->between == HPCR_PATH_NONBLOCKING                                 \
       ? nonblocking(__VA_ARGS__, trip->hierarchy->lane, round->requests) \
       : blocking(__VA_ARGS__, trip->hierarchy->lane))

/* The round's window of block 0 as plain memory: the program's own, or else the round's `own`. */
char *hpcr_window_to_read(const hpcr_buffer *buffer, const hpcr_round *round);
char *hpcr_window_to_write(const hpcr_buffer *buffer, const hpcr_round *round);
void hpcr_window_written(const hpcr_buffer *buffer, const hpcr_round *round);

#endif
