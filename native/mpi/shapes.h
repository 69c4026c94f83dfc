/* What the parameters of MPI's functions mean. functions.txt gives each function its shape, whose
 * macro gets the call to the host and then the parameters in order. It may use the wrapper's
 * `result`, `load` and `call`. Before the call it must have no lasting effect, since frequent.c may
 * yet start again. */
#ifndef HPCR_MPI_SHAPES_H
#define HPCR_MPI_SHAPES_H

#include "mpi/details.h"
#include "mpi/volumes.h"

// clang-format off
#define HPCR_LOADED(HOST, what) load = what; HOST; if (HPCR_UNLIKELY(result != MPI_SUCCESS)) load = HPCR_NO_LOAD
#define HPCR_SIZED(HOST, amount) HPCR_LOADED(HOST, ((hpcr_load){amount, NULL}))
#define HPCR_THEN_BYTES(HOST, amount) HOST; if (HPCR_LIKELY(result == MPI_SUCCESS)) load.bytes = amount
#define HPCR_WITH_STATUS(HOST, status) \
  MPI_Status own_status; \
  if (status == MPI_STATUS_IGNORE) status = &own_status; \
  HPCR_THEN_BYTES(HOST, hpcr_bytes_received(status))

/* Point to point */
#define HPCR_IN_COMM(rank, comm) HPCR_PEER(HPCR_OF_COMMUNICATOR, comm, rank)
#define HPCR_SHAPE_send(HOST, data, count, type, to, tag, comm, ...) \
  HPCR_LOADED(HOST, hpcr_sending(&call, HPCR_BYTES(count, type), HPCR_IN_COMM(to, comm), tag))
#define HPCR_SHAPE_partitioned_send(HOST, data, parts, count, ...) \
  HPCR_SHAPE_send(HOST, data, parts * count, __VA_ARGS__)
#define HPCR_SHAPE_posted_receive(HOST, data, count, type, from, tag, comm, ...) \
  HPCR_LOADED(HOST, hpcr_receiving(&call, HPCR_BYTES(count, type), HPCR_IN_COMM(from, comm), tag))
#define HPCR_SHAPE_partitioned_receive(HOST, data, parts, count, ...) \
  HPCR_SHAPE_posted_receive(HOST, data, parts * count, __VA_ARGS__)
#define HPCR_SHAPE_receive(HOST, data, count, type, from, tag, comm, status) \
  hpcr_receiving(&call, 0, HPCR_IN_COMM(from, comm), tag); HPCR_WITH_STATUS(HOST, status)
#define HPCR_SHAPE_matched_receive(HOST, data, count, type, message, status) \
  HPCR_WITH_STATUS(HOST, status)
#define HPCR_SHAPE_posted_matched_receive(HOST, data, count, type, message, ...) \
  HPCR_SIZED(HOST, message && *message != MPI_MESSAGE_NO_PROC ? hpcr_bytes_of(count, type) : 0)
#define HPCR_SHAPE_probe(HOST, from, tag, comm, ...) \
  hpcr_receiving(&call, 0, HPCR_IN_COMM(from, comm), tag); HOST
#define HPCR_SHAPE_replacement(HOST, data, count, type, to, to_tag, from, from_tag, comm, ...) \
  hpcr_receiving(&call, 0, HPCR_IN_COMM(from, comm), from_tag); \
  HPCR_SHAPE_send(HOST, data, count, type, to, to_tag, comm)
#define HPCR_SHAPE_exchange(HOST, data, count, type, to, tag, out, out_count, out_type, ...) \
  HPCR_SHAPE_replacement(HOST, data, count, type, to, tag, __VA_ARGS__)
#define HPCR_SHAPE_buffer_first(HOST, data, count, type, ...) \
  HPCR_SIZED(HOST, hpcr_bytes_of(count, type))

