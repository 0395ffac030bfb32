package dev.jetblast.internal.cpu.kernel;

/**
 * The key of a {@link Loop} in a cache: up to twelve of its components, packed into a number. A
 * record's own hash code takes tens of milliseconds to link, and is slow until it is compiled.
 */
public record Key(long bits) {
  public static final Key EMPTY = new Key(0);

  private static final int BITS_OF_A_PART = 5;

  /** A number of so many bits, which are mixed from all of the given ones. */
  public static int hash(long bits, int width) {
    return (int) ((bits * 0x9E3779B97F4A7C15L) >>> (Long.SIZE - width));
  }

  /** The part must be less than 32. */
  public Key and(int part) {
    return new Key(bits << BITS_OF_A_PART | part);
  }

  public Key and(boolean part) {
    return and(part ? 1 : 0);
  }

  @SuppressWarnings("EnumOrdinal") // A key does not outlive the process.
  public Key and(Enum<?> part) {
    return and(part.ordinal());
  }
}
