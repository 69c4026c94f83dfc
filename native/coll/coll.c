#include "coll/coll.h"

#include <stdio.h>
#include <string.h>

#include "base/device.h"
#include "base/settings.h"
#include "coll/datatypes.h"
#include "coll/select.h"
#include "host/host.h"

hpcr_path hpcr_coll_obstacle = HPCR_PATH_DISABLED;
hpcr_kernels hpcr_kernel_table;

/* HPCR_PATH_DISABLED stands for the host. */
static hpcr_path wanted_algorithm(const hpcr_settings *settings) {
  const char *name = settings->allreduce_algorithm;
  if (!settings->collectives_on) return HPCR_PATH_DISABLED;
  if (!name) return HPCR_PATH_OPEN;
  for (hpcr_path path = HPCR_PATH_TINY; hpcr_path_is_ours(path); path++) {
    if (strcmp(name, hpcr_path_name(path)) == 0) return path;
  }
  if (strcmp(name, "host") != 0)
    fprintf(stderr, "hpcrun: no allreduce algorithm '%s'; using the host's\n", name);
  return HPCR_PATH_DISABLED;
}

/* A wrapper script can give ranks different settings, with which they would not meet, or
 * would disagree on the payload of a NaN. */
static bool is_same_on_all(MPI_Comm comm, int value) {
  const int own[2] = {value, -value};
  int extremes[2];
  return hpcr_host.Allreduce(own, extremes, 2, MPI_INT, MPI_MAX, comm) == MPI_SUCCESS &&
         extremes[0] == -extremes[1];
}

static int stop(MPI_Comm comm, int key, void *value, void *extra) {
  (void)comm;
  (void)key;
  (void)value;
  (void)extra;
  hpcr_coll_obstacle = HPCR_PATH_DISABLED;
  hpcr_teams_release();
  hpcr_host_close();
  return MPI_SUCCESS;
}

/* MPI_Finalize first deletes MPI_COMM_SELF's attributes, newest first. Ours is the oldest, so
 * libraries that run collectives from theirs are still served. */
static void stop_at_finalize(void) {
  int key = MPI_KEYVAL_INVALID;
  PMPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, stop, &key, NULL);
  PMPI_Comm_set_attr(MPI_COMM_SELF, key, NULL);
  PMPI_Comm_free_keyval(&key);
}

const char *hpcr_coll_start(void) {
  const hpcr_settings settings = hpcr_settings_read();
  if (!hpcr_kernels_choose(&hpcr_kernel_table, settings.simd)) {
    fprintf(stderr, "hpcrun: this processor has no '%s' kernels; using the portable ones\n",
            settings.simd);
  }
  MPI_Comm world = hpcr_host_open();
  if (world == MPI_COMM_NULL) return hpcr_kernel_table.name;

  hpcr_forced_algorithm = wanted_algorithm(&settings);
  hpcr_datatypes_init();
  hpcr_device_init(hpcr_host_is_gpu_aware());
  hpcr_teams_init(settings.oversubscribed);
  stop_at_finalize();
  const uint64_t choices =
      hpcr_hash_text(hpcr_forced_algorithm, settings.simd ? settings.simd : "");
  if (!is_same_on_all(world, (int)hpcr_scatter(choices, 30))) {
    hpcr_coll_obstacle = HPCR_PATH_RANKS_DIFFER;
  } else if (hpcr_forced_algorithm != HPCR_PATH_DISABLED) {
    hpcr_coll_obstacle = HPCR_PATH_OPEN;
  }
  return hpcr_kernel_table.name;
}
