! BINDING picks mpif.h (1), the mpi module (2) or the mpi_f08 module (3).
module answers
  real(8), parameter :: total = 3
end module

program sum
  use answers
#if BINDING == 2
  use mpi
#elif BINDING == 3
  use mpi_f08
#endif
  implicit none
#if BINDING == 1
  include 'mpif.h'
#endif
  integer :: rank, error
  real(8) :: values(100)
  logical :: mine(2), any_rank(2)

  call MPI_Init(error)
  call MPI_Comm_rank(MPI_COMM_WORLD, rank, error)
  values = rank + 1
  mine = [rank == 1, .false.]
  call MPI_Allreduce(MPI_IN_PLACE, values, 100, MPI_DOUBLE_PRECISION, MPI_SUM, MPI_COMM_WORLD, error)
  call MPI_Allreduce(mine, any_rank, 2, MPI_LOGICAL, MPI_LOR, MPI_COMM_WORLD, error)
  if (rank == 0) print '(3L1)', all(values == total), any_rank
  call MPI_Finalize(error)
end program
