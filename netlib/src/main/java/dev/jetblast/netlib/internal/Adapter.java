package dev.jetblast.netlib.internal;

import static java.lang.classfile.ClassFile.ACC_FINAL;
import static java.lang.classfile.ClassFile.ACC_PRIVATE;
import static java.lang.classfile.ClassFile.ACC_PUBLIC;
import static java.lang.constant.ConstantDescs.CD_Object;
import static java.lang.constant.ConstantDescs.CD_void;
import static java.lang.constant.ConstantDescs.INIT_NAME;
import static java.lang.constant.ConstantDescs.MTD_void;

import java.lang.classfile.ClassBuilder;
import java.lang.classfile.ClassFile;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.TypeKind;
import java.lang.constant.ClassDesc;
import java.lang.constant.MethodTypeDesc;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/**
 * Writes a class that implements one of netlib's interfaces. It does so at run time, because the
 * 1,400 methods of LAPACK differ between netlib's versions.
 *
 * <p>A routine is written once, without its type letter: {@code dgemm} and {@code sgemm} call the
 * public method {@code gemm} of an object for F64 and of one for F32. There an array of either type
 * is an {@code Object} and a number is a {@code double}. Every array is followed by its offset,
 * which is 0 for netlib's short forms. A method that has no such routine is forwarded.
 *
 * @param <T> the interface
 */
final class Adapter<T> {
  private static final String REST = "rest";
  private static final ClassDesc SUPPLIER = describe(Supplier.class);

  /** A routine, and the index of its object. */
  private record Target(int owner, Method method) {}

  private final ClassDesc self;
  private final Class<T> implemented;
  private final Class<? super T> forwarded;
  private final List<Object> owners = new ArrayList<>();
  private final Map<String, Target> targets = new HashMap<>();
  private final Constructor<?> constructor;

  Adapter(
      String name,
      Class<T> implemented,
      Class<? super T> forwarded,
      List<Object> singles,
      List<Object> doubles) {
    this.implemented = implemented;
    this.forwarded = forwarded;
    self = ClassDesc.of(Adapter.class.getPackageName(), name);
    addTargets("s", singles);
    addTargets("d", doubles);
    try {
      constructor = MethodHandles.lookup().defineClass(write()).getDeclaredConstructors()[0];
    } catch (IllegalAccessException impossible) {
      throw new LinkageError("a class cannot be defined in its own package", impossible);
    }
  }

  /** An instance that forwards to what the supplier gives. */
  T create(Supplier<?> rest) {
    try {
      return implemented.cast(constructor.newInstance(owners.toArray(), rest));
    } catch (ReflectiveOperationException impossible) {
      throw new LinkageError("a constructor that only sets fields has failed", impossible);
    }
  }

  private void addTargets(String letter, List<Object> objects) {
    for (Object owner : objects) {
      for (Method method : owner.getClass().getDeclaredMethods()) {
        if (Modifier.isPublic(method.getModifiers())) {
          Target target = new Target(owners.size(), method);
          String name = method.getName();
          // The letter comes second in isamax. Some, such as lsame and drotg, have their full name.
          targets.put(
              name.equals("iamax") ? "i".concat(letter).concat("amax") : letter.concat(name),
              target);
          targets.put(name, target);
        }
      }
      owners.add(owner);
    }
  }

  private byte[] write() {
    // No method has a branch, so none needs a stack map.
    return ClassFile.of(ClassFile.StackMapsOption.DROP_STACK_MAPS)
        .build(
            self,
            builder -> {
              builder.withFlags(ACC_PUBLIC | ACC_FINAL).withInterfaceSymbols(describe(implemented));
              writeFields(builder);
              for (Method method : forwarded.getDeclaredMethods()) {
                if (Modifier.isAbstract(method.getModifiers())) {
                  writeMethod(builder, method);
                }
              }
            });
  }

  private void writeFields(ClassBuilder builder) {
    builder.withField(REST, SUPPLIER, ACC_PRIVATE | ACC_FINAL);
    for (int owner = 0; owner < owners.size(); owner++) {
      builder.withField(field(owner), typeOf(owner), ACC_PRIVATE | ACC_FINAL);
    }
    builder.withMethodBody(
        INIT_NAME,
        MethodTypeDesc.of(CD_void, CD_Object.arrayType(), SUPPLIER),
        0,
        code -> {
          code.aload(0).invokespecial(CD_Object, INIT_NAME, MTD_void);
          code.aload(0).aload(2).putfield(self, REST, SUPPLIER);
          for (int owner = 0; owner < owners.size(); owner++) {
            code.aload(0).aload(1).loadConstant(owner).aaload().checkcast(typeOf(owner));
            code.putfield(self, field(owner), typeOf(owner));
          }
          code.return_();
        });
  }

  private void writeMethod(ClassBuilder builder, Method method) {
    Target target = targets.get(method.getName());
    MethodTypeDesc type = describe(method);
    builder.withMethodBody(
        method.getName(),
        type,
        ACC_PUBLIC,
        code -> {
          if (target == null) {
            forward(code, method.getName(), type);
          } else {
            call(code, type, target);
          }
          code.return_(TypeKind.from(type.returnType()));
        });
  }

  private void forward(CodeBuilder code, String name, MethodTypeDesc type) {
    code.aload(0).getfield(self, REST, SUPPLIER);
    code.invokeinterface(SUPPLIER, "get", MethodTypeDesc.of(CD_Object));
    for (int index = 0, slot = 1; index < type.parameterCount(); index++) {
      TypeKind kind = TypeKind.from(type.parameterType(index));
      code.loadLocal(kind, slot);
      slot += kind.slotSize();
    }
    code.invokeinterface(describe(forwarded), name, type);
  }

  private void call(CodeBuilder code, MethodTypeDesc type, Target target) {
    MethodTypeDesc ours = describe(target.method);
    boolean shortForm = type.parameterCount() < ours.parameterCount();
    code.aload(0).getfield(self, field(target.owner), typeOf(target.owner));
    for (int index = 0; index < type.parameterCount(); index++) {
      TypeKind kind = TypeKind.from(type.parameterType(index));
      code.loadLocal(kind, code.parameterSlot(index));
      if (kind == TypeKind.FLOAT) {
        code.f2d();
      } else if (shortForm && type.parameterType(index).isArray()) {
        code.iconst_0();
      }
    }
    code.invokevirtual(typeOf(target.owner), target.method.getName(), ours);
    if (TypeKind.from(type.returnType()) == TypeKind.FLOAT) {
      code.d2f();
    }
  }

  private static String field(int owner) {
    return "routines".concat(String.valueOf(owner));
  }

  private ClassDesc typeOf(int owner) {
    return describe(owners.get(owner).getClass());
  }

  private static ClassDesc describe(Class<?> type) {
    return type.describeConstable().orElseThrow();
  }

  private static MethodTypeDesc describe(Method method) {
    Class<?>[] parameters = method.getParameterTypes();
    ClassDesc[] described = new ClassDesc[parameters.length];
    for (int index = 0; index < parameters.length; index++) {
      described[index] = describe(parameters[index]);
    }
    return MethodTypeDesc.of(describe(method.getReturnType()), described);
  }
}
