! Each of the ten collectives once, on two ranks. Prints those whose result is wrong.
! BINDING picks mpif.h (1), the mpi module (2) or the mpi_f08 module (3).
program collectives
#if BINDING == 2
  use mpi
#elif BINDING == 3
  use mpi_f08
#endif
  implicit none
#if BINDING == 1
  include 'mpif.h'
#endif
  integer :: rank, error, mine(2), got(2), one(1), spaced(4)
  real(8) :: reals(2)

  call MPI_Init(error)
  call MPI_Comm_rank(MPI_COMM_WORLD, rank, error)
  mine = 10 * rank + [1, 2]

  call MPI_Barrier(MPI_COMM_WORLD, error)
  spaced = 10 * rank + [1, 2, 3, 4]
  call MPI_Bcast(spaced(1:3:2), 2, MPI_INTEGER, 1, MPI_COMM_WORLD, error)
  call expect('bcast', all(spaced == [11, 10 * rank + 2, 13, 10 * rank + 4]))
  got = mine
  if (rank == 0) call MPI_Reduce(MPI_IN_PLACE, got, 2, MPI_INTEGER, MPI_SUM, 0, MPI_COMM_WORLD, error)
  if (rank == 1) call MPI_Reduce(mine, got, 2, MPI_INTEGER, MPI_SUM, 0, MPI_COMM_WORLD, error)
  call expect('reduce', rank /= 0 .or. all(got == [12, 14]))
  reals = mine
  call MPI_Allreduce(MPI_IN_PLACE, reals, 2, MPI_DOUBLE_PRECISION, MPI_MAX, MPI_COMM_WORLD, error)
  call expect('allreduce', all(reals == [11, 12]))
  call MPI_Gather(mine(2:2), 1, MPI_INTEGER, got, 1, MPI_INTEGER, 1, MPI_COMM_WORLD, error)
  call expect('gather', rank /= 1 .or. all(got == [2, 12]))
  one = 0
  if (rank == 0) call MPI_Scatter(mine, 1, MPI_INTEGER, one, 1, MPI_INTEGER, 1, MPI_COMM_WORLD, error)
  if (rank == 1) call MPI_Scatter(mine, 1, MPI_INTEGER, MPI_IN_PLACE, 1, MPI_INTEGER, 1, MPI_COMM_WORLD, error)
  call expect('scatter', rank /= 0 .or. one(1) == 11)
  got = mine
  call MPI_Allgather(MPI_IN_PLACE, 0, MPI_DATATYPE_NULL, got, 1, MPI_INTEGER, MPI_COMM_WORLD, error)
  call expect('allgather', all(got == [1, 12]))
  call MPI_Allgatherv(mine, 1, MPI_INTEGER, got, [1, 1], [1, 0], MPI_INTEGER, MPI_COMM_WORLD, error)
  call expect('allgatherv', all(got == [11, 1]))
  got = mine
  call MPI_Alltoall(MPI_IN_PLACE, 1, MPI_INTEGER, got, 1, MPI_INTEGER, MPI_COMM_WORLD, error)
  call expect('alltoall', all(got == rank + [1, 11]))
  call MPI_Reduce_scatter_block(mine, one, 1, MPI_INTEGER, MPI_SUM, MPI_COMM_WORLD, error)
  call expect('reduce_scatter_block', one(1) == 12 + 2 * rank)

  if (rank == 0) print '(A)', 'done'
  call MPI_Finalize(error)
contains
  subroutine expect(name, is_right)
    character(*), intent(in) :: name
    logical, intent(in) :: is_right
    if (.not. is_right .or. error /= MPI_SUCCESS) print '(2A)', name, ' is wrong'
  end subroutine
end program
