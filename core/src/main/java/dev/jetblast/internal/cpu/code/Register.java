package dev.jetblast.internal.cpu.code;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/** A variable of {@link Code}. There may be any number, and a back end gives each a place. */
public final class Register {
  /** What a register holds. */
  public enum Kind {
    INTEGER,
    /** An integer that fits 32 bits, which is what the JIT wants of a loop's counter. */
    COUNTER,
    POINTER,
    F32,
    F64
  }

  public static final Register NONE = new Register(-1, Kind.INTEGER, -1, 0);

  private final int id;
  private final Kind kind;
  private final int operand;

  /** The instruction that first writes it. */
  final int first;

  /** The first instruction whose target may take its place. */
  int end;

  /** How often it is used, with each loop around a use counting as several times. */
  long uses;

  Register(int id, Kind kind, int operand, int first) {
    this.id = id;
    this.kind = kind;
    this.operand = operand;
    this.first = first;
    end = first + 1;
  }

  /** Its index in {@link Code#registers}. */
  public int id() {
    return id;
  }

  public Kind kind() {
    return kind;
  }

  /** The operand that a pointer points into. */
  public int operand() {
    return operand;
  }

  public long uses() {
    return uses;
  }

  public boolean exists() {
    return id >= 0;
  }

  public boolean isVector() {
    return kind == Kind.F32 || kind == Kind.F64;
  }

  /**
   * Gives each register in turn the lowest place that is free throughout its life. In the order of
   * their creation, that takes as few places as are possible.
   *
   * @param places receives the places, by {@link #id}
   * @return how many places are used
   */
  public static int place(List<Register> registers, int[] places) {
    List<BitSet> taken = new ArrayList<>();
    for (Register register : registers) {
      int place = 0;
      while (place < taken.size() && register.livesDuring(taken.get(place))) {
        place++;
      }
      if (place == taken.size()) {
        taken.add(new BitSet());
      }
      taken.get(place).set(register.first, register.end);
      places[register.id] = place;
    }
    return taken.size();
  }

  private boolean livesDuring(BitSet instructions) {
    int next = instructions.nextSetBit(first);
    return next >= 0 && next < end;
  }
}
