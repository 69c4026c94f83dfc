/** In GB/s, as nccl-tests defines it: what each rank must send, so that rank counts compare. */
export function allreduceBusBandwidth(bytes: number, microseconds: number, ranks: number): number {
  return (bytes / microseconds / 1000) * ((2 * (ranks - 1)) / ranks);
}
