#ifndef HPCR_MPI_PRELOAD_H
#define HPCR_MPI_PRELOAD_H

/* Takes this library out of LD_PRELOAD and keeps the other entries, so that processes that the
 * program starts do not inherit it. */
void hpcr_drop_preload(void);

#endif
