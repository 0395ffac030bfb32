package dev.jetblast.internal.cpu.portable;

import static dev.jetblast.internal.cpu.portable.Locals.SEGMENT;
import static java.lang.constant.ConstantDescs.BSM_CLASS_DATA_AT;
import static java.lang.constant.ConstantDescs.CD_int;
import static java.lang.constant.ConstantDescs.CD_long;
import static java.lang.constant.ConstantDescs.CD_void;
import static java.lang.constant.ConstantDescs.DEFAULT_NAME;

import dev.jetblast.internal.cpu.code.Code;
import dev.jetblast.internal.cpu.code.Instruction;
import dev.jetblast.internal.cpu.code.Op;
import dev.jetblast.internal.cpu.code.Register;
import dev.jetblast.internal.cpu.code.Span;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.TypeKind;
import java.lang.constant.ClassDesc;
import java.lang.constant.DynamicConstantDesc;
import java.lang.constant.MethodTypeDesc;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Turns vector instructions into calls of the Vector API, for code whose operands are all stored in
 * its arithmetic type. Everything is in one method, since a vector that passed through a call that
 * the JIT did not inline would become an object.
 */
final class VectorApiWriter {
  private static final String PACKAGE = "jdk.incubator.vector";
  private static final ClassDesc VECTOR = ClassDesc.of(PACKAGE, "Vector");
  private static final ClassDesc SPECIES = ClassDesc.of(PACKAGE, "VectorSpecies");
  private static final ClassDesc MASK = ClassDesc.of(PACKAGE, "VectorMask");
  private static final ClassDesc SHUFFLE = ClassDesc.of(PACKAGE, "VectorShuffle");
  private static final ClassDesc OPERATORS = ClassDesc.of(PACKAGE, "VectorOperators");
  private static final ClassDesc BINARY = OPERATORS.nested("Binary");
  private static final ClassDesc ORDER = ClassDesc.of("java.nio.ByteOrder");

  private final Code code;
  private final CodeBuilder out;
  private final Locals locals;
  private final List<Object> classData;
  private final List<String> names = new ArrayList<>();
  private final VectorConstants constants;
  private final TypeKind type;
  private final ClassDesc number;
  private final ClassDesc floats;
  private final ClassDesc integers;

  /** Adds the constants that the code needs to the class data. */
  VectorApiWriter(Code code, CodeBuilder out, Locals locals, List<Object> classData) {
    this.code = code;
    this.out = out;
    this.locals = locals;
    this.classData = classData;
    constants = new VectorConstants(code.isDouble(), code.lanes());
    type = code.isDouble() ? TypeKind.DOUBLE : TypeKind.FLOAT;
    number = type.upperBound();
    floats = ClassDesc.of(PACKAGE, code.isDouble() ? "DoubleVector" : "FloatVector");
    integers = ClassDesc.of(PACKAGE, code.isDouble() ? "LongVector" : "IntVector");
  }

  void write(Instruction instruction) {
    Register a = instruction.a();
    Register b = instruction.b();
    int constant = (int) instruction.constant();
    switch (instruction.op()) {
      case LOAD -> load(instruction);
      case STORE -> store(instruction);
      case BROADCAST -> {
        pushSpecies();
        locals.loadComponent(instruction, 0);
        create("broadcast", SPECIES, number);
      }
      case FACTOR -> {
        pushSpecies();
        locals.loadNumber(constant);
        ScalarWriter.fromBits(out, true).conversion(TypeKind.DOUBLE, type);
        create("broadcast", SPECIES, number);
      }
      case RESULT -> {
        out.aload(Locals.NUMBERS).loadConstant(constant);
        pushLane(a, 0);
        ScalarWriter.toBits(out.conversion(type, TypeKind.DOUBLE), true).lastore();
      }
      case TO_INT -> {
        pushLane(a, 0);
        out.conversion(type, TypeKind.LONG);
      }
      case CONSTANT -> constant(constant);
      case MOVE -> push(a);
      case ADD -> push(a, b).call("add", VECTOR);
      case SUBTRACT -> push(a, b).call("sub", VECTOR);
      case MULTIPLY -> push(a, b).call("mul", VECTOR);
      case DIVIDE -> push(a, b).call("div", VECTOR);
      case SQRT -> push(a).call("sqrt");
      case ABS -> push(a).call("abs");
      case ADD_PRODUCT -> push(a, b, instruction.c()).call("fma", VECTOR, VECTOR);
      case SUBTRACT_PRODUCT -> {
        push(a).call("neg");
        push(b, instruction.c()).call("fma", VECTOR, VECTOR);
      }
      case SELECT_LESS, SELECT_EQUAL -> {
        push(instruction.d(), instruction.c(), a, b);
        String comparison = instruction.op() == Op.SELECT_LESS ? "lt" : "eq";
        out.invokevirtual(floats, comparison, MethodTypeDesc.of(MASK, VECTOR));
        call("blend", VECTOR, MASK);
      }
      case EXCHANGE -> {
        push(a).pushConstant("exchange" + constant, SHUFFLE, constants.exchange(constant));
        call("rearrange", SHUFFLE);
      }
      case PERMUTE -> {
        String name = "permute" + Long.toHexString(instruction.constant());
        push(a).pushConstant(name, SHUFFLE, constants.shuffle(instruction::source));
        call("rearrange", SHUFFLE);
      }
      case BLEND -> blend(a, b, constant);
      case MASK -> {
        out.lconst_1();
        locals.loadAs(TypeKind.INT, a);
        out.lshl().lconst_1().lsub().lstore(Locals.MASK);
      }
      case BLEND_MASKED -> {
        push(a, b).pushMask();
        call("blend", VECTOR, MASK);
      }
      case AND -> bitwise(instruction, "and");
      case OR -> bitwise(instruction, "or");
      case ADD_BITS -> bitwise(instruction, "add");
      case SHIFT_LEFT -> bitwise(instruction, "LSHL");
      case SHIFT_RIGHT -> bitwise(instruction, "LSHR");
      default -> throw new IllegalArgumentException("this back end has no " + instruction.op());
    }
    if (instruction.target().exists()) {
      locals.store(instruction.target(), 0);
    }
  }

