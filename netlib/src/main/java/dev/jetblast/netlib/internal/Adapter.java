package dev.jetblast.netlib.internal;

import static java.lang.classfile.ClassFile.ACC_FINAL;
import static java.lang.classfile.ClassFile.ACC_PRIVATE;
import static java.lang.classfile.ClassFile.ACC_PUBLIC;
import static java.lang.constant.ConstantDescs.CD_Double;
import static java.lang.constant.ConstantDescs.CD_Integer;
import static java.lang.constant.ConstantDescs.CD_Object;
import static java.lang.constant.ConstantDescs.CD_boolean;
import static java.lang.constant.ConstantDescs.CD_double;
import static java.lang.constant.ConstantDescs.CD_int;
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
import java.util.Locale;
import java.util.Map;
import java.util.function.Supplier;

/**
 * Writes a class that implements one of netlib's interfaces. It does so at run time, because the
 * 1,400 methods of LAPACK differ between netlib's versions.
 *
 * <p>A routine is written once, without its type letter. There an array of either type is an {@code
 * Object}, a number is a {@code double}, and every array is followed by its offset, which is 0 for
 * netlib's short forms. So {@code daxpy} and {@code saxpy} call a public static method {@code
 * axpy}. A {@link Routine} gets its arguments as a list instead, unless such a method has taken the
 * call and returned true. A method that has neither is forwarded.
 *
 * @param <T> the interface
 */
final class Adapter<T> {
  private static final String REST = "rest";
  private static final ClassDesc SUPPLIER = describe(Supplier.class);
  private static final ClassDesc ROUTINE = describe(Routine.class);

  /** Stands for the offset that a short form lacks, among the indices of parameters. */
  private static final int NO_OFFSET = -1;

  private final ClassDesc self;
  private final Class<T> implemented;
  private final Class<? super T> forwarded;
  private final Map<String, Method> methods = new HashMap<>();
  private final Map<String, Routine> routines = new HashMap<>();

  /** The number of parameters of each name's form with offsets. */
  private final Map<String, Integer> longForms = new HashMap<>();

  private final Constructor<?> constructor;

  Adapter(String name, Class<T> implemented, Class<? super T> forwarded, Class<?>... owners) {
    this.implemented = implemented;
    this.forwarded = forwarded;
    self = ClassDesc.of(Adapter.class.getPackageName(), name);
    for (Class<?> owner : owners) {
      for (Method method : owner.getDeclaredMethods()) {
        if (Modifier.isPublic(method.getModifiers())) {
          putForBothTypes(methods, method.getName(), method);
          // Some, such as lsame and drotg, have their full name.
          methods.put(method.getName(), method);
        }
      }
    }
    for (Routine routine : Routine.values()) {
      putForBothTypes(routines, routine.name().toLowerCase(Locale.ROOT), routine);
    }
    try {
      constructor = MethodHandles.lookup().defineClass(write()).getDeclaredConstructors()[0];
    } catch (IllegalAccessException impossible) {
      throw new LinkageError("a class cannot be defined in its own package", impossible);
    }
  }

  /** An instance that forwards to what the supplier gives. */
  T create(Supplier<?> rest) {
    try {
      return implemented.cast(constructor.newInstance(rest));
    } catch (ReflectiveOperationException impossible) {
      throw new LinkageError("a constructor that only sets a field has failed", impossible);
    }
  }

  private static <V> void putForBothTypes(Map<String, V> map, String name, V value) {
    // The letter comes second in isamax.
    int place = name.equals("iamax") ? 1 : 0;
    map.put(new StringBuilder(name).insert(place, 's').toString(), value);
    map.put(new StringBuilder(name).insert(place, 'd').toString(), value);
  }

