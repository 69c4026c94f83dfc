/* Two ranks. `deep DEPTH` plays ping-pong behind so many receives, `threads DEPTH` does so under
 * MPI_THREAD_MULTIPLE, and `hang` waits for the wrong tags. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { TRIPS = 300 };
static int rank;

static int play_behind(int depth) {
  const int peer = 1 - rank;
  int *received = calloc((size_t)depth, sizeof *received);
  MPI_Request *requests = calloc((size_t)depth, sizeof *requests);
  int wrong = 0;
  for (int i = 0; i < depth; i++)
    MPI_Irecv(&received[i], 1, MPI_INT, peer, i + 1, MPI_COMM_WORLD, &requests[i]);
  for (int trip = 0; trip < TRIPS; trip++) {
    int got = -1;
    MPI_Sendrecv(&trip, 1, MPI_INT, peer, 0, &got, 1, MPI_INT, peer, 0, MPI_COMM_WORLD,
                 MPI_STATUS_IGNORE);
    wrong += got != trip;
  }
  for (int tag = depth; tag > 0; tag--) MPI_Send(&tag, 1, MPI_INT, peer, tag, MPI_COMM_WORLD);
  for (int i = 0; i < depth; i++) {
    MPI_Wait(&requests[i], MPI_STATUS_IGNORE);
    wrong += received[i] != i + 1;
  }
  free(received);
  free(requests);
  return wrong;
}

static void hang(void) {
  int values[3] = {0};
  MPI_Request requests[2];
  if (rank == 1) {
    for (int tag = 4; tag <= 6; tag++) MPI_Send(values, 1, MPI_INT, 0, tag, MPI_COMM_WORLD);
    for (;;) pause();
  }
  MPI_Irecv(&values[0], 1, MPI_INT, 1, 7, MPI_COMM_WORLD, &requests[0]);
  MPI_Irecv(&values[1], 1, MPI_INT, MPI_ANY_SOURCE, 8, MPI_COMM_WORLD, &requests[1]);
  MPI_Recv(&values[2], 1, MPI_INT, 1, 6, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  puts("waiting");
  fflush(stdout);
  MPI_Wait(&requests[0], MPI_STATUS_IGNORE);
}

int main(int argc, char **argv) {
  int provided = 0;
  const int wanted = strcmp(argv[1], "threads") == 0 ? MPI_THREAD_MULTIPLE : MPI_THREAD_SINGLE;
  MPI_Init_thread(&argc, &argv, wanted, &provided);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  if (strcmp(argv[1], "hang") == 0) hang();
  printf("%d wrong\n", play_behind(atoi(argv[2])));
  fflush(stdout);
  MPI_Finalize();
  return 0;
}
