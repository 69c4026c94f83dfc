"""Each of the ten collectives once, on two ranks. Prints those whose result is wrong."""
from array import array

from mpi4py import MPI

world = MPI.COMM_WORLD
rank = world.rank


def expect(name, call, wanted, only_on=rank):
    got = array("i", mine)
    call(got)
    if rank == only_on and got.tolist()[: len(wanted)] != wanted:
        print(name, "is wrong:", got)


mine = array("i", [10 * rank + 1, 10 * rank + 2])
first = mine[:1]

world.Barrier()
expect("bcast", lambda got: world.Bcast(got, root=1), [11, 12])
expect("reduce", lambda got: world.Reduce(mine, got, root=1), [12, 14], only_on=1)
expect("allreduce", lambda got: world.Allreduce(MPI.IN_PLACE, got, MPI.MAX), [11, 12])
expect("gather", lambda got: world.Gather(first, got, root=1), [1, 11], only_on=1)
expect("scatter", lambda got: world.Scatter(mine, [got, 1, MPI.INT], root=1), [11 + rank])
expect("allgather", lambda got: world.Allgather(MPI.IN_PLACE, got), [1, 12])
expect("allgatherv", lambda got: world.Allgatherv(first, [got, [1, 1], [1, 0], MPI.INT]), [11, 1])
expect("alltoall", lambda got: world.Alltoall(mine, got), [1 + rank, 11 + rank])
expect("reduce_scatter_block", lambda got: world.Reduce_scatter_block(MPI.IN_PLACE, got), [12 + 2 * rank])

if rank == 0:
    print("done")
