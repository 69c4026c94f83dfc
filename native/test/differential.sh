# shellcheck shell=sh disable=SC2154 # run.sh reads this file, and has set build and mpiexec
# The settings under which differential_test runs. To soak: make test SEED=7 CASES=2000
seed=${SEED:-0} cases=${CASES:-12}

# differential RANKS LABEL SETTINGS [RULES]
differential() {
  seed=$((seed + 1)) rules=${4:-}
  # shellcheck disable=SC2086 # the settings are meant to split
  check "differential, $1 ranks: $2" \
    "$mpiexec" -n "$1" env $3 HPCR_RULES="${rules%;}" "$build/differential_test" "$seed" "$cases"
}

# force ALGORITHM COLLECTIVE...
force() {
  algorithm=$1
  shift
  for name in $(echo "$@" | tr '[:lower:]' '[:upper:]'); do
    printf 'HPCR_COLL_%s_ALGORITHM=%s ' "$name" "$algorithm"
  done
}

# rule LEVEL MIN_BYTES,MAX_BYTES ALGORITHM COLLECTIVE...
rule() {
  level=$1 bytes=$2 algorithm=$3
  shift 3
  for name in "$@"; do printf '%s,%s,1,,%s,%s;' "$name" "$level" "$bytes" "$algorithm"; done
}

# nodes RANKS_PER_NODE [SEGMENT_SIZE]
nodes() { printf 'HPCR_COLL_RANKS_PER_NODE=%s %s' "$1" "${2:+HPCR_COLL_SEGMENT_SIZE=$2 }"; }

# shellcheck disable=SC2086 # the lists of collectives are meant to split
{
  rooted='bcast gather scatter' shared='allreduce allgather allgatherv'
  sliced='alltoall reduce_scatter_block' every="barrier reduce $rooted $shared $sliced"
  copied="$rooted $shared alltoall"

  for ranks in 1 2 3 8; do differential "$ranks" 'built-in rules' ''; done
  for ranks in 2 5; do
    differential "$ranks" 'queue, whole' \
      "$(force tiny barrier; force queue reduce $rooted; force whole $shared; force slices $sliced)"
  done
  for ranks in 2 4; do
    differential "$ranks" 'single_copy, slices' \
      "$(force single_copy $copied; force slices reduce reduce_scatter_block)"
  done
  for ranks in 2 3; do differential "$ranks" streamed "$(force streamed reduce $rooted $shared $sliced)"; done
  differential 3 'algorithms that alternate' "$(force tiny barrier $shared $sliced)" "$(
    rule node 1024,32768 single_copy $copied
    rule node 0,65536 slices reduce allreduce $sliced
    rule node 0,131072 queue reduce $rooted
    rule node 0,131072 whole $shared
    rule node 131073, host bcast allreduce
  )"

  hierarchical=$(force hierarchical $every)
  differential 6 'nodes of 2, built-in rules' "$(nodes 2)"
  differential 4 '2+2' "$(nodes 2)$hierarchical"
  differential 3 '1+1+1' "$(nodes 1 8192)$hierarchical"
  differential 8 '3+3+2' "$(nodes 3 5000)$hierarchical"
  differential 5 '2+2+1, nonblocking' "$(nodes 2 1024)$(force nonblocking $every)" \
    "$(rule comm 0, hierarchical $every)"
  differential 5 '3+2, the host between nodes' "$(nodes 3 16384)$hierarchical" \
    "$(rule leaders 0, host $every; rule node 0, slices reduce)"
  differential 4 '3+1, the host inside nodes' "$(nodes 3 32768)$hierarchical" \
    "$(rule node 0, host $every)"
  differential 4 '2+2, single_copy' "$(nodes 2 65536)$hierarchical" \
    "$(rule node 0, single_copy $rooted; rule leaders 0,4096 host $every)"
  differential 4 '2+2, lanes' "$(nodes 2)$(force lanes allreduce)" \
    "$(rule comm 0,65536 hierarchical $rooted $sliced; rule comm 65537, host bcast reduce)$(rule leaders 0, exchange allreduce)"
  differential 7 '4+3, lanes' "$(nodes 4 4096)$(force lanes allreduce)" \
    "$(rule leaders 0,4096 host allreduce; rule leaders 4097,70000 nonblocking allreduce)"
  differential 5 '2+2+1, tree' "$(nodes 2 4096)$(force tree reduce allreduce reduce_scatter_block)"
  differential 3 'reproducible' HPCR_COLL_REPRODUCIBLE=true
  differential 6 '4+2, reproducible' "$(nodes 4 16384)HPCR_COLL_REPRODUCIBLE=true"
}
