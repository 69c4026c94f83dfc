#include "match/copies.h"

#include <limits.h>

#include "match/waiting.h"

struct hpcr_copy {
  hpcr_copy *next;
  MPI_Request request;
  _Alignas(max_align_t) char packed[];
};

static hpcr_copy *detached;

#ifdef HPCR_LARGE_COUNTS
typedef MPI_Count byte_count;
#define WIDEST(name) hpcr_bare.name##_c
#else
typedef int byte_count;
#define WIDEST(name) hpcr_bare.name
#endif

/* Packing reports some errors with another class, or to another handler. */
static int check_send(const hpcr_transfer *send) {
  MPI_Request unstarted;
  const int error = HPCR_REQUEST(Send_init, send, &unstarted);
  return error == MPI_SUCCESS ? hpcr_bare.Request_free(&unstarted) : error;
}

static int packed_size(const hpcr_transfer *send, byte_count *bytes) {
  MPI_Count each = 0;
  hpcr_bare.Type_size_x(send->type, &each);
  if (sizeof *bytes == sizeof(int) && each * send->count > INT_MAX)
    hpcr_host_fail("this MPI cannot copy 2 GiB for an exchange; try --set match.mode=off");
  return WIDEST(Pack_size)((byte_count)send->count, send->type, send->comm, bytes);
}

/* MPICH 4 does not pack from MPI_BOTTOM. */
static int pack(const hpcr_transfer *send, char *packed, byte_count room, byte_count *used) {
  const byte_count count = (byte_count)send->count;
  if (send->buffer != MPI_BOTTOM)
    return WIDEST(Pack)(send->buffer, count, send->type, packed, room, used, send->comm);
  MPI_Status status;
  const int error = WIDEST(Sendrecv)(send->buffer, count, send->type, 0, 0, packed, room,
                                     MPI_PACKED, 0, 0, hpcr_private_self, &status);
  return error == MPI_SUCCESS ? WIDEST(Get_count)(&status, MPI_PACKED, used) : error;
}

/* The memory is the host's, which would have made such a copy itself. */
int hpcr_send_copy(const hpcr_transfer *send, hpcr_copy **copy) {
  byte_count room = 0;
  byte_count used = 0;
  int error = check_send(send);
  if (error == MPI_SUCCESS) error = packed_size(send, &room);
  if (error == MPI_SUCCESS)
    error = hpcr_bare.Alloc_mem((MPI_Aint)sizeof **copy + room, MPI_INFO_NULL, (void *)copy);
  if (error != MPI_SUCCESS) return error;
  char *packed = (*copy)->packed;
  if (room) error = pack(send, packed, room, &used);
  if (error == MPI_SUCCESS)
    error = WIDEST(Isend)(packed, used, MPI_PACKED, send->peer, send->tag, send->comm,
                          &(*copy)->request);
  if (error != MPI_SUCCESS) hpcr_bare.Free_mem(*copy);
  return error;
}

int hpcr_finish_copy(hpcr_copy *copy) {
  const int error = hpcr_wait(&copy->request, MPI_STATUS_IGNORE);
  hpcr_bare.Free_mem(copy);
  return error;
}

void hpcr_detach_copy(hpcr_copy *copy) {
  copy->next = detached;
  detached = copy;
  for (hpcr_copy **link = &detached; *link;) {
    hpcr_copy *one = *link;
    int is_sent = 0;
    hpcr_bare.Test(&one->request, &is_sent, MPI_STATUS_IGNORE);
    if (is_sent) {
      *link = one->next;
      hpcr_bare.Free_mem(one);
    } else {
      link = &one->next;
    }
  }
}

void hpcr_finish_detached_copies(void) {
  while (detached) {
    hpcr_copy *copy = detached;
    detached = copy->next;
    hpcr_finish_copy(copy);
  }
}