/* Requests */
#define HPCR_SHAPE_wait(HOST, request, ...) hpcr_waiting(&call, 1, request); HOST
#define HPCR_SHAPE_wait_many(HOST, count, requests, ...) hpcr_waiting(&call, count, requests); HOST
#define HPCR_SHAPE_start(HOST, request) \
  HPCR_LOADED(HOST, request ? hpcr_persistent_load(HPCR_PERSISTENT(*request)) : HPCR_NO_LOAD)
#define HPCR_SHAPE_start_all(HOST, count, requests) \
  HPCR_THEN_BYTES(HOST, hpcr_persistent_start_all(count, requests))
#define HPCR_MADE_REQUEST(request) \
  if (HPCR_LIKELY(result == MPI_SUCCESS)) hpcr_note_request(&call, *request)
#define HPCR_MADE_PERSISTENT_REQUEST(request) \
  HPCR_MADE_REQUEST(request); \
  if (HPCR_LIKELY(result == MPI_SUCCESS)) \
    hpcr_persistent_add(*request, load.bytes, load.flow ? call.to.rank : HPCR_NOBODY)

/* One-sided */
#define HPCR_ACCESS(HOST, fetches, count, type, target, window) \
  HPCR_LOADED(HOST, hpcr_moving(HPCR_BYTES(count, type), HPCR_PEER(HPCR_OF_WINDOW, window, target), fetches))
#define HPCR_SHAPE_put(HOST, data, count, type, target, at, its_count, its_type, window, ...) \
  HPCR_ACCESS(HOST, false, count, type, target, window)
#define HPCR_SHAPE_get(HOST, data, count, type, target, at, its_count, its_type, window, ...) \
  HPCR_ACCESS(HOST, true, count, type, target, window)
#define HPCR_SHAPE_accumulate(HOST, data, count, type, target, at, its_count, its_type, op, ...) \
  HPCR_SHAPE_put(HOST, data, count, type, target, at, its_count, its_type, __VA_ARGS__)
#define HPCR_SHAPE_get_accumulate(HOST, data, count, type, out, out_count, out_type, target, at, \
                                  its_count, its_type, op, window, ...) \
  HPCR_ACCESS(HOST, op == MPI_NO_OP, its_count, its_type, target, window)
#define HPCR_SHAPE_fetch_and_op(HOST, data, out, type, target, at, op, window) \
  HPCR_ACCESS(HOST, op == MPI_NO_OP, 1, type, target, window)
#define HPCR_SHAPE_compare_and_swap(HOST, data, expected, out, type, target, at, window) \
  HPCR_ACCESS(HOST, false, 1, type, target, window)

/* The other forms of the served collectives */
#define HPCR_AS_ONE_BUFFER(HOST, collective, count, type, ...) \
  HPCR_SIZED(HOST, hpcr_collective_bytes(collective, &(hpcr_arguments){ \
    {NULL, count, type}, {NULL, count, type}, __VA_ARGS__}))
#define HPCR_AS_BLOCKS(HOST, collective, in, in_count, in_type, out, out_count, out_type, ...) \
  HPCR_SIZED(HOST, hpcr_collective_bytes(collective, &(hpcr_arguments){ \
    {(void *)in, in_count, in_type}, {out, out_count, out_type}, __VA_ARGS__}))
#define HPCR_SHAPE_bcast(HOST, data, count, type, at, ...) \
  HPCR_AS_ONE_BUFFER(HOST, HPCR_BCAST, count, type, .root = at)
#define HPCR_SHAPE_reduce(HOST, in, out, count, type, op, at, ...) \
  HPCR_AS_ONE_BUFFER(HOST, HPCR_REDUCE, count, type, .root = at)
#define HPCR_SHAPE_reduction(HOST, in, ...) HPCR_SHAPE_buffer_first(HOST, __VA_ARGS__)
#define HPCR_SHAPE_reduce_scatter_block(HOST, in, out, count, type, op, among, ...) \
  HPCR_AS_ONE_BUFFER(HOST, HPCR_REDUCE_SCATTER_BLOCK, count, type, .comm = among)
#define HPCR_SHAPE_gather(HOST, a, b, c, d, e, f, at, ...) \
  HPCR_AS_BLOCKS(HOST, HPCR_GATHER, a, b, c, d, e, f, .root = at)
