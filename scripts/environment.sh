# Sourced by the other scripts, which set $root. Finds a JDK 25 and defines how to build and run.

is_jdk_25() {
  [ -x "$1/bin/javac" ] && [ -f "$1/release" ] || return 1
  local major
  major=$(sed -n 's/^JAVA_VERSION="\([0-9]*\).*/\1/p' "$1/release")
  [ "${major:-0}" -ge 25 ]
}

find_jdk() {
  local on_path candidate
  on_path=$(readlink -f "$(command -v javac)" 2>/dev/null) || true
  for candidate in "${JAVA_HOME:-}" "${on_path%/bin/javac}" /usr/lib/jvm/* /usr/java/* /opt/java/* \
    /Library/Java/JavaVirtualMachines/*/Contents/Home /opt/homebrew/opt/openjdk*/libexec/openjdk.jdk/Contents/Home \
    "${HOME:-}"/Library/Java/JavaVirtualMachines/*/Contents/Home "${HOME:-}"/.sdkman/candidates/java/* "${HOME:-}"/.jdks/*; do
    if is_jdk_25 "$candidate"; then
      export JAVA_HOME=$candidate
      return
    fi
  done
  echo "jetblast: no JDK 25 or later was found. Install one (from https://adoptium.net, or with" >&2
  echo "'sdk install java 25-tem'), and set JAVA_HOME to it if it is in an unusual place." >&2
  exit 1
}

maven() {
  if ! command -v mvn >/dev/null; then
    echo "jetblast: building needs Maven 3.8 or later ('apt install maven' or 'brew install maven')." >&2
    exit 1
  fi
  # Older Mavens use sun.misc.Unsafe, for which Java 25 would print four lines at every start.
  local options=--sun-misc-unsafe-memory-access=allow
  # A build is as fast with the JIT's first tier alone, and takes half the processor time.
  options+=" -XX:TieredStopAtLevel=1 -XX:+UseSerialGC -XX:+UseCompactObjectHeaders -Xms512m"
  (cd "$root" && MAVEN_OPTS="$options ${MAVEN_OPTS:-}" mvn --batch-mode --no-transfer-progress "$@")
}

can_build_c() {
  local compiler=${CC:-cc}
  [ "$(uname -s)" = Linux ] && command -v "${compiler%% *}" >/dev/null
}

can_build_cpp() {
  local compiler=${CXX:-c++}
  command -v "${compiler%% *}" >/dev/null
}

require_c_compiler() {
  can_build_c && return
  echo "jetblast: the C library needs Linux and a C compiler ('apt install gcc', or set CC)." >&2
  exit 1
}

find_jdk
