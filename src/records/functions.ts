/** These lie outside a rank's wall time, so they have no share of it. */
export function isStartOrEnd(name: string): boolean {
  return name === 'MPI_Init' || name === 'MPI_Init_thread' || name === 'MPI_Finalize';
}
