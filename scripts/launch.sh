# Sourced by the scripts that start Java: launch JAVA ARGUMENT...

launch() {
  local java=$1
  shift
  # The JVM announces the incubating Vector API on every start, and no flag turns that off. Dropping
  # that one line keeps an error message the only thing on standard error.
  set -o pipefail
  {
    "$java" --add-modules jdk.incubator.vector --enable-native-access=ALL-UNNAMED "$@" 2>&1 >&3 3>&- |
      drop_incubator_notice >&2
  } 3>&1
}

drop_incubator_notice() {
  local line
  while IFS= read -r line; do
    case $line in
      "WARNING: Using incubator modules"*) break ;;
      *) printf '%s\n' "$line" ;;
    esac
  done
  cat
}
