package dev.ludovic.netlib.lapack;

import dev.jetblast.netlib.internal.StandIns;

/**
 * Takes the place of netlib's class of this name, whose three methods are the same from version 3.0
 * to 3.2. Spark asks for the native instance, so Jetblast is that too.
 */
final class InstanceBuilder {
  private static final class Ours {
    static final NativeLAPACK INSTANCE = StandIns.lapack(() -> Theirs.INSTANCE);
  }

  /** No native library is looked for until a routine that Jetblast lacks is called. */
  private static final class Theirs {
    static final LAPACK INSTANCE = chooseAsNetlibDoes();
  }

  private InstanceBuilder() {}

  public static LAPACK lapack() {
    return Ours.INSTANCE;
  }

  public static NativeLAPACK nativeLapack() {
    return Ours.INSTANCE;
  }

  public static JavaLAPACK javaLapack() {
    return F2jLAPACK.getInstance();
  }

  private static LAPACK chooseAsNetlibDoes() {
    if (!Boolean.parseBoolean(
        System.getProperty("dev.ludovic.netlib.lapack.allowNative", "true"))) {
      return javaLapack();
    }
    try {
      return JNILAPACK.getInstance();
    } catch (LinkageError | AssertionError noNativeLibrary) {
      return javaLapack();
    }
  }
}
