package dev.ludovic.netlib.blas;

import dev.jetblast.netlib.internal.StandIns;

/**
 * Takes the place of netlib's class of this name, whose three methods are the same from version 3.0
 * to 3.2. Spark asks for the native instance, so Jetblast is that too.
 */
final class InstanceBuilder {
  /** Each instance has its own holder, so that a failure of one leaves the other usable. */
  private static final class Ours {
    static final NativeBLAS INSTANCE = StandIns.blas(InstanceBuilder::javaBlas);
  }

  private static final class Theirs {
    static final JavaBLAS INSTANCE = fastestInJava();
  }

  private InstanceBuilder() {}

  public static BLAS blas() {
    return Ours.INSTANCE;
  }

  public static NativeBLAS nativeBlas() {
    return Ours.INSTANCE;
  }

  public static JavaBLAS javaBlas() {
    return Theirs.INSTANCE;
  }

  private static JavaBLAS fastestInJava() {
    try {
      return VectorBLAS.getInstance();
    } catch (LinkageError noVectorApi) {
      return Java11BLAS.getInstance();
    }
  }
}
