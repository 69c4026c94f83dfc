/* The _c forms of MPI 4. */
#ifdef HPCR_LARGE_COUNTS
#define COUNT MPI_Count
#define OFFSET MPI_Aint
#define IS_LARGE true
#define DEFINE(name, ...) HPCR_DEFINE_MPI(name##_c, __VA_ARGS__)
#include "mpi/counted_forms.h"
#endif
