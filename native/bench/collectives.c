#include "bench/collectives.h"

static void barrier(const mpi_functions *mpi, const call_arguments *with) {
  mpi->Barrier(with->comm);
}

static void bcast(const mpi_functions *mpi, const call_arguments *with) {
  mpi->Bcast(with->is_root ? with->input : with->output, with->count, with->type, with->root,
             with->comm);
}

static void reduce(const mpi_functions *mpi, const call_arguments *with) {
  mpi->Reduce(with->input, with->output, with->count, with->type, with->op, with->root, with->comm);
}

static void allreduce(const mpi_functions *mpi, const call_arguments *with) {
  mpi->Allreduce(with->input, with->output, with->count, with->type, with->op, with->comm);
}

static void gather(const mpi_functions *mpi, const call_arguments *with) {
  mpi->Gather(with->input, with->count, with->type, with->output, with->count, with->type,
              with->root, with->comm);
}

static void scatter(const mpi_functions *mpi, const call_arguments *with) {
  mpi->Scatter(with->input, with->count, with->type, with->output, with->count, with->type,
               with->root, with->comm);
}

static void allgather(const mpi_functions *mpi, const call_arguments *with) {
  mpi->Allgather(with->input, with->count, with->type, with->output, with->count, with->type,
                 with->comm);
}

static void allgatherv(const mpi_functions *mpi, const call_arguments *with) {
  mpi->Allgatherv(with->input, with->count, with->type, with->output, with->counts,
                  with->displacements, with->type, with->comm);
}

static void alltoall(const mpi_functions *mpi, const call_arguments *with) {
  mpi->Alltoall(with->input, with->count, with->type, with->output, with->count, with->type,
                with->comm);
}

static void reduce_scatter_block(const mpi_functions *mpi, const call_arguments *with) {
  mpi->Reduce_scatter_block(with->input, with->output, with->count, with->type, with->op,
                            with->comm);
}

const collective collectives[HPCR_COLLECTIVE_COUNT] = {
    [HPCR_BARRIER] = {.call = barrier},
    [HPCR_BCAST] = {.call = bcast, .direction = FROM_ROOT},
    [HPCR_REDUCE] = {.call = reduce, .direction = TO_ROOT, .reduces = true},
    [HPCR_ALLREDUCE] = {.call = allreduce, .reduces = true},
    [HPCR_GATHER] = {.call = gather, .direction = TO_ROOT, .joins_output = true},
    [HPCR_SCATTER] = {.call = scatter, .direction = FROM_ROOT, .splits_input = true},
    [HPCR_ALLGATHER] = {.call = allgather, .joins_output = true},
    [HPCR_ALLGATHERV] = {.call = allgatherv, .joins_output = true},
    [HPCR_ALLTOALL] = {.call = alltoall, .splits_input = true, .joins_output = true},
    [HPCR_REDUCE_SCATTER_BLOCK] = {.call = reduce_scatter_block,
                                   .reduces = true,
                                   .splits_input = true},
};
