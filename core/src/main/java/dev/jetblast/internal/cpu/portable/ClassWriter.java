package dev.jetblast.internal.cpu.portable;

import static dev.jetblast.internal.cpu.portable.Locals.SEGMENT;
import static java.lang.classfile.ClassFile.ACC_PUBLIC;
import static java.lang.constant.ConstantDescs.CD_Object;
import static java.lang.constant.ConstantDescs.CD_long;
import static java.lang.constant.ConstantDescs.CD_void;
import static java.lang.constant.ConstantDescs.INIT_NAME;
import static java.lang.constant.ConstantDescs.MTD_void;

import dev.jetblast.internal.cpu.code.Code;
import dev.jetblast.internal.cpu.code.Instruction;
import dev.jetblast.internal.cpu.code.Kernel;
import dev.jetblast.internal.cpu.code.Op;
import dev.jetblast.internal.cpu.code.Register;
import dev.jetblast.internal.cpu.portable.PortableKernel.Access;
import java.lang.classfile.ClassFile;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.Label;
import java.lang.classfile.Opcode;
import java.lang.classfile.TypeKind;
import java.lang.constant.ClassDesc;
import java.lang.constant.MethodTypeDesc;
import java.lang.invoke.MethodHandles;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;

/**
 * Turns code into a hidden class: integers and jumps here, and vectors in {@link VectorApiWriter}
 * or {@link ScalarWriter}.
 */
final class ClassWriter {
  static final ClassDesc MATH = ClassDesc.of("java.lang.Math");

  private static final MethodTypeDesc RUN =
      MethodTypeDesc.of(CD_void, SEGMENT, SEGMENT, SEGMENT, SEGMENT, SEGMENT, CD_long.arrayType());

  private final CodeBuilder out;
  private final Locals locals;
  private final Label[] labels;
  private final Consumer<Instruction> vectors;

  private ClassWriter(
      Code code, CodeBuilder out, Access[] accesses, boolean fuses, List<Object> classData) {
    this.out = out;
    int width = code.lanes() * (code.isDouble() ? Double.BYTES : Float.BYTES);
    boolean vectorApi = code.lanes() > code.components() && width >= PortableTarget.NARROWEST;
    if (vectorApi && QuickCompiler.mayGiveUpOn(code)) {
      QuickCompiler.keepOut(out);
    }
    locals = new Locals(code, out, accesses, vectorApi);
    labels = new Label[code.labels()];
    Arrays.setAll(labels, _ -> out.newLabel());
    vectors =
        vectorApi
            ? new VectorApiWriter(code, out, locals, classData)::write
            : new ScalarWriter(code, out, locals, fuses)::write;
  }

  static Kernel define(Code code, Access[] accesses, boolean fuses) {
    List<Object> classData = new ArrayList<>();
    Consumer<CodeBuilder> run =
        out -> {
          ClassWriter writer = new ClassWriter(code, out, accesses, fuses, classData);
          code.instructions().forEach(writer::write);
          out.return_();
        };
    Consumer<CodeBuilder> constructor =
        out -> out.aload(0).invokespecial(CD_Object, INIT_NAME, MTD_void).return_();
    byte[] bytes =
        ClassFile.of()
            .build(
                ClassDesc.of(ClassWriter.class.getPackageName(), "Loop"),
                type ->
                    type.withInterfaceSymbols(ClassDesc.of(Kernel.class.getName()))
                        .withMethodBody(INIT_NAME, MTD_void, ACC_PUBLIC, constructor)
                        .withMethodBody("run", RUN, ACC_PUBLIC, run));
    try {
      return (Kernel)
          MethodHandles.lookup()
              .defineHiddenClassWithClassData(bytes, List.copyOf(classData), true)
              .lookupClass()
              .getConstructor()
              .newInstance();
    } catch (ReflectiveOperationException impossible) {
      throw new LinkageError("a kernel's class has no constructor", impossible);
    }
  }

  private void write(Instruction instruction) {
    Register target = instruction.target();
    switch (instruction.op()) {
      case OPERAND -> locals.open(target);
      case NUMBER -> {
        locals.loadNumber(instruction.constant());
        locals.store(target, 0);
      }
      case ADD_INT -> {
        locals.sum(locals.type(target), instruction.a(), instruction.b(), instruction.constant());
        locals.store(target, 0);
      }
      case SUBTRACT_INT, MULTIPLY_INT, MIN_INT, MAX_INT, AND_INT -> combine(instruction);
      case LOAD_INT -> {
        locals.loadComponent(instruction, 0);
        locals.store(target, 0);
      }
      case STORE_INT ->
          locals.storeComponent(
              instruction, 0, () -> locals.loadAs(TypeKind.LONG, instruction.c()));
      case LABEL, LOOP -> out.labelBinding(labels[(int) instruction.constant()]);
      case JUMP_IF_LESS, JUMP_UNLESS_LESS -> jump(instruction);
      case PREFETCH, PREFETCH_FAR -> {}
      default -> vectors.accept(instruction);
    }
  }

  private void combine(Instruction instruction) {
    locals.loadAs(TypeKind.LONG, instruction.a());
    if (instruction.b().exists()) {
      locals.loadAs(TypeKind.LONG, instruction.b());
    } else {
      out.loadConstant(instruction.constant());
    }
    MethodTypeDesc extreme = MethodTypeDesc.of(CD_long, CD_long, CD_long);
    switch (instruction.op()) {
      case SUBTRACT_INT -> out.lsub();
      case MULTIPLY_INT -> out.lmul();
      case AND_INT -> out.land();
      case MIN_INT -> out.invokestatic(MATH, "min", extreme);
      default -> out.invokestatic(MATH, "max", extreme);
    }
    locals.store(instruction.target(), 0);
  }

  private void jump(Instruction instruction) {
    boolean ifLess = instruction.op() == Op.JUMP_IF_LESS;
    Label label = labels[(int) instruction.constant()];
    boolean ints =
        locals.type(instruction.a()) == TypeKind.INT
            && locals.type(instruction.b()) == TypeKind.INT;
    locals.loadAs(ints ? TypeKind.INT : TypeKind.LONG, instruction.a());
    locals.loadAs(ints ? TypeKind.INT : TypeKind.LONG, instruction.b());
    if (ints) {
      out.branch(ifLess ? Opcode.IF_ICMPLT : Opcode.IF_ICMPGE, label);
    } else {
      out.lcmp().branch(ifLess ? Opcode.IFLT : Opcode.IFGE, label);
    }
  }
}
