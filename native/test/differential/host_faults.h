/* The hosts' own faults, which the reference and the calls left to the host must steer around. */
#ifndef HPCR_TEST_DIFFERENTIAL_HOST_FAULTS_H
#define HPCR_TEST_DIFFERENTIAL_HOST_FAULTS_H

#include "test/differential/call.h"

/* Before MPI_Init. */
void host_avoid_faulty_algorithms(void);

bool host_fails_in_place(const call *it);
bool host_fails_on_negative_extents(void);
bool host_fails_on_derived_types(const call *it);
int host_most_atoms(MPI_Datatype atom);

#endif
