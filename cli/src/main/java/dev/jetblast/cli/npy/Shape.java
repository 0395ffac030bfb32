package dev.jetblast.cli.npy;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The sizes of an array's axes. */
public record Shape(List<Long> sizes) {
  public static Shape of(long... sizes) {
    return new Shape(Arrays.stream(sizes).boxed().toList());
  }

  public int rank() {
    return sizes.size();
  }

  /** The size of an axis counted from the last; 1 if there are fewer, as broadcasting has it. */
  public long fromEnd(int axis) {
    return axis < rank() ? sizes.get(rank() - 1 - axis) : 1;
  }

  /** The number of elements, for a shape whose {@link #bytes} fit. */
  public long size() {
    return sizes.stream().reduce(1L, (product, size) -> product * size);
  }

  /** The bytes of an array, or empty if its axes that are not 0 multiply past 2^63. */
  public OptionalLong bytes(DataType type) {
    try {
      long bytes =
          sizes.stream().filter(size -> size != 0).reduce((long) type.bytes(), Math::multiplyExact);
      return OptionalLong.of(sizes.contains(0L) ? 0 : bytes);
    } catch (ArithmeticException overflow) {
      return OptionalLong.empty();
    }
  }

  public Shape withoutLast(int axes) {
    return new Shape(sizes.subList(0, rank() - axes));
  }

  public Shape followedBy(Shape other) {
    return new Shape(Stream.concat(sizes.stream(), other.sizes.stream()).toList());
  }

  /** The shape that both stretch to, if there is one. */
  public Optional<Shape> broadcastWith(Shape other) {
    List<Long> common = new ArrayList<>();
    for (int axis = Math.max(rank(), other.rank()) - 1; axis >= 0; axis--) {
      long mine = fromEnd(axis);
      long theirs = other.fromEnd(axis);
      if (mine != theirs && mine != 1 && theirs != 1) {
        return Optional.empty();
      }
      common.add(mine == 1 ? theirs : mine);
    }
    return Optional.of(new Shape(common));
  }

  /** The steps in an array of this shape along each axis of a shape that it stretches to. */
  public long[] stridesWithin(Shape stretched, boolean fortranOrder) {
    long[] strides = new long[stretched.rank()];
    long stride = 1;
    for (int turn = 0; turn < rank(); turn++) {
      int axis = fortranOrder ? turn : rank() - 1 - turn;
      strides[stretched.rank() - rank() + axis] = sizes.get(axis) == 1 ? 0 : stride;
      stride *= sizes.get(axis);
    }
    return strides;
  }

  /** Where the strides put the element that comes at an index in row order. */
  public long position(long index, long[] strides) {
    long position = 0;
    long rest = index;
    for (int axis = rank() - 1; axis >= 0; axis--) {
      position += rest % sizes.get(axis) * strides[axis];
      rest /= sizes.get(axis);
    }
    return position;
  }

  /** The Python tuple. */
  @Override
  public String toString() {
    return sizes.stream()
        .map(String::valueOf)
        .collect(Collectors.joining(", ", "(", rank() == 1 ? ",)" : ")"));
  }
}
