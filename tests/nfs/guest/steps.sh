# shellcheck shell=bash
# What the test's script is made of. A client is a or b.

# Most of an emulated run is MPI's start, which loads fewer libraries with these.
export HWLOC_PLUGINS_PATH=/nonexistent OMPI_MCA_coll=basic,libnbc,self OMPI_MCA_osc=pt2pt

# record NAME COMMAND... keeps what a command printed, its status, and the mounts' counters after it.
record() {
  local status=0
  "${@:2}" >"/run/test/log/$1.out" 2>"/run/test/log/$1.err" </dev/null || status=$?
  echo $status >"/run/test/log/$1.status"
  cat /proc/self/mountstats >"/run/test/log/$1.mounts"
}

# solve CLIENTS RUN FLAG... starts a rank on each of the clients, such as "ab", in their order.
solve() {
  local clients=$1 flags=(--backend cpu "${@:3}")
  if ((${#clients} == 1)); then
    /run/test/larmor-solve "/run/$clients/$2" "${flags[@]}"
    return
  fi
  mpirun --allow-run-as-root --oversubscribe --bind-to none --mca mpi_yield_when_idle 1 \
    --mca pml ob1 --mca btl self,vader --mca plm isolated --mca oob_tcp_if_include lo \
    -n 1 /run/test/larmor-solve "/run/${clients:0:1}/$2" "${flags[@]}" : \
    -n 1 /run/test/larmor-solve "/run/${clients:1:1}/$2" "${flags[@]}"
}

# look CLIENT RUN has the client remember which of a run's files there are, and what they hold.
look() {
  cat "/run/$1/$2"/* "/run/$1/$2"/{bin.cgyro.restart,bin.larmor.restart,out.cgyro.tag}{,.part,.old} &>/dev/null || true
}
