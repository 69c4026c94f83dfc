! Two ranks receive in the reverse order of sending. Prints whether values and statuses are right.
! BINDING picks the mpi module (2) or the mpi_f08 module (3).
program queued
#if BINDING == 2
  use mpi
#else
  use mpi_f08
#endif
  implicit none
  integer, parameter :: depth = 20
  integer :: rank, peer, error, i, last, tags(depth)
  integer, asynchronous :: got(depth)
#if BINDING == 2
  integer :: requests(depth), statuses(MPI_STATUS_SIZE, depth)
#else
  type(MPI_Request) :: requests(depth)
  type(MPI_Status) :: statuses(depth)
#endif

  call MPI_Init(error)
  call MPI_Comm_rank(MPI_COMM_WORLD, rank, error)
  peer = 1 - rank
  do i = 1, depth
    call MPI_Irecv(got(i), 1, MPI_INTEGER, MPI_ANY_SOURCE, i, MPI_COMM_WORLD, requests(i), error)
  end do
  do i = depth + 1, 1, -1
    call MPI_Send(i, 1, MPI_INTEGER, peer, i, MPI_COMM_WORLD, error)
  end do
  call MPI_Waitall(depth, requests, statuses, error)
  call MPI_Recv(last, 1, MPI_INTEGER, peer, MPI_ANY_TAG, MPI_COMM_WORLD, MPI_STATUS_IGNORE, error)
#if BINDING == 2
  tags = statuses(MPI_TAG, :)
#else
  tags = statuses%MPI_TAG
#endif
  if (rank == 0) print '(4L1)', all(got == [(i, i = 1, depth)]), all(tags == got), last == depth + 1, &
    all([(requests(i) == MPI_REQUEST_NULL, i = 1, depth)])
  call MPI_Finalize(error)
end program
