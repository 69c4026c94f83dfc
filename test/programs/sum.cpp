#include <mpi.h>

#include <complex>
#include <iostream>
#include <vector>

int main(int argc, char **argv) {
  int rank = 0;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  std::vector<std::complex<double>> values(100, {1.0 + rank, 1.0});
  MPI_Allreduce(MPI_IN_PLACE, values.data(), 100, MPI_CXX_DOUBLE_COMPLEX, MPI_PROD, MPI_COMM_WORLD);
  if (rank == 0) std::cout << values.back() << '\n';
  MPI_Finalize();
}
