// Each of the ten collectives once, on two ranks. Prints those whose result is wrong.
#include <mpi.h>

#include <complex>
#include <iostream>
#include <vector>

using ints = std::vector<int>;

static void expect(const char *name, bool is_right) {
  if (!is_right) std::cout << name << " is wrong\n";
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  MPI_Comm world = MPI_COMM_WORLD;
  int rank = 0;
  MPI_Comm_rank(world, &rank);
  const ints mine{10 * rank + 1, 10 * rank + 2};
  ints got = mine;
  int one = 0;

  MPI_Barrier(world);
  MPI_Bcast(got.data(), 2, MPI_INT, 1, world);
  expect("bcast", got == ints{11, 12});
  MPI_Reduce(mine.data(), got.data(), 2, MPI_INT, MPI_SUM, 1, world);
  expect("reduce", rank != 1 || got == ints{12, 14});
  std::complex<double> product{1.0 + rank, 1.0};
  MPI_Allreduce(MPI_IN_PLACE, &product, 1, MPI_CXX_DOUBLE_COMPLEX, MPI_PROD, world);
  expect("allreduce", product == std::complex<double>{1, 3});
  MPI_Gather(mine.data(), 1, MPI_INT, got.data(), 1, MPI_INT, 0, world);
  expect("gather", rank != 0 || got == ints{1, 11});
  MPI_Scatter(mine.data(), 1, MPI_INT, &one, 1, MPI_INT, 1, world);
  expect("scatter", one == 11 + rank);
  got = mine;
  MPI_Allgather(MPI_IN_PLACE, 0, MPI_DATATYPE_NULL, got.data(), 1, MPI_INT, world);
  expect("allgather", got == ints{1, 12});
  const ints counts{1, 1};
  const ints places{1, 0};
  MPI_Allgatherv(mine.data(), 1, MPI_INT, got.data(), counts.data(), places.data(), MPI_INT, world);
  expect("allgatherv", got == ints{11, 1});
  MPI_Alltoall(mine.data(), 1, MPI_INT, got.data(), 1, MPI_INT, world);
  expect("alltoall", got == ints{1 + rank, 11 + rank});
  MPI_Reduce_scatter_block(mine.data(), &one, 1, MPI_INT, MPI_SUM, world);
  expect("reduce_scatter_block", one == 12 + 2 * rank);

  if (rank == 0) std::cout << "done\n";
  MPI_Finalize();
}
