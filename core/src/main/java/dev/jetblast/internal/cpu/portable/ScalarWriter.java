package dev.jetblast.internal.cpu.portable;

import static dev.jetblast.internal.cpu.portable.ClassWriter.MATH;
import static java.lang.constant.ConstantDescs.CD_Double;
import static java.lang.constant.ConstantDescs.CD_Float;
import static java.lang.constant.ConstantDescs.CD_double;
import static java.lang.constant.ConstantDescs.CD_float;
import static java.lang.constant.ConstantDescs.CD_int;
import static java.lang.constant.ConstantDescs.CD_long;
import static java.lang.constant.ConstantDescs.CD_short;

import dev.jetblast.internal.cpu.code.Code;
import dev.jetblast.internal.cpu.code.Instruction;
import dev.jetblast.internal.cpu.code.Op;
import dev.jetblast.internal.cpu.code.Register;
import dev.jetblast.internal.cpu.code.Storage;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.Label;
import java.lang.classfile.Opcode;
import java.lang.classfile.TypeKind;
import java.lang.classfile.instruction.OperatorInstruction;
import java.lang.constant.ClassDesc;
import java.lang.constant.MethodTypeDesc;

/** Turns vector instructions into plain bytecode, lane by lane. */
final class ScalarWriter {
  private final Code code;
  private final CodeBuilder out;
  private final Locals locals;
  private final boolean fuses;

  /** Of the instruction at hand. */
  private boolean isDouble;

  ScalarWriter(Code code, CodeBuilder out, Locals locals, boolean fuses) {
    this.code = code;
    this.out = out;
    this.locals = locals;
    this.fuses = fuses;
  }

  void write(Instruction instruction) {
    Register target = instruction.target();
    switch (instruction.op()) {
      case STORE -> {
        for (int lane = 0; lane < instruction.lanes(); lane++) {
          int stored = lane;
          locals.storeComponent(instruction, lane, () -> pushForStorage(instruction, stored));
        }
      }
      case RESULT -> {
        out.aload(Locals.NUMBERS).loadConstant((int) instruction.constant());
        locals.loadAs(TypeKind.DOUBLE, instruction.a());
        toBits(out, true).lastore();
      }
      case TO_INT -> {
        locals.loadAs(TypeKind.LONG, instruction.a());
        locals.store(target, 0);
      }
      default -> {
        // All lanes are computed before any is stored, since the target may be an input.
        isDouble = target.kind() == Register.Kind.F64;
        for (int lane = 0; lane < code.lanes(); lane++) {
          push(instruction, lane);
        }
        for (int lane = code.lanes() - 1; lane >= 0; lane--) {
          locals.store(target, lane);
        }
      }
    }
  }

  private void push(Instruction instruction, int lane) {
    Register a = instruction.a();
    Register b = instruction.b();
    int constant = (int) instruction.constant();
    TypeKind type = isDouble ? TypeKind.DOUBLE : TypeKind.FLOAT;
    ClassDesc number = type.upperBound();
    switch (instruction.op()) {
      case LOAD -> {
        if (lane < instruction.lanes()) {
          pushFromStorage(instruction, lane);
        } else {
          pushConstant(0);
        }
      }
      case BROADCAST -> {
        if (lane == 0) {
          pushFromStorage(instruction, 0);
        } else if (isDouble) {
          out.dup2();
        } else {
          out.dup();
        }
      }
      case FACTOR -> {
        locals.loadNumber(constant);
        fromBits(out, true).conversion(TypeKind.DOUBLE, type);
      }
      case CONSTANT -> pushConstant(code.constants().get(constant)[lane]);
      case MOVE -> locals.load(a, lane);
      case CONVERT -> {
        locals.load(a, lane);
        out.conversion(locals.type(a), type);
      }
      case ADD -> binary(instruction, lane, Opcode.FADD, Opcode.DADD);
      case SUBTRACT -> binary(instruction, lane, Opcode.FSUB, Opcode.DSUB);
      case MULTIPLY -> binary(instruction, lane, Opcode.FMUL, Opcode.DMUL);
      case DIVIDE -> binary(instruction, lane, Opcode.FDIV, Opcode.DDIV);
      case SQRT -> {
        locals.load(a, lane);
        out.conversion(type, TypeKind.DOUBLE);
        out.invokestatic(MATH, "sqrt", MethodTypeDesc.of(CD_double, CD_double));
        out.conversion(TypeKind.DOUBLE, type);
      }
      case ABS -> {
        locals.load(a, lane);
        out.invokestatic(MATH, "abs", MethodTypeDesc.of(number, number));
      }
      case ADD_PRODUCT, SUBTRACT_PRODUCT -> product(instruction, lane, number);
      case SELECT_LESS, SELECT_EQUAL -> select(instruction, lane);
      case EXCHANGE -> locals.load(a, lane ^ constant);
      case PERMUTE -> locals.load(a, instruction.source(lane));
      case BLEND -> locals.load((constant >> lane & 1) == 0 ? a : b, lane);
      case AND -> bitwise(instruction, lane, Opcode.IAND, Opcode.LAND);
      case OR -> bitwise(instruction, lane, Opcode.IOR, Opcode.LOR);
      case ADD_BITS -> bitwise(instruction, lane, Opcode.IADD, Opcode.LADD);
      case SHIFT_LEFT -> bitwise(instruction, lane, Opcode.ISHL, Opcode.LSHL);
      case SHIFT_RIGHT -> bitwise(instruction, lane, Opcode.IUSHR, Opcode.LUSHR);
      default -> throw new IllegalArgumentException("scalar code has no " + instruction.op());
    }
  }

