package dev.jetblast.internal.cpu.portable;

import static java.lang.constant.ConstantDescs.CD_Class;
import static java.lang.constant.ConstantDescs.CD_Object;
import static java.lang.constant.ConstantDescs.CD_long;

import dev.jetblast.internal.cpu.code.Code;
import dev.jetblast.internal.cpu.code.Instruction;
import dev.jetblast.internal.cpu.code.Kernel;
import dev.jetblast.internal.cpu.code.Register;
import dev.jetblast.internal.cpu.code.Storage;
import dev.jetblast.internal.cpu.portable.PortableKernel.Access;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.TypeKind;
import java.lang.constant.ClassDesc;
import java.lang.constant.MethodTypeDesc;
import java.util.List;

/**
 * The local variables of a kernel's method, and the way to its operands. A pointer is an index in
 * components: an int into an array, and a long into a segment.
 */
final class Locals {
  static final ClassDesc SEGMENT = ClassDesc.of("java.lang.foreign.MemorySegment");
  static final int NUMBERS = 1 + Kernel.MOST_OPERANDS;

  /** A long with a bit for each lane. A mask that was kept across a loop would become an object. */
  static final int MASK = NUMBERS + 1;

  private static final ClassDesc OPTIONAL = ClassDesc.of("java.util.Optional");

  private final Code code;
  private final CodeBuilder out;
  private final Access[] accesses;
  private final boolean vectorApi;
  private final int[] slots;

  /** Without the Vector API, a vector takes a variable for each lane. */
  Locals(Code code, CodeBuilder out, Access[] accesses, boolean vectorApi) {
    this.code = code;
    this.out = out;
    this.accesses = accesses;
    this.vectorApi = vectorApi;
    slots = new int[code.registers().size()];
    int next = MASK + 2;
    for (TypeKind type : TypeKind.values()) {
      List<Register> some = code.registers().stream().filter(one -> type(one) == type).toList();
      boolean hasLanes = type == TypeKind.FLOAT || type == TypeKind.DOUBLE;
      int size = type.slotSize() * (hasLanes ? code.lanes() : 1);
      int places = Register.place(some, slots);
      for (Register register : some) {
        slots[register.id()] = next + slots[register.id()] * size;
      }
      next += places * size;
    }
  }

  TypeKind type(Register register) {
    return switch (register.kind()) {
      case INTEGER -> TypeKind.LONG;
      case COUNTER -> TypeKind.INT;
      case POINTER -> isArray(register) ? TypeKind.INT : TypeKind.LONG;
      case F32 -> vectorApi ? TypeKind.REFERENCE : TypeKind.FLOAT;
      case F64 -> vectorApi ? TypeKind.REFERENCE : TypeKind.DOUBLE;
    };
  }

  boolean isArray(Register pointer) {
    return accesses[pointer.operand()] == Access.ARRAY;
  }

  void load(Register register, int lane) {
    out.loadLocal(type(register), slots[register.id()] + lane * type(register).slotSize());
  }

  void store(Register register, int lane) {
    out.storeLocal(type(register), slots[register.id()] + lane * type(register).slotSize());
  }

  void loadAs(TypeKind type, Register integer) {
    load(integer, 0);
    out.conversion(type(integer), type);
  }

  void loadNumber(long index) {
    out.aload(NUMBERS).loadConstant((int) index).laload();
  }

  /** Sets a pointer to its operand's start, and gives the operand's parameter its exact type. */
  void open(Register pointer) {
    int parameter = 1 + pointer.operand();
    loadNumber(pointer.operand());
    if (isArray(pointer)) {
      Storage storage = code.storage(pointer);
      out.aload(parameter).invokeinterface(SEGMENT, "address", MethodTypeDesc.of(CD_long));
      out.loadConstant(shift(pointer)).lshr().ladd().l2i();
      out.aload(parameter).invokeinterface(SEGMENT, "heapBase", MethodTypeDesc.of(OPTIONAL));
      out.invokevirtual(OPTIONAL, "get", MethodTypeDesc.of(CD_Object));
      out.checkcast(ClassDesc.ofDescriptor(storage == Storage.F64 ? "[D" : "[F")).astore(parameter);
    } else if (accesses[pointer.operand()] == Access.NATIVE) {
      out.getstatic(ClassDesc.of(PortableKernel.class.getName()), "NATIVE_SEGMENT", CD_Class);
      out.aload(parameter).invokevirtual(CD_Class, "cast", MethodTypeDesc.of(CD_Object, CD_Object));
      out.checkcast(SEGMENT).astore(parameter);
    }
    store(pointer, 0);
  }

  /** Pushes the array or the segment that an instruction accesses. */
  void loadOperand(Instruction access) {
    out.aload(1 + access.a().operand());
  }

  /** Pushes the index in the array, or the offset in the segment, of a lane of an access. */
  void loadAddress(Instruction access, int lane) {
    Register pointer = access.a();
    sum(type(pointer), pointer, access.b(), access.constant() + lane);
    if (!isArray(pointer)) {
      out.loadConstant(shift(pointer)).lshl();
    }
  }

  /** Pushes the sum of a constant and those of two registers that exist. */
  void sum(TypeKind type, Register first, Register second, long constant) {
    boolean isInt = type == TypeKind.INT;
    if (isInt) {
      out.loadConstant((int) constant);
    } else {
      out.loadConstant(constant);
    }
    for (Register term : List.of(first, second)) {
      if (term.exists()) {
        loadAs(type, term);
        if (isInt) {
          out.iadd();
        } else {
          out.ladd();
        }
      }
    }
  }

  /** Pushes one component of an operand: a float, a double, a long, or the bits of 16 as an int. */
  void loadComponent(Instruction access, int lane) {
    TypeKind type = beginComponent(access, lane);
    if (isArray(access.a())) {
      out.arrayLoad(type);
    } else {
      out.invokeinterface(
          SEGMENT, "get", MethodTypeDesc.of(type.upperBound(), layout(type), CD_long));
    }
  }

  /** Stores the component that the given step pushes. */
  void storeComponent(Instruction access, int lane, Runnable value) {
    TypeKind type = beginComponent(access, lane);
    value.run();
    if (isArray(access.a())) {
      out.arrayStore(type);
    } else {
      ClassDesc none = TypeKind.VOID.upperBound();
      out.invokeinterface(
          SEGMENT, "set", MethodTypeDesc.of(none, layout(type), CD_long, type.upperBound()));
    }
  }

  private TypeKind beginComponent(Instruction access, int lane) {
    TypeKind type =
        switch (code.storage(access.a())) {
          case F16, BF16 -> TypeKind.SHORT;
          case F32 -> TypeKind.FLOAT;
          case F64 -> TypeKind.DOUBLE;
          case INT64 -> TypeKind.LONG;
        };
    loadOperand(access);
    if (!isArray(access.a())) {
      ClassDesc layouts = ClassDesc.of("java.lang.foreign.ValueLayout");
      out.getstatic(layouts, "JAVA_" + type.name() + "_UNALIGNED", layout(type));
    }
    loadAddress(access, lane);
    return type;
  }

  private static ClassDesc layout(TypeKind type) {
    String name = type.upperBound().displayName();
    return ClassDesc.of(
        "java.lang.foreign.ValueLayout$Of" + type.name().charAt(0) + name.substring(1));
  }

  private int shift(Register pointer) {
    return Integer.numberOfTrailingZeros(code.storage(pointer).bytes());
  }
}
