package dev.jetblast.cli;

import dev.jetblast.Device;
import dev.jetblast.ElementType;
import dev.jetblast.tuning.Shape;
import dev.jetblast.tuning.Tuner;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.TypeConversionException;

/** The choice of a device and of calls that the commands for kernels share. */
final class SelectionOptions {
  @Mixin DeviceOption deviceOption = new DeviceOption();

  @Option(
      names = "--routine",
      split = ",",
      paramLabel = "NAME",
      converter = RoutineConverter.class,
      description =
          "A BLAS name without its precision letter, such as gemm. Default: enough for every kernel family.")
  String[] routines = {};

  @Option(
      names = "--type",
      split = ",",
      paramLabel = "TYPE",
      converter = TypeConverter.class,
      description = "F16, BF16, F32, F64, C32 or C64. Default: all.")
  ElementType[] types = {};

  @Option(
      names = "--shape",
      split = ",",
      paramLabel = "MxNxK[xBATCH]",
      converter = ShapeConverter.class,
      description =
          "A shape of your own, for gemm unless --routine is given. Default: one of each class.")
  Shape[] shapes = {};

  Tuner tuner() {
    return Tuner.of(deviceOption.device()).routines(routines).types(types).shapes(shapes);
  }

  static final class RoutineConverter implements ITypeConverter<String> {
    @Override
    public String convert(String text) {
      try {
        var _ = Tuner.of(Device.of("cpu")).routines(text);
        return text;
      } catch (IllegalArgumentException refused) {
        throw new TypeConversionException(refused.getMessage());
      }
    }
  }

  static final class TypeConverter implements ITypeConverter<ElementType> {
    @Override
    public ElementType convert(String text) {
      return ElementType.all().stream()
          .filter(type -> type.toString().equalsIgnoreCase(text))
          .findFirst()
          .orElseThrow(
              () -> new TypeConversionException("'" + text + "' is none of " + ElementType.all()));
    }
  }

  static final class ShapeConverter implements ITypeConverter<Shape> {
    @Override
    public Shape convert(String text) {
      try {
        return Shape.parse(text);
      } catch (IllegalArgumentException refused) {
        throw new TypeConversionException(refused.getMessage());
      }
    }
  }
}