  private byte[] write() {
    Method[] declared = forwarded.getDeclaredMethods();
    for (Method method : declared) {
      longForms.merge(method.getName(), method.getParameterCount(), Math::max);
    }
    return ClassFile.of()
        .build(
            self,
            builder -> {
              builder.withFlags(ACC_PUBLIC | ACC_FINAL).withInterfaceSymbols(describe(implemented));
              writeConstructor(builder);
              for (Method method : declared) {
                if (Modifier.isAbstract(method.getModifiers())) {
                  String name = method.getName();
                  MethodTypeDesc type = describe(method);
                  builder.withMethodBody(
                      name, type, ACC_PUBLIC, code -> writeBody(code, name, type));
                }
              }
            });
  }

  private void writeConstructor(ClassBuilder builder) {
    builder.withField(REST, SUPPLIER, ACC_PRIVATE | ACC_FINAL);
    builder.withMethodBody(
        INIT_NAME,
        MethodTypeDesc.of(CD_void, SUPPLIER),
        0,
        code -> {
          code.aload(0).invokespecial(CD_Object, INIT_NAME, MTD_void);
          code.aload(0).aload(1).putfield(self, REST, SUPPLIER).return_();
        });
  }

  private void writeBody(CodeBuilder code, String name, MethodTypeDesc type) {
    Method method = methods.get(name);
    Routine routine = routines.get(name);
    if (method != null) {
      call(code, method, name, type);
    }
    if (routine != null) {
      if (method != null) {
        code.ifThen(CodeBuilder::return_);
      }
      run(code, routine, name, type);
    } else if (method == null) {
      forward(code, name, type);
    }
    code.return_(TypeKind.from(type.returnType()));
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

  private void call(CodeBuilder code, Method method, String name, MethodTypeDesc type) {
    for (int parameter : withOffsets(name, type)) {
      load(code, type, parameter);
    }
    code.invokestatic(describe(method.getDeclaringClass()), method.getName(), describe(method));
    if (TypeKind.from(type.returnType()) == TypeKind.FLOAT) {
      code.d2f();
    }
  }

  private void run(CodeBuilder code, Routine routine, String name, MethodTypeDesc type) {
    List<Integer> parameters = withOffsets(name, type);
    code.getstatic(ROUTINE, routine.name(), ROUTINE).loadConstant(name.startsWith("d") ? 1 : 0);
    code.loadConstant(parameters.size()).anewarray(CD_Object);
    for (int index = 0; index < parameters.size(); index++) {
      code.dup().loadConstant(index);
      TypeKind kind = load(code, type, parameters.get(index));
      if (kind == TypeKind.INT) {
        code.invokestatic(CD_Integer, "valueOf", MethodTypeDesc.of(CD_Integer, CD_int));
      } else if (kind == TypeKind.DOUBLE) {
        code.invokestatic(CD_Double, "valueOf", MethodTypeDesc.of(CD_Double, CD_double));
      }
      code.aastore();
    }
    code.invokevirtual(
        ROUTINE, "run", MethodTypeDesc.of(CD_void, CD_boolean, CD_Object.arrayType()));
  }

  private List<Integer> withOffsets(String name, MethodTypeDesc type) {
    boolean shortForm = type.parameterCount() < longForms.getOrDefault(name, 0);
    List<Integer> parameters = new ArrayList<>();
    for (int index = 0; index < type.parameterCount(); index++) {
      parameters.add(index);
      if (shortForm && type.parameterType(index).isArray()) {
        parameters.add(NO_OFFSET);
      }
    }
    return parameters;
  }

  /** Pushes a parameter, a float as a double, and returns the kind of what it has pushed. */
  private static TypeKind load(CodeBuilder code, MethodTypeDesc type, int parameter) {
    if (parameter == NO_OFFSET) {
      code.iconst_0();
      return TypeKind.INT;
    }
    TypeKind kind = TypeKind.from(type.parameterType(parameter));
    code.loadLocal(kind, code.parameterSlot(parameter));
    if (kind == TypeKind.FLOAT) {
      code.f2d();
      return TypeKind.DOUBLE;
    }
    return kind;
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
