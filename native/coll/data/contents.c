#include "coll/data/contents.h"

#include <stdlib.h>

#include "host/host.h"

hpcr_envelope hpcr_envelope_of(MPI_Datatype type) {
  hpcr_envelope envelope = {.combiner = MPI_COMBINER_NAMED};
#ifdef HPCR_LARGE_COUNTS
  /* The int form is an error for a type that was made with large counts. */
  hpcr_host.Type_get_envelope_c(type, &envelope.integers, &envelope.addresses,
                                &envelope.large_counts, &envelope.types, &envelope.combiner);
#else
  int counts[3];
  hpcr_host.Type_get_envelope(type, &counts[0], &counts[1], &counts[2], &envelope.combiner);
  envelope = (hpcr_envelope){envelope.combiner, counts[0], counts[1], 0, counts[2]};
#endif
  return envelope;
}

static void *array_of(MPI_Count count, size_t size) {
  return hpcr_required(calloc((size_t)count + 1, size));
}

hpcr_contents hpcr_contents_of(MPI_Datatype type, hpcr_envelope envelope) {
  const hpcr_contents given = {envelope, array_of(envelope.integers, sizeof(int)),
                               array_of(envelope.addresses, sizeof(MPI_Aint)),
                               array_of(envelope.large_counts, sizeof(MPI_Count)),
                               array_of(envelope.types, sizeof(MPI_Datatype))};
#ifdef HPCR_LARGE_COUNTS
  hpcr_host.Type_get_contents_c(type, envelope.integers, envelope.addresses, envelope.large_counts,
                                envelope.types, given.integers, given.addresses, given.large_counts,
                                given.types);
#else
  hpcr_host.Type_get_contents(type, (int)envelope.integers, (int)envelope.addresses,
                              (int)envelope.types, given.integers, given.addresses, given.types);
#endif
  return given;
}

void hpcr_contents_free(hpcr_contents *contents) {
  for (MPI_Count i = 0; i < contents->envelope.types; i++) {
    if (!hpcr_is_predefined(hpcr_envelope_of(contents->types[i])))
      hpcr_host.Type_free(&contents->types[i]);
  }
  free(contents->integers);
  free(contents->addresses);
  free(contents->large_counts);
  free(contents->types);
}
