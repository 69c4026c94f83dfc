/* What a derived datatype's constructor was given (MPI 4.1, section 5.1.13). */
#ifndef HPCR_COLL_DATA_CONTENTS_H
#define HPCR_COLL_DATA_CONTENTS_H

#include <mpi.h>
#include <stdbool.h>

typedef struct {
  int combiner;
  /* How many there are of each. */
  MPI_Count integers;
  MPI_Count addresses;
  MPI_Count large_counts;
  MPI_Count types;
} hpcr_envelope;

typedef struct {
  hpcr_envelope envelope;
  int *integers;
  MPI_Aint *addresses;
  MPI_Count *large_counts;
  MPI_Datatype *types;
} hpcr_contents;

/* The handle is valid. */
hpcr_envelope hpcr_envelope_of(MPI_Datatype type);

static inline bool hpcr_is_predefined(hpcr_envelope envelope) {
  const int combiner = envelope.combiner;
  return combiner == MPI_COMBINER_NAMED || combiner == MPI_COMBINER_F90_INTEGER ||
         combiner == MPI_COMBINER_F90_REAL || combiner == MPI_COMBINER_F90_COMPLEX;
}

hpcr_contents hpcr_contents_of(MPI_Datatype type, hpcr_envelope envelope);
void hpcr_contents_free(hpcr_contents *contents);

#endif
