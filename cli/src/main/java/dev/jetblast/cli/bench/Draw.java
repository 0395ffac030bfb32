package dev.jetblast.cli.bench;

import java.util.SplittableRandom;

/** The random sizes of one group. They depend on the seed and on its name, not on other groups. */
final class Draw {
  private final SplittableRandom random;

  Draw(long seed, String group) {
    random = new SplittableRandom(new SplittableRandom(seed).nextLong() + group.hashCode());
  }

  /** Log-uniform, with both ends included. */
  long size(long least, long most) {
    double size = Math.exp(random.nextDouble(Math.log(least - 0.5), Math.log(most + 0.5)));
    return Math.clamp(Math.round(size), least, most);
  }

  /** Uniform, from 0 to one less than the count. */
  int index(int count) {
    return random.nextInt(count);
  }

  /** N or T for each of two inputs. */
  String transposes() {
    return (random.nextBoolean() ? "N" : "T") + (random.nextBoolean() ? "N" : "T");
  }
}
