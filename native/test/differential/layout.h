/* Datatypes that differ in everything but their signature. */
#ifndef HPCR_TEST_DIFFERENTIAL_LAYOUT_H
#define HPCR_TEST_DIFFERENTIAL_LAYOUT_H

#include <mpi.h>

#include "test/differential/dice.h"
#include "test/differential/failure.h"

/* A new, uncommitted type of `atoms` times `atom`, of which `elements` in a row do not overlap. */
MPI_Datatype layout_roll(dice *own, MPI_Datatype atom, int atoms, int elements, note *story);
MPI_Datatype layout_of_negative_extent(dice *own, MPI_Datatype atom, int atoms, note *story);

/* A new, uncommitted type: `type`, moved by `bytes`. */
MPI_Datatype layout_shifted(MPI_Datatype type, MPI_Aint bytes);

MPI_Aint extent_of(MPI_Datatype type);

#endif
