/**
 * BLAS and the main routines of LAPACK on CUDA, OpenCL and the CPU. Start at {@link
 * dev.jetblast.Device}.
 */
@SuppressWarnings("module") // The modules named below are built after this module.
module dev.jetblast {
  requires jdk.management;
  requires static jdk.incubator.vector;
  requires static org.jspecify;

  exports dev.jetblast;
  exports dev.jetblast.tuning;
  exports dev.jetblast.internal.driver to
      dev.jetblast.capi,
      dev.jetblast.cli;
  exports dev.jetblast.internal.standin to
      dev.jetblast.capi,
      dev.jetblast.netlib;
  exports dev.jetblast.internal.standin.lapack to
      dev.jetblast.capi,
      dev.jetblast.netlib;
  exports dev.jetblast.internal.trial to
      dev.jetblast.cli;
  exports dev.jetblast.internal.tuner to
      dev.jetblast.cli;
}
