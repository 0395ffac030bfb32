package dev.jetblast.capi.table;

/** What a parameter stands for. Operands are in the order in which CLBlast checks them. */
public enum Role {
  LAYOUT(101, "RC"),
  TRANS_A(111, "NTC"),
  TRANS_B(111, "NTC"),
  TRIANGLE(121, "UL"),
  DIAGONAL(131, "NU"),
  SIDE(141, "LR"),
  /** Cross-correlation (plain) or convolution (flipped). */
  MODE(151, "PF"),

  BATCH_COUNT(Kind.SIZE),
  M(Kind.SIZE),
  N(Kind.SIZE),
  K(Kind.SIZE),
  CHANNELS(Kind.SIZE),
  HEIGHT(Kind.SIZE),
  WIDTH(Kind.SIZE),
  KERNEL_H(Kind.SIZE),
  KERNEL_W(Kind.SIZE),
  STRIDE_H(Kind.SIZE),
  STRIDE_W(Kind.SIZE),
  DILATION_H(Kind.SIZE),
  DILATION_W(Kind.SIZE),
  KERNEL_COUNT(Kind.SIZE),

  KL(Kind.SIZE_OR_ZERO),
  KU(Kind.SIZE_OR_ZERO),
  KD(Kind.SIZE_OR_ZERO),
  PAD_H(Kind.SIZE_OR_ZERO),
  PAD_W(Kind.SIZE_OR_ZERO),

  ALPHA(Kind.FACTOR),
  BETA(Kind.FACTOR),
  COSINE(Kind.FACTOR),
  SINE(Kind.FACTOR),
  START(Kind.FACTOR),

  A(Kind.MATRIX),
  B(Kind.MATRIX),
  C(Kind.MATRIX),

  X(Kind.VECTOR),
  Y(Kind.VECTOR),
  Z(Kind.VECTOR),

  IMAGES(Kind.CONTIGUOUS),
  PATCHES(Kind.CONTIGUOUS),
  KERNELS(Kind.CONTIGUOUS),
  RESULTS(Kind.CONTIGUOUS),
  RESULT(Kind.CONTIGUOUS),
  SA(Kind.CONTIGUOUS),
  SB(Kind.CONTIGUOUS),
  SC(Kind.CONTIGUOUS),
  SS(Kind.CONTIGUOUS),
  D1(Kind.CONTIGUOUS),
  D2(Kind.CONTIGUOUS),
  X1(Kind.CONTIGUOUS),
  Y1(Kind.CONTIGUOUS),
  PARAM(Kind.CONTIGUOUS),

  QUEUE(Kind.OTHER),
  EVENT(Kind.OTHER),
  TEMP_BUFFER(Kind.OTHER),
  TEMP_BYTES(Kind.OTHER),
  DEVICE(Kind.OTHER),
  KERNEL_NAME(Kind.OTHER),
  PRECISION(Kind.OTHER),
  PARAMETER_COUNT(Kind.OTHER),
  PARAMETER_NAMES(Kind.OTHER),
  PARAMETER_VALUES(Kind.OTHER);

  /** Roles of one kind are declared, passed and checked in the same way. */
  public enum Kind {
    OPTION,
    /** A count that CLBlast requires to be positive. */
    SIZE,
    /** A count that may be zero. */
    SIZE_OR_ZERO,
    FACTOR,
    MATRIX,
    VECTOR,
    /** An operand without an increment, whose length follows from the routine. */
    CONTIGUOUS,
    OTHER;

    public boolean isOperand() {
      return this == MATRIX || this == VECTOR || this == CONTIGUOUS;
    }
  }

  private final Kind kind;
  private final int firstCode;
  private final String letters;

  Role(Kind kind) {
    this.kind = kind;
    firstCode = 0;
    letters = "";
  }

  /**
   * An option. CBLAS and CLBlast number its values from the first code; Fortran passes the letters.
   */
  Role(int firstCode, String letters) {
    kind = Kind.OPTION;
    this.firstCode = firstCode;
    this.letters = letters;
  }

  public Kind kind() {
    return kind;
  }

  public int firstCode() {
    return firstCode;
  }

  public String letters() {
    return letters;
  }

  /** The Fortran letter of an option's value, or 0 if the value is not valid. */
  public char letter(Api api, long value) {
    long index =
        api == Api.FORTRAN
            ? letters.indexOf(Character.toUpperCase((char) value))
            : value - firstCode;
    return index >= 0 && index < letters.length() ? letters.charAt((int) index) : 0;
  }
}
