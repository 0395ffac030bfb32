# The long proofs, for scripts/prove and the bundle: prove JAVA CLASSPATH [PART...]
tests_of() {
  case $1 in
    oclgrind) echo OclgrindTest ;;
    sanitizer) echo SanitizerTest ;;
    threads) echo 'ThreadsTest|FirstCallsTest|BriefCallsTest|QueueTest' ;;
    memory) echo 'FlatMemoryTest|WorkspaceLimitTest|ExhaustionTest' ;;
    faults) echo 'FaultsTest|BrokenDriversTest|UnprovenDriverTest|SinglePrecisionDeviceTest' ;;
    size) echo 'HugeSizesTest|HugeProblemsTest|LargeInputsTest' ;;
    growth) echo GrowthTest ;;
    files) echo 'HostileFilesTest|ProfileTest' ;;
    bindings) echo HeadersTest ;;
    cpu) echo 'BackEndsTest|WorkersTest|CpuLimitsTest|CollectorTest|ExactKernelsTest' ;;
    drivers) ;;
    *) return 1 ;;
  esac
}

# junit ARGUMENT... runs tests with the $java, $classes, $seed and $properties of its caller.
junit() {
  launch "$java" "-Djetblast.seed=$seed" "${properties[@]}" -cp "$classes" org.junit.platform.console.ConsoleLauncher execute \
    --disable-banner --disable-ansi-colors --fail-if-no-tests --include-engine junit-jupiter "$@"
}

# The .icd files in the folders that JETBLAST_PROVE_DRIVERS lists, or else in the usual places.
opencl_drivers() {
  local folder folders=(/etc/OpenCL/vendors ${CONDA_PREFIX:+"$CONDA_PREFIX/etc/OpenCL/vendors"} /opt/*/etc/OpenCL/vendors)
  [ -z "${JETBLAST_PROVE_DRIVERS:-}" ] || IFS=: read -ra folders <<<"$JETBLAST_PROVE_DRIVERS"
  for folder in "${folders[@]}"; do
    compgen -G "$folder/*.icd" || [ -z "${JETBLAST_PROVE_DRIVERS:-}" ] ||
      echo "prove: *** SKIPPED *** $folder: it has no .icd file" >&2
  done
}

# Runs the conformance suite on the first device of each driver, with the other drivers hidden.
prove_drivers() {
  local drivers=() driver vendors devices status=0 properties=('-Djetblast.types=.*')
  while IFS= read -r driver; do drivers+=("$driver"); done < <(opencl_drivers)
  [ ${#drivers[@]} -gt 0 ] || echo "prove: *** SKIPPED *** drivers: none was found; see JETBLAST_PROVE_DRIVERS in docs/testing.md"
  for driver in "${drivers[@]}"; do
    vendors=$(mktemp -d)
    cp "$driver" "$vendors"
    # The suite itself is the check here, and must also run on a driver that fails the quick one.
    local -x OCL_ICD_VENDORS=$vendors JETBLAST_DEVICE=opencl:0 JETBLAST_DRIVER_CHECK=off
    devices=$(JETBLAST_DEVICE=cpu launch "$java" -cp "$classes" dev.jetblast.cli.Main devices | grep '^opencl') || true
    if [[ $devices == opencl:0* ]]; then
      echo "prove: $driver: $devices"
      junit --details=summary --select-package dev.jetblast.conformance || status=1
    else
      echo "prove: *** SKIPPED *** $driver: ${devices:-listing its devices failed}"
    fi
    rm -r "$vendors"
  done
  return $status
}

prove() {
  local java=$1 classes=$2 all=(oclgrind sanitizer threads memory faults size growth files bindings cpu drivers)
  local part start failed=() seed=${JETBLAST_PROVE_SEED:-$((RANDOM * 32768 + RANDOM))} properties
  shift 2
  [ $# -gt 0 ] || set -- "${all[@]}"
  for part; do
    tests_of "$part" >/dev/null || { echo "prove: '$part' is not one of ${all[*]}" >&2; return 2; }
  done
  echo "prove: JETBLAST_PROVE_SEED=$seed repeats this run"
  for part; do
    start=$SECONDS
    properties=(-Djetblast.long=true)
    [ "$part" != memory ] || properties+=(-Xms2g -Xmx2g -XX:+AlwaysPreTouch)
    if [ "$part" = drivers ]; then
      prove_drivers
    else
      junit --details=tree --select-package dev.jetblast --include-classname ".*\.($(tests_of "$part"))"
    fi || failed+=("$part")
    echo "prove: $part took $((SECONDS - start)) s"
  done
  [ ${#failed[@]} = 0 ] || { echo "prove: FAILED ${failed[*]}"; return 1; }
  echo "prove: nothing failed; the lists above say what was skipped, and why"
}
