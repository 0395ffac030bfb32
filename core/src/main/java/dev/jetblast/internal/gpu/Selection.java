package dev.jetblast.internal.gpu;

import dev.jetblast.internal.gpu.kernel.Variant;
import java.util.Optional;

/** Overrules the choice of kernels on a queue, to test or to time one of them. */
public interface Selection {
  /** The library's own choice. */
  Selection AUTOMATIC = new Selection() {};

  /** Whether the family may be used. */
  default boolean allows(String family) {
    return true;
  }

  /** Whether the family runs all that it can, also where another would be faster. */
  default boolean insistsOn(String family) {
    return false;
  }

  /** Whether kernels for exact shapes are compiled however little work they have. */
  default boolean alwaysSpecialises() {
    return false;
  }

  /** One of the variant's legal configurations, to use in place of the first. */
  default <C extends Record> Optional<C> configuration(Variant<?, C> variant) {
    return Optional.empty();
  }
}
