package dev.jetblast.cli;

import dev.jetblast.Blas;
import dev.jetblast.Complex;
import dev.jetblast.cli.npy.NpyArray;
import dev.jetblast.cli.npy.NpyReader;
import dev.jetblast.cli.npy.NpyWriter;
import java.lang.foreign.Arena;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "gemm",
    description = "Compute alpha * A @ B + beta * C0 on .npy files, as NumPy would.")
final class GemmCommand implements Runnable {
  @Parameters(index = "0", paramLabel = "A.npy")
  Path a = Path.of("");

  @Parameters(index = "1", paramLabel = "B.npy")
  Path b = Path.of("");

  @Option(
      names = {"-o", "--output"},
      paramLabel = "C.npy",
      required = true,
      description = "Replaced only on success.")
  Path output = Path.of("");

  @Option(
      names = "--alpha",
      paramLabel = "X",
      description = "Default: 1. May be complex, as in 1+2j.")
  Complex alpha = new Complex(1, 0);

  @Option(names = "--beta", paramLabel = "X", description = "Default: 1 with --c, else 0.")
  @Nullable Complex beta;

  @Option(names = "--c", paramLabel = "C0.npy", description = "The array to add.")
  @Nullable Path addend;

  @Mixin DeviceOption device = new DeviceOption();

  @Override
  public void run() {
    Complex factor = beta != null ? beta : new Complex(addend == null ? 0 : 1, 0);
    if (addend == null && (factor.real() != 0 || factor.imaginary() != 0)) {
      throw new IllegalArgumentException("--beta needs --c, the array that it scales");
    }
    try (Arena arena = Arena.ofShared()) {
      Matmul product =
          new Matmul(
              alpha,
              NpyReader.read(a, arena),
              NpyReader.read(b, arena),
              factor,
              addend == null ? null : NpyReader.read(addend, arena));
      NpyArray result;
      try (Blas blas = device.device().open()) {
        result = product.compute(blas, arena);
      }
      NpyWriter.write(result, output);
    }
  }
}
