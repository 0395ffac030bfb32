package dev.jetblast.internal.cpu.x86;

import static dev.jetblast.internal.cpu.x86.Assembler.CMOVG;
import static dev.jetblast.internal.cpu.x86.Assembler.CMOVL;
import static dev.jetblast.internal.cpu.x86.Assembler.CMP;
import static dev.jetblast.internal.cpu.x86.Assembler.IMUL;
import static dev.jetblast.internal.cpu.x86.Assembler.JGE;
import static dev.jetblast.internal.cpu.x86.Assembler.JL;
import static dev.jetblast.internal.cpu.x86.Assembler.LEA;
import static dev.jetblast.internal.cpu.x86.Assembler.MOV;
import static dev.jetblast.internal.cpu.x86.Assembler.MOV_STORE;
import static dev.jetblast.internal.cpu.x86.Assembler.R11;
import static dev.jetblast.internal.cpu.x86.Assembler.RAX;
import static dev.jetblast.internal.cpu.x86.Assembler.SUB;

import dev.jetblast.internal.cpu.code.Code;
import dev.jetblast.internal.cpu.code.Instruction;
import dev.jetblast.internal.cpu.code.Op;
import dev.jetblast.internal.cpu.code.Register;

/** Turns code into machine code: integers and jumps here, the rest in {@link VectorTranslator}. */
final class Translator {
  private final Assembler out;
  private final Frame frame;
  private final int components;
  private final VectorTranslator vectors;

  private Translator(Code code, boolean avx512) {
    out = new Assembler(avx512, code.labels());
    frame = new Frame(code, out);
    components = code.components();
    vectors = new VectorTranslator(code, out, frame, avx512);
  }

  static Assembler translate(Code code, boolean avx512) {
    Translator translator = new Translator(code, avx512);
    translator.frame.enter();
    for (Instruction instruction : code.instructions()) {
      translator.translate(instruction);
    }
    translator.frame.leave();
    translator.vectors.finish();
    return translator.out;
  }

  private void translate(Instruction instruction) {
    Register target = instruction.target();
    switch (instruction.op()) {
      case OPERAND -> {
        out.integer(MOV, RAX, Frame.operand(target.operand()));
        out.integer(MOV, R11, Frame.number(target.operand()));
        compute(LEA, target, new Place(true, RAX, R11, frame.shift(target), 0));
      }
      case NUMBER -> compute(MOV, target, Frame.number(instruction.constant()));
      case ADD_INT -> add(instruction);
      case SUBTRACT_INT -> combine(SUB, instruction);
      case MULTIPLY_INT -> multiply(instruction);
      case MIN_INT -> combine(CMOVG, instruction);
      case MAX_INT -> combine(CMOVL, instruction);
      case AND_INT -> {
        compute(MOV, target, frame.integer(instruction.a()));
        out.and(frame.integer(target), Math.toIntExact(instruction.constant()));
      }
      case DISTANCE_TO_LINE -> distanceToLine(instruction);
      case LOAD_INT -> compute(MOV, target, frame.address(instruction));
      case STORE_INT -> {
        out.integer(LEA, RAX, frame.address(instruction));
        out.integer(MOV_STORE, frame.fetch(instruction.c(), R11), Place.memory(RAX, 0));
      }
      case LABEL -> out.label((int) instruction.constant());
      case LOOP -> {
        out.align();
        out.label((int) instruction.constant());
      }
      case JUMP_IF_LESS, JUMP_UNLESS_LESS -> {
        out.integer(CMP, frame.fetch(instruction.a(), RAX), frame.integer(instruction.b()));
        out.jump(instruction.op() == Op.JUMP_IF_LESS ? JL : JGE, (int) instruction.constant());
      }
      case PREFETCH -> out.prefetch(1, frame.address(instruction));
      case PREFETCH_FAR -> out.prefetch(2, frame.address(instruction));
      default -> vectors.translate(instruction);
    }
  }

  private void add(Instruction instruction) {
    Register target = instruction.target();
    Register first = instruction.a();
    Place place = frame.integer(target);
    int constant = Math.toIntExact(instruction.constant() << frame.shift(target));
    if (!first.exists()) {
      out.set(place, constant);
    } else if (instruction.b().exists() || first != target) {
      compute(LEA, target, frame.address(instruction));
    } else if (constant != 0) {
      out.add(place, constant);
    }
  }

  private void distanceToLine(Instruction instruction) {
    int shift = frame.shift(instruction.a());
    out.integer(LEA, RAX, frame.address(instruction));
    out.multiply(RAX, Place.register(RAX), -1);
    out.and(Place.register(RAX), 64 - (components << shift));
    out.shiftRight(Place.register(RAX), shift);
    frame.assign(instruction.target(), RAX);
  }

  private void multiply(Instruction instruction) {
    if (instruction.b().exists()) {
      combine(IMUL, instruction);
    } else {
      int result = resultRegister(instruction.target());
      out.multiply(result, frame.integer(instruction.a()), Math.toIntExact(instruction.constant()));
      frame.assign(instruction.target(), result);
    }
  }

  /** An instruction that only writes its register. */
  private void compute(int opcode, Register target, Place source) {
    int result = resultRegister(target);
    out.integer(opcode, result, source);
    frame.assign(target, result);
  }

  /** An instruction that reads its register too. */
  private void combine(int opcode, Instruction instruction) {
    Place first = frame.integer(instruction.a());
    Place second = frame.integer(instruction.b());
    int own = resultRegister(instruction.target());
    int result = second.is(own) ? RAX : own;
    if (!first.is(result)) {
      out.integer(MOV, result, first);
    }
    if (opcode == CMOVG || opcode == CMOVL) {
      out.integer(CMP, result, second);
    }
    out.integer(opcode, result, second);
    frame.assign(instruction.target(), result);
  }

  private int resultRegister(Register target) {
    Place place = frame.integer(target);
    return place.isMemory() ? RAX : place.base();
  }
}