  /** A sum that starts from a constant object may stay an object in each turn of its loop. */
  private void constant(int index) {
    long[] bits = code.constants().get(index);
    double first =
        code.isDouble() ? Double.longBitsToDouble(bits[0]) : Float.intBitsToFloat((int) bits[0]);
    if (Double.isNaN(first) || Arrays.stream(bits).anyMatch(lane -> lane != bits[0])) {
      pushConstant("vector" + index, floats, constants.vector(bits));
      return;
    }
    pushSpecies();
    out.loadConstant(first).conversion(TypeKind.DOUBLE, type);
    create("broadcast", SPECIES, number);
  }

  /** The JIT would leave a constant mask of two lanes as an object. */
  private void blend(Register a, Register b, int chosen) {
    if (code.lanes() > 2) {
      push(a, b).pushConstant("mask" + chosen, MASK, constants.mask(chosen));
      call("blend", VECTOR, MASK);
      return;
    }
    push(a);
    for (int lane = 0; lane < code.lanes(); lane++) {
      if ((chosen >> lane & 1) == 1) {
        out.loadConstant(lane);
        pushLane(b, lane);
        call("withLane", CD_int, number);
      }
    }
  }

  private void load(Instruction load) {
    pushSpecies();
    if (isPartial(load)) {
      create("zero", SPECIES);
      for (int lane = 0; lane < load.lanes(); lane++) {
        out.loadConstant(lane);
        locals.loadComponent(load, lane);
        call("withLane", CD_int, number);
      }
    } else {
      MethodTypeDesc method = MethodTypeDesc.of(floats, pushPlace(load));
      String name = locals.isArray(load.a()) ? "fromArray" : "fromMemorySegment";
      out.invokestatic(floats, name, method.insertParameterTypes(0, SPECIES));
    }
  }

  private void store(Instruction store) {
    if (isPartial(store)) {
      for (int lane = 0; lane < store.lanes(); lane++) {
        int stored = lane;
        locals.storeComponent(store, lane, () -> pushLane(store.c(), stored));
      }
    } else {
      MethodTypeDesc method = MethodTypeDesc.of(CD_void, push(store.c()).pushPlace(store));
      out.invokevirtual(
          floats, locals.isArray(store.a()) ? "intoArray" : "intoMemorySegment", method);
    }
  }

  private boolean isPartial(Instruction access) {
    return access.lanes() != Span.MASKED && access.lanes() < code.lanes();
  }

  /** Pushes the arguments that name some lanes in memory, and returns their types. */
  private List<ClassDesc> pushPlace(Instruction access) {
    locals.loadOperand(access);
    locals.loadAddress(access, 0);
    List<ClassDesc> types = new ArrayList<>();
    if (locals.isArray(access.a())) {
      types.addAll(List.of(number.arrayType(), CD_int));
    } else {
      pushConstant("order", ORDER, ByteOrder.nativeOrder());
      types.addAll(List.of(SEGMENT, CD_long, ORDER));
    }
    if (access.lanes() == Span.MASKED) {
      pushMask();
      types.add(MASK);
    }
    return types;
  }

  private void pushMask() {
    pushSpecies();
    out.lload(Locals.MASK)
        .invokestatic(MASK, "fromLong", MethodTypeDesc.of(MASK, SPECIES, CD_long));
  }

  /** The name is that of a method on two vectors, or of the operator of a shift. */
  private void bitwise(Instruction instruction, String name) {
    MethodTypeDesc view = MethodTypeDesc.of(integers);
    push(instruction.a());
    out.invokevirtual(floats, "viewAsIntegralLanes", view);
    if (instruction.b().exists()) {
      push(instruction.b());
      out.invokevirtual(floats, "viewAsIntegralLanes", view);
      out.invokevirtual(integers, name, MethodTypeDesc.of(integers, VECTOR));
    } else {
      out.getstatic(OPERATORS, name, BINARY).loadConstant(instruction.constant());
      out.invokevirtual(integers, "lanewise", MethodTypeDesc.of(integers, BINARY, CD_long));
    }
    out.invokevirtual(integers, "viewAsFloatingLanes", MethodTypeDesc.of(floats));
  }

  private VectorApiWriter push(Register... vectors) {
    for (Register vector : vectors) {
      locals.load(vector, 0);
    }
    return this;
  }

  private void pushLane(Register vector, int lane) {
    push(vector);
    out.loadConstant(lane).invokevirtual(floats, "lane", MethodTypeDesc.of(number, CD_int));
  }

  private void pushSpecies() {
    pushConstant("species", SPECIES, constants.species());
  }

  private void pushConstant(String name, ClassDesc constantType, Object value) {
    if (!names.contains(name)) {
      names.add(name);
      classData.add(value);
    }
    out.ldc(
        DynamicConstantDesc.ofNamed(
            BSM_CLASS_DATA_AT, DEFAULT_NAME, constantType, names.indexOf(name)));
  }

  private void call(String method, ClassDesc... parameters) {
    out.invokevirtual(floats, method, MethodTypeDesc.of(floats, parameters));
  }

  private void create(String method, ClassDesc... parameters) {
    out.invokestatic(floats, method, MethodTypeDesc.of(floats, parameters));
  }
}
