package dev.jetblast.capi.table;

/** What a parameter stands for. Operands are in the order in which CLBlast checks them. */
public enum Role {
  LAYOUT(101, "RC"),
  TRANS_A(111, "NTC"),
  TRANS_B(111, "NTC"),
  TRIANGLE(121, "UL"),
  DIAGONAL(131, "NU"),
  SIDE(141, "LR"),
  /** Plain or flipped kernels. */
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

  KL(Kind.MARGIN),
  KU(Kind.MARGIN),
  KD(Kind.MARGIN),
  PAD_H(Kind.MARGIN),
  PAD_W(Kind.MARGIN),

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

  IMAGES(Kind.RUN),
  PATCHES(Kind.RUN),
  KERNELS(Kind.RUN),
  RESULTS(Kind.RUN),
  RESULT(Kind.RUN),
  SA(Kind.RUN),
  SB(Kind.RUN),
  SC(Kind.RUN),
  SS(Kind.RUN),
  D1(Kind.RUN),
  D2(Kind.RUN),
  X1(Kind.RUN),
  Y1(Kind.RUN),
  PARAM(Kind.RUN),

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

  /** The roles that are declared, passed and checked alike. */
  public enum Kind {
    OPTION,
    /** A count that CLBlast requires to be positive. */
    SIZE,
    /** A count that may be zero. */
    MARGIN,
    FACTOR,
    MATRIX,
    VECTOR,
    /** Adjacent elements, whose number follows from the routine. */
    RUN,
    OTHER;

    public boolean isOperand() {
      return this == MATRIX || this == VECTOR || this == RUN;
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

  /** An option, whose values CBLAS and CLBlast number from a first code and Fortran spells. */
  Role(int firstCode, String letters) {
    kind = Kind.OPTION;
    this.firstCode = firstCode;
    this.letters = letters;
  }

  public Kind kind() {
    return kind;
  }

  /** The capital letter that an option's value stands for, or 0 if the value is none of its. */
  public char letter(Api api, long value) {
    long index =
        api == Api.FORTRAN
            ? letters.indexOf(Character.toUpperCase((char) value))
            : value - firstCode;
    return index >= 0 && index < letters.length() ? letters.charAt((int) index) : 0;
  }
}
