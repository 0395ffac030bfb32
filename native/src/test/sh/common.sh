# Sourced by the proofs, whose first argument is the path of libjetblast.so.
set -euo pipefail
export LC_ALL=C
# A JVM announces these on standard error, where the tests expect silence.
unset JAVA_TOOL_OPTIONS _JAVA_OPTIONS
tests=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
library=$(readlink -f "$1")
folder=$(dirname "$library")
multiarch=$(${CC:-cc} -print-multiarch)
# The reference BLAS and its test programs, as Debian installs them.
netlib=${NETLIB:-/usr/lib/$multiarch/blas}
# The same for LAPACK.
lapack=${LAPACK:-/usr/lib/$multiarch/lapack}
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
# The user's own profiles and cache stay out of it.
export JETBLAST_HOME=${JETBLAST_HOME:-$folder/../home}

fail() {
  echo "FAILED: $*"
  touch "$work/failed"
}

# expect STATUS OUTPUT ERROR COMMAND... where OUTPUT and ERROR are patterns for the whole streams.
expect() {
  local status=0
  { "${@:4}" >"$work/output" 2>"$work/error"; } 2>/dev/null || status=$?
  if [[ $status != "$1" || $(<"$work/output") != $2 || $(<"$work/error") != $3 ]]; then
    fail "${*:4} ended with status $status, and wrote:"
    cat "$work/output" "$work/error"
  fi
}

# With QUICK=1 a program ends before the JVM's optimising compiler has paid off.
shorten_jit_if_quick() { [ "${QUICK:-0}" = 0 ] || export JAVA_TOOL_OPTIONS=-XX:TieredStopAtLevel=1; }

exported() { nm -D --defined-only "$1" | awk '{ print $3 }' | sort; }
imported() { nm -D --undefined-only "$1" | awk '{ print $2 }' | sort; }

# in_parallel FUNCTION ARGUMENT... runs the function on each argument, $JOBS at a time.
in_parallel() {
  local argument
  for argument in "${@:2}"; do
    while [ "$(jobs -rp | wc -l)" -ge "${JOBS:-$(nproc)}" ]; do wait -n || true; done
    { ("$1" "$argument") & wait $! || fail "$argument could not be judged"; } &
  done
  wait
}

finish() {
  [ ! -e "$work/failed" ]
}
