package dev.jetblast.internal.gpu.kernel;

import dev.jetblast.internal.driver.DeviceTraits;
import dev.jetblast.internal.operation.Operation;
import java.util.List;

/**
 * A record of all that a kernel knows of an operation at compile time. Operations with equal
 * variants share one compiled kernel.
 *
 * @param <C> a record of the choices that change the speed but not the meaning
 */
public interface Variant<O extends Operation, C extends Record> {
  /** The configurations that are legal on the device, the most promising first. */
  List<C> configurations(DeviceTraits device);

  Source source(C configuration);

  void launch(O operation, C configuration, Launcher launcher);

  /**
   * For a variant of one exact shape: the bytes that the operation moves, which count towards
   * making its compile worthwhile. Otherwise 0. The general kernel runs until that compile is done,
   * so the two must give the same bits.
   */
  default long specialisedBytes(O operation) {
    return 0;
  }
}
