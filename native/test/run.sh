#!/bin/sh
# run.sh BUILD MPIEXEC: runs the native tests, each job under a time-out.
set -u
build=$1 mpiexec=$2 passed=0 failed=0 skipped=0

# Open MPI 4 and 5; other MPIs ignore these.
export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_mpi_yield_when_idle=1
export OMPI_MCA_rmaps_base_oversubscribe=1 PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe
# The hosts leak by themselves; communicators_test looks for our leaks.
export ASAN_OPTIONS=detect_leaks=0

check() {
  label=$1
  shift
  if output=$(timeout -k 5 180 "$@" 2>&1 </dev/null); then
    case $output in
      *skipped:*) skipped=$((skipped + 1)) && echo "skip  $label: ${output##*skipped: }" ;;
      *) passed=$((passed + 1)) && echo "ok    $label" ;;
    esac
  else
    failed=$((failed + 1))
    printf 'FAIL  %s\n%s\n' "$label" "$output"
  fi
}

# job RANKS SETTING PROGRAM SCENARIO...; SETTING is NAME=VALUE or -
job() {
  ranks=$1 setting=${2#-} program=$3
  shift 3
  check "$program, $ranks ranks: $* $setting" \
    "$mpiexec" -n "$ranks" env ${setting:+"$setting"} "$build/${program}_test" "$@"
}

check parts "$build/parts_test"
check kernels "$build/kernels_test"
echo "      $output"

forcing=HPCR_COLL_ALLREDUCE_ALGORITHM
for ranks in 2 3 5 8; do job "$ranks" - results sizes back_to_back same_bits types; done
for algorithm in whole slices single_copy; do
  for ranks in 2 3; do job "$ranks" "$forcing=$algorithm" results sizes back_to_back same_bits; done
done
job 2 HPCR_SIMD=portable results types same_bits
job 2 - results beyond_2_gib

for ranks in 2 3; do
  job "$ranks" - communicators memory churn free_does_not_wait intercommunicator progress \
    long_wait_is_counted at_finalize
  job "$ranks" - fallbacks other_ops errors device_buffer no_shared_memory large_count_form
  job "$ranks" "$forcing=single_copy" fallbacks single_copy_denied
done
job 2 - fallbacks reentry
job 2 - communicators threads
job 2 - fallbacks sessions

echo "native: $passed passed, $failed failed, $skipped skipped"
[ "$failed" = 0 ]