  private void pushConstant(long bits) {
    if (isDouble) {
      out.loadConstant(bits);
    } else {
      out.loadConstant((int) bits);
    }
    fromBits(out, isDouble);
  }

  private void pushFromStorage(Instruction load, int lane) {
    locals.loadComponent(load, lane);
    Storage storage = code.storage(load.a());
    if (storage == Storage.F16) {
      out.invokestatic(CD_Float, "float16ToFloat", MethodTypeDesc.of(CD_float, CD_short));
    } else if (storage == Storage.BF16) {
      fromBits(out.loadConstant(Short.SIZE).ishl(), false);
    }
  }

  private void pushForStorage(Instruction store, int lane) {
    locals.load(store.c(), lane);
    Storage storage = code.storage(store.a());
    if (storage == Storage.F16) {
      out.invokestatic(CD_Float, "floatToFloat16", MethodTypeDesc.of(CD_short, CD_float));
    } else if (storage == Storage.BF16) {
      toBits(out, false).loadConstant(Short.SIZE).ishr();
    }
  }

  private void operate(Opcode forFloats, Opcode forDoubles) {
    out.with(OperatorInstruction.of(isDouble ? forDoubles : forFloats));
  }

  private void binary(Instruction instruction, int lane, Opcode forFloats, Opcode forDoubles) {
    locals.load(instruction.a(), lane);
    locals.load(instruction.b(), lane);
    operate(forFloats, forDoubles);
  }

  private void product(Instruction instruction, int lane, ClassDesc number) {
    locals.load(instruction.a(), lane);
    if (instruction.op() == Op.SUBTRACT_PRODUCT) {
      operate(Opcode.FNEG, Opcode.DNEG);
    }
    locals.load(instruction.b(), lane);
    if (fuses) {
      locals.load(instruction.c(), lane);
      out.invokestatic(MATH, "fma", MethodTypeDesc.of(number, number, number, number));
    } else {
      operate(Opcode.FMUL, Opcode.DMUL);
      locals.load(instruction.c(), lane);
      operate(Opcode.FADD, Opcode.DADD);
    }
  }

  private void select(Instruction instruction, int lane) {
    Label otherwise = out.newLabel();
    Label end = out.newLabel();
    binary(instruction, lane, Opcode.FCMPG, Opcode.DCMPG);
    out.branch(instruction.op() == Op.SELECT_LESS ? Opcode.IFGE : Opcode.IFNE, otherwise);
    locals.load(instruction.c(), lane);
    out.goto_(end).labelBinding(otherwise);
    locals.load(instruction.d(), lane);
    out.labelBinding(end);
  }

  private void bitwise(Instruction instruction, int lane, Opcode forInts, Opcode forLongs) {
    locals.load(instruction.a(), lane);
    toBits(out, isDouble);
    if (instruction.b().exists()) {
      locals.load(instruction.b(), lane);
      toBits(out, isDouble);
    } else {
      out.loadConstant((int) instruction.constant());
    }
    operate(forInts, forLongs);
    fromBits(out, isDouble);
  }

  static CodeBuilder toBits(CodeBuilder out, boolean isDouble) {
    return isDouble
        ? out.invokestatic(CD_Double, "doubleToRawLongBits", MethodTypeDesc.of(CD_long, CD_double))
        : out.invokestatic(CD_Float, "floatToRawIntBits", MethodTypeDesc.of(CD_int, CD_float));
  }

  static CodeBuilder fromBits(CodeBuilder out, boolean isDouble) {
    return isDouble
        ? out.invokestatic(CD_Double, "longBitsToDouble", MethodTypeDesc.of(CD_double, CD_long))
        : out.invokestatic(CD_Float, "intBitsToFloat", MethodTypeDesc.of(CD_float, CD_int));
  }
}
