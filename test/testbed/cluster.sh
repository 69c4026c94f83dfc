#!/bin/bash
# cluster.sh DIR [slurm]: three throw-away hosts, node1 to node3, for as long as stdin stays open.
# Needs root. Each has its own name, network (eth0 and ib0), /dev/shm, DIR/tmp and DIR/disk, and
# shares all other files. With `slurm`, node1 and node2 are a Slurm cluster and node3 its login host.
#
#   DIR/on HOST COMMAND...   runs a command there
#   DIR/agent HOST LINE      stands in for ssh
#   DIR/pids HOST            lists its processes
set -eu
PATH=$PATH:/usr/sbin:/sbin
dir=$1 net=hpcr$$ hosts=(node1 node2 node3)

take_down() {
  set +e
  for name in switch "${hosts[@]}"; do
    # Only what this script or its users started is inside these namespaces.
    ip netns pids "$net-$name" | xargs -r kill -KILL
    ip netns delete "$net-$name"
  done
  rm -rf "/dev/shm/$net"
}
trap 'take_down 2>/dev/null' EXIT

# plug HOST INTERFACE ADDRESS
plug() {
  ip -n "$net-switch" link add "$1-$2" up master "$2" type veth peer name "$2" netns "$net-$1"
  ip -n "$net-$1" address add "$3/24" dev "$2"
  ip -n "$net-$1" link set "$2" addrgenmode none up
}

make_hosts() {
  ip netns add "$net-switch"
  for interface in eth0 ib0; do ip -n "$net-switch" link add "$interface" up type bridge; done
  mkdir "$dir/tmp" "$dir/disk" "/dev/shm/$net"
  echo '127.0.0.1 localhost' >"$dir/names"
  for host in "${hosts[@]}"; do
    ip netns add "$net-$host"
    ip -n "$net-$host" link set lo up
    plug "$host" eth0 "10.88.0.${host#node}"
    plug "$host" ib0 "10.88.1.${host#node}"
    echo "10.88.0.${host#node} $host" >>"$dir/names"
    mkdir -p "$dir/$host/tmp" "$dir/$host/disk" "/dev/shm/$net/$host"
    ln -s "/dev/shm/$net/$host" "$dir/$host/shm"
  done
}

write_commands() {
  cat >"$dir/settle" <<END
#!/bin/sh -e
hostname "\$1"
mount -n --bind $dir/names /etc/hosts
for own in tmp disk; do mount -n --bind "$dir/\$1/\$own" "$dir/\$own"; done
mount -n --bind "/dev/shm/$net/\$1" /dev/shm
shift
TMPDIR=$dir/tmp exec "\$@"
END
  # From one host, the others' mounts are found only by going back to this script's.
  cat >"$dir/on" <<END
#!/bin/sh
exec nsenter --target $$ --mount --wd=. ip netns exec "$net-\$1" unshare --uts $dir/settle "\$@"
END
  # As with ssh, the line is parsed again, and runs with a new environment, directory and session.
  cat >"$dir/agent" <<END
#!/bin/sh
host=\$1
shift
grep -q " \$host\$" $dir/names || { echo "agent: no route to \$host" >&2; exit 255; }
cd /
exec env -i HOME=$dir PATH=/usr/sbin:/usr/bin:/sbin:/bin setsid --fork --wait $dir/on "\$host" sh -c "\$*"
END
  printf '#!/bin/sh\nexec ip netns pids "%s-%s"\n' "$net" "\$1" >"$dir/pids"
  chmod +x "$dir"/{settle,on,agent,pids}
}

start_slurm() {
  export SLURM_CONF=$dir/slurm.conf
  mkdir "$dir/state"
  cat >"$SLURM_CONF" <<END
ClusterName=hpcr
SlurmctldHost=node3
SlurmUser=root
AuthInfo=socket=$dir/munge.socket
StateSaveLocation=$dir/state
SlurmctldPidFile=$dir/slurmctld.pid
SlurmdPidFile=$dir/%n/slurmd.pid
SlurmdSpoolDir=$dir/%n/spool
TmpFS=$dir/tmp
MailProg=/bin/true
ProctrackType=proctrack/linuxproc
TaskPlugin=task/affinity
SelectType=select/cons_tres
SchedulerParameters=batch_sched_delay=0,sched_min_interval=0
NodeName=node[1-2] $(slurmd -C | head -1 | cut -d' ' -f2-6)
PartitionName=all Nodes=ALL Default=YES State=UP
END
  # Slurm would look for control groups, which these hosts hide.
  echo CgroupPlugin=cgroup/v1 >"$dir/cgroup.conf"
  mungekey --create --keyfile "$dir/munge.key"
  "$dir/on" node3 munged --force --socket "$dir/munge.socket" --key-file "$dir/munge.key" \
    --{pid-file="$dir/munged.pid",log-file="$dir/munged.log",seed-file="$dir/munged.seed"}
  "$dir/on" node3 slurmctld -D &>"$dir/slurmctld.log" &
  for host in node1 node2; do "$dir/on" "$host" slurmd -D &>"$dir/slurmd-$host.log" & done
  disown -a
  until [ "$("$dir/on" node3 timeout 2 sinfo --noheader --format=%D%T 2>/dev/null)" = 2idle ]; do
    [ $SECONDS -lt 60 ] || { tail "$dir"/*.log >&2 && exit 1; }
    sleep 0.2
  done
}

make_hosts
write_commands
[ "${2:-}" != slurm ] || start_slurm
echo ready
cat >/dev/null
