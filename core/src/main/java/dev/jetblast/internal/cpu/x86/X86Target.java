package dev.jetblast.internal.cpu.x86;

import static dev.jetblast.internal.cpu.x86.Assembler.MOV;
import static dev.jetblast.internal.cpu.x86.Assembler.MOV_STORE;
import static dev.jetblast.internal.cpu.x86.Assembler.RAX;
import static dev.jetblast.internal.cpu.x86.Assembler.RBX;
import static dev.jetblast.internal.cpu.x86.Assembler.RCX;
import static java.lang.foreign.MemorySegment.NULL;

import dev.jetblast.internal.cpu.code.Code;
import dev.jetblast.internal.cpu.code.Kernel;
import dev.jetblast.internal.cpu.code.Target;
import java.util.List;
import java.util.Locale;

/** Machine code for x86-64 under Linux. Each constant can do all that those before it can. */
public enum X86Target implements Target {
  AVX2,
  AVX512,
  /** AVX-512, and {@link AmxProduct} for BF16. */
  AMX;

  private static final int[] CPUID = {0x0F, 0xA2};
  private static final int[] XGETBV = {0x0F, 0x01, 0xD0};

  // Leaf 1 of CPUID, in ECX: FMA, OSXSAVE, AVX and F16C.
  private static final long AVX_FEATURES = 1 << 12 | 1 << 27 | 1 << 28 | 1 << 29;

  // Leaf 7, in EBX: AVX2; and AVX-512 F, DQ, BW and VL. In EDX: AMX-BF16 and AMX-TILE.
  private static final long AVX2_FEATURES = 1 << 5;
  private static final long AVX512_FEATURES = 1 << 16 | 1 << 17 | 1 << 30 | 1L << 31;
  private static final long AMX_FEATURES = 1 << 22 | 1 << 24;

  // The registers that the system saves when it switches threads.
  private static final long AVX_STATE = 0x6;
  private static final long AVX512_STATE = 0xE6;
  private static final long AMX_STATE = 3 << 17;

  // Part 1 of leaf 7, in EAX: AVX-512 BF16.
  private static final long BF16_FEATURES = 1 << 5;

  /** Some processors with AVX-512 lack it. It changes no result but the payload of a NaN. */
  private static final class Bfloat16 {
    static final boolean PRESENT = isPresent();

    private static boolean isPresent() {
      if (!available().contains(AVX512)) {
        return false;
      }
      Kernel cpuid = query(CPUID);
      return ask(cpuid, 7, 0)[RAX] >= 1 && has(ask(cpuid, 7, 1)[RAX], BF16_FEATURES);
    }
  }

  /** The targets that can run here, the best first. */
  @SuppressWarnings("restricted")
  public static List<X86Target> available() {
    if (!System.getProperty("os.name").equals("Linux")
        || !System.getProperty("os.arch").equals("amd64")) {
      return List.of();
    }
    try {
      // If native access is denied, this says so before a class fails to initialise.
      var _ = NULL.reinterpret(0);
      return probe();
    } catch (IllegalCallerException | UnsupportedOperationException refused) {
      return List.of();
    }
  }

  private static List<X86Target> probe() {
    Kernel cpuid = query(CPUID);
    if (ask(cpuid, 0, 0)[RAX] < 7 || !has(ask(cpuid, 1, 0)[RCX], AVX_FEATURES)) {
      return List.of();
    }
    long[] features = ask(cpuid, 7, 0);
    long state = ask(query(XGETBV), 0, 0)[RAX];
    if (!has(features[RBX], AVX2_FEATURES) || !has(state, AVX_STATE)) {
      return List.of();
    }
    if (!has(features[RBX], AVX512_FEATURES) || !has(state, AVX512_STATE)) {
      return List.of(AVX2);
    }
    return has(features[Assembler.RDX], AMX_FEATURES) && has(state, AMX_STATE)
        ? List.of(AMX, AVX512, AVX2)
        : List.of(AVX512, AVX2);
  }

  /** Runs an instruction with the first two numbers in EAX and ECX, and returns RAX to RBX. */
  private static Kernel query(int[] instruction) {
    Assembler out = new Assembler(false, 0);
    out.push(RBX);
    out.integer(MOV, RAX, Frame.number(0));
    out.integer(MOV, RCX, Frame.number(1));
    out.put(instruction);
    for (int register = RAX; register <= RBX; register++) {
      out.integer(MOV_STORE, register, Frame.number(register));
    }
    out.pop(RBX);
    // A plain return, since the processor may have no AVX.
    out.put(0xC3);
    return new MachineKernel(out.finish(), 4);
  }

  private static long[] ask(Kernel query, int leaf, int part) {
    long[] registers = {leaf, part, 0, 0};
    query.run(NULL, NULL, NULL, registers);
    return registers;
  }

  private static boolean has(long bits, long wanted) {
    return (bits & wanted) == wanted;
  }

  @Override
  public String label() {
    return name().toLowerCase(Locale.ROOT);
  }

  @Override
  public int vectorBytes(boolean converts) {
    return this == AVX2 ? 32 : 64;
  }

  /** AVX2 has no masks for 16 bits, and needs a mask of its own for each other size. */
  @Override
  public boolean hasMasks(boolean converts) {
    return this != AVX2 || !converts;
  }

  @Override
  public boolean permutesPairs() {
    return this != AVX2;
  }

  @Override
  public boolean roundsToBfloat16() {
    return this != AVX2 && Bfloat16.PRESENT;
  }

  @Override
  public int registers() {
    return this == AVX2 ? 15 : 31;
  }

  @Override
  public boolean isMachineCode() {
    return true;
  }

  @Override
  public Kernel compile(Code code) {
    return new MachineKernel(translate(code), code.numbers());
  }

  /** The machine code, which any system can write. */
  public byte[] translate(Code code) {
    return Translator.translate(code, this != AVX2).finish();
  }
}