#define HPCR_SHAPE_scatter(HOST, a, b, c, d, e, f, at, ...) \
  HPCR_AS_BLOCKS(HOST, HPCR_SCATTER, a, b, c, d, e, f, .root = at)
#define HPCR_SHAPE_allgather(HOST, a, b, c, d, e, f, among, ...) \
  HPCR_AS_BLOCKS(HOST, HPCR_ALLGATHER, a, b, c, d, e, f, .comm = among)
#define HPCR_SHAPE_alltoall(HOST, a, b, c, d, e, f, among, ...) \
  HPCR_AS_BLOCKS(HOST, HPCR_ALLTOALL, a, b, c, d, e, f, .comm = among)

/* Collectives with a count for each rank */
#define HPCR_SHAPE_gatherv(HOST, in, count, in_type, out, counts, offsets, out_type, root, comm, ...) \
  HPCR_SIZED(HOST, hpcr_rooted_bytes((hpcr_side){(void *)in, count, in_type}, \
                                          HPCR_BLOCKS(counts, .type = out_type), root, comm))
#define HPCR_SHAPE_allgatherv(HOST, in, count, in_type, out, counts, offsets, out_type, comm, ...) \
  HPCR_SHAPE_gatherv(HOST, in, count, in_type, out, counts, offsets, out_type, HPCR_EVERY_RANK, comm)
#define HPCR_SHAPE_scatterv(HOST, in, counts, offsets, in_type, out, count, out_type, ...) \
  HPCR_SHAPE_gatherv(HOST, out, count, out_type, in, counts, offsets, in_type, __VA_ARGS__)
#define HPCR_TO_EACH(HOST, field, in, counts, in_type, out_counts, out_type, comm) \
  HPCR_SIZED(HOST, hpcr_blocks_bytes(in == MPI_IN_PLACE ? HPCR_BLOCKS(out_counts, .field = out_type) \
                                                             : HPCR_BLOCKS(counts, .field = in_type), \
                                          hpcr_target_count(comm)))
#define HPCR_SHAPE_alltoallv(HOST, in, counts, at, in_type, out, out_counts, out_at, out_type, comm, ...) \
  HPCR_TO_EACH(HOST, type, in, counts, in_type, out_counts, out_type, comm)
#define HPCR_SHAPE_alltoallw(HOST, in, counts, at, in_types, out, out_counts, out_at, out_types, comm, ...) \
  HPCR_TO_EACH(HOST, types, in, counts, in_types, out_counts, out_types, comm)
#define HPCR_SHAPE_reduce_scatter(HOST, in, out, counts, its_type, op, comm, ...) \
  HPCR_SIZED(HOST, hpcr_blocks_bytes(HPCR_BLOCKS(counts, .type = its_type), hpcr_group_size(comm)))
#define HPCR_SHAPE_neighbor_alltoall(HOST, in, each, its_type, out, out_count, out_type, comm, ...) \
  HPCR_SIZED(HOST, hpcr_neighbor_bytes((hpcr_blocks){.count = each, .type = its_type}, comm))
#define HPCR_SHAPE_neighbor_alltoallv(HOST, in, counts, at, in_type, d, e, f, g, comm, ...) \
  HPCR_SIZED(HOST, hpcr_neighbor_bytes(HPCR_BLOCKS(counts, .type = in_type), comm))
#define HPCR_SHAPE_neighbor_alltoallw(HOST, in, counts, at, in_types, d, e, f, g, comm, ...) \
  HPCR_SIZED(HOST, hpcr_neighbor_bytes(HPCR_BLOCKS(counts, .types = in_types), comm))

/* Files */
#define HPCR_SHAPE_file(HOST, file, ...) HPCR_SHAPE_buffer_first(HOST, __VA_ARGS__)
#define HPCR_SHAPE_file_at(HOST, file, offset, ...) HPCR_SHAPE_buffer_first(HOST, __VA_ARGS__)
// clang-format on

#endif
