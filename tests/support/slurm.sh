#!/usr/bin/env bash
# Runs a command beside a one-node Slurm of its own: unshare -n -u slurm.sh FOLDER COMMAND...
set -euo pipefail
folder=$1
shift
hostname localhost
ip link set lo up
ip address add 127.0.0.2/8 dev lo # name look-up needs an address other than 127.0.0.1
mkdir "$folder/state" "$folder/spool"
export SLURM_CONF=$folder/slurm.conf
cat >"$SLURM_CONF" <<END
ClusterName=test
SlurmctldHost=localhost(127.0.0.1)
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser=root
AuthInfo=socket=$folder/munge.sock
StateSaveLocation=$folder/state
SlurmdSpoolDir=$folder/spool
SlurmctldPidFile=$folder/ctld.pid
SlurmdPidFile=$folder/d.pid
ProctrackType=proctrack/linuxproc
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SlurmdParameters=config_overrides
SchedulerParameters=batch_sched_delay=0,sched_min_interval=0
MaxArraySize=3
NodeName=localhost NodeAddr=127.0.0.1 CPUs=3
PartitionName=p Nodes=ALL Default=YES
PartitionName=hidden Nodes=ALL Hidden=YES
END

daemons=()
trap 'kill "${daemons[@]}"; wait' EXIT
start() {
  "$@" >>"$folder/daemons.log" 2>&1 &
  daemons=($! "${daemons[@]}")
}
await() {
  for _ in {1..300}; do
    "$@" && return
    sleep 0.1
  done
  cat "$folder/daemons.log" >&2
  return 1
}
node_is_idle() {
  [[ $(sinfo --noheader --format=%T 2>/dev/null) == idle ]]
}

mungekey --create --keyfile="$folder/key"
start munged --foreground --force --key-file="$folder/key" --socket="$folder/munge.sock" \
  --pid-file="$folder/munge.pid" --seed-file="$folder/munge.seed"
await test -S "$folder/munge.sock"
start slurmctld -D -c
start slurmd -D -N localhost
await node_is_idle
"$@"
