# The long proofs, for scripts/prove and the bundle: prove JAVA CLASSPATH [PART...]
tests_of() {
  case $1 in
    oclgrind) echo OclgrindTest ;;
    sanitizer) echo SanitizerTest ;;
    threads) echo 'ThreadsTest|QueueTest' ;;
    memory) echo 'FlatMemoryTest|WorkspaceLimitTest|ExhaustionTest' ;;
    faults) echo 'FaultsTest|BrokenDriversTest|SinglePrecisionDeviceTest' ;;
    size) echo 'HugeSizesTest|LargeInputsTest' ;;
    growth) echo GrowthTest ;;
    files) echo 'HostileFilesTest|ProfileTest' ;;
    bindings) echo HeadersTest ;;
    cpu) echo 'BackEndsTest|WorkersTest|CpuLimitsTest|ExactKernelsTest' ;;
    *) return 1 ;;
  esac
}

prove() {
  local java=$1 classes=$2 all=(oclgrind sanitizer threads memory faults size growth files bindings cpu)
  local part start failed=()
  shift 2
  [ $# -gt 0 ] || set -- "${all[@]}"
  for part; do
    tests_of "$part" >/dev/null || { echo "prove: '$part' is not one of ${all[*]}" >&2; return 2; }
  done
  for part; do
    start=$SECONDS
    launch "$java" -Djetblast.long=true -cp "$classes" org.junit.platform.console.ConsoleLauncher execute \
      --disable-banner --disable-ansi-colors --details=tree --fail-if-no-tests --include-engine junit-jupiter \
      --select-package dev.jetblast --include-classname ".*\.($(tests_of "$part"))" || failed+=("$part")
    echo "prove: $part took $((SECONDS - start)) s"
  done
  [ ${#failed[@]} = 0 ] || { echo "prove: FAILED ${failed[*]}"; return 1; }
  echo "prove: nothing failed; the lists above say what was skipped, and why"
}
