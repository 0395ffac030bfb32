package dev.jetblast.internal.cpu.x86;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.jetblast.Programs;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Holds the encoder against the disassembler of binutils. */
class AssemblerTest {
  private static final List<String> GENERAL =
      List.of("rax rcx rdx rbx rsp rbp rsi rdi r8 r9 r10 r11 r12 r13 r14 r15".split(" ", -1));

  /**
   * The operands of each opcode in Intel's order: the register field R, the second register V, and
   * the place P, which is M where it must be memory. A digit is a fixed size in bytes, and h half
   * of the width. I is an immediate.
   */
  private static final String FORMS =
      """
      R,P: VMOVUPS VMOVUPD VMOVAPS VSQRTPS VSQRTPD
      P,R: VMOVUPS_STORE VMOVUPD_STORE
      R,V,P: VADDPS VADDPD VSUBPS VSUBPD VMULPS VMULPD VDIVPS VDIVPD VMINPS VMINPD VMAXPS VMAXPD
      R,V,P: VFMADD213PS VFMADD213PD VFMADD231PS VFMADD231PD VFNMADD213PS VFNMADD213PD
      R,V,P: VFNMADD231PS VFNMADD231PD VPADDD VPADDQ VANDPS VANDNPS VORPS VXORPS VPACKUSDW
      R,P,I: VPERMILPS
      wide R,V,P: VPERMPS
      R,P4: VBROADCASTSS
      R,P2: VPBROADCASTW
      R,Ph: VCVTPS2PD VCVTPH2PS VPMOVZXWD
      Rh,P: VCVTPD2PS
      Ph,R,I: VCVTPS2PH
      wide R,P8: VBROADCASTSD
      narrow R,P8: VMOVDDUP
      narrow R,M4: VMOVSS
      narrow R,M8: VMOVSD
      narrow M4,R: VMOVSS_STORE
      narrow M8,R: VMOVSD_STORE
      narrow R,V,P4: VCVTSS2SD
      narrow R,V,P8: VCVTSD2SS
      narrow R,V,M2,I: VPINSRW
      narrow M2,R,I: VPEXTRW
      vex R,V,P,I: VBLENDPS
      vex R,V,M: VMASKMOVPS
      vex M,V,R: VMASKMOVPS_STORE
      vex wide R,V,P,I: VPERM2F128
      vex wide R,P,I: VPERMQ
      evex R,V,P: VBLENDMPS VBLENDMPD VUNPCKLPD VUNPCKHPD VPERMI2PS
      evex wide R,V,P,I: VSHUFF32X4
      evex wide R,M16: VBROADCASTF32X4
      evex widest R,M32: VBROADCASTF32X8
      evex Ph,R: VPMOVDW
      evex R,P: VMOVDQU16
      evex P,R: VMOVDQU16_STORE
      """;

  @TempDir Path folder;
  private final Random random = new Random(1);
  private final List<String> expected = new ArrayList<>();

  private List<String> disassembled(Assembler out) throws Exception {
    assumeTrue(X86Target.available().size() > 0 && Programs.onPath("objdump").isPresent());
    Files.write(folder.resolve("code"), Arrays.copyOf(out.finish(), out.size()));
    String command = "objdump -D -b binary -m i386:x86-64 -M intel --no-show-raw-insn code";
    return Programs.run(folder, command.split(" ", -1))
        .lines()
        .filter(line -> line.contains(":\t"))
        .map(line -> line.substring(line.indexOf('\t') + 1))
        .map(line -> line.replaceAll("\\w+ PTR |\\{evex} |^rex |\\+0x0(?=])| *#.*", ""))
        .map(line -> line.replaceAll(" +", " ").strip())
        .toList();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void vectorInstructionsWithAnyRegistersAndAddresses(boolean evex) throws Exception {
    Assembler out = new Assembler(evex, 0);
    for (String line : FORMS.lines().toList()) {
      String[] halves = line.split(": ", -1);
      List<String> words = List.of(halves[0].split(" ", -1));
      for (String name : halves[1].split(" ", -1)) {
        for (int turn = 0; turn < 40 && !words.contains(evex ? "vex" : "evex"); turn++) {
          int least = words.contains("widest") ? 2 : words.contains("wide") ? 1 : 0;
          int doublings = random.nextInt(least, evex ? 3 : 2);
          write(out, evex, name, words.getLast(), words.contains("narrow") ? 16 : 16 << doublings);
        }
      }
    }
    assertThat(disassembled(out)).isEqualTo(expected);
  }

  private void write(Assembler out, boolean evex, String name, String form, int width) {
    int registers = evex ? 32 : 16;
    int first = random.nextInt(registers);
    int second = form.contains("V") ? random.nextInt(registers) : 0;
    Place place =
        form.contains("M") || random.nextBoolean()
            ? memory()
            : Place.register(random.nextInt(registers));
    List<String> operands = new ArrayList<>();
    int accessBytes = width;
    for (String operand : form.split(",", -1)) {
      String size = operand.substring(1);
      int bytes = size.isEmpty() ? width : size.equals("h") ? width / 2 : Integer.parseInt(size);
      switch (operand.charAt(0)) {
        case 'R' -> operands.add(vector(first, bytes));
        case 'V' -> operands.add(vector(second, bytes));
        case 'I' -> operands.add("0x1");
        default -> {
          accessBytes = bytes;
          operands.add(place.isMemory() ? text(place) : vector(place.base(), bytes));
        }
      }
    }
    out.vector(Opcode.valueOf(name), width, first, second, place, accessBytes, 0);
    if (form.endsWith("I")) {
      out.put(1);
    }
    expected.add(
        name.replace("_STORE", "").toLowerCase(Locale.ROOT) + " " + String.join(",", operands));
  }

  @Test
  void integerInstructionsWithAnyRegistersAndAddresses() throws Exception {
    Assembler out = new Assembler(false, 0);
    int[] opcodes = {
      Assembler.ADD,
      Assembler.SUB,
      Assembler.CMP,
      Assembler.MOV,
      Assembler.IMUL,
      Assembler.CMOVL,
      Assembler.CMOVG
    };
    for (int turn = 0; turn < 200; turn++) {
      int number = random.nextInt(16);
      String register = GENERAL.get(number);
      Place memory = memory();
      Place place = random.nextBoolean() ? memory : Place.register(random.nextInt(16));
      String text = place.isMemory() ? text(place) : GENERAL.get(place.base());
      int value = random.nextInt(1, random.nextBoolean() ? 200 : Integer.MAX_VALUE);
      String[] names = "add sub cmp mov imul cmovl cmovg".split(" ", -1);
      for (int index = 0; index < opcodes.length; index++) {
        out.integer(opcodes[index], number, place);
        expected.add(names[index] + " " + register + "," + text);
      }
      out.integer(Assembler.MOV_STORE, number, place);
      out.integer(Assembler.LEA, number, memory);
      out.set(place, -value);
      out.add(place, value);
      out.multiply(number, place, value);
      out.push(number);
      out.pop(number);
      out.prefetch(2, memory);
      expected.addAll(
          List.of(
              "mov " + text + "," + register,
              "lea " + register + "," + text(memory),
              "mov %s,0x%x".formatted(text, (long) -value),
              "add %s,0x%x".formatted(text, value),
              "imul %s,%s,0x%x".formatted(register, text, value),
              "push " + register,
              "pop " + register,
              "prefetcht1 " + text(memory)));
    }
    assertThat(disassembled(out)).isEqualTo(expected);
  }

  @Test
  void masksComparisonsShiftsAndJumps() throws Exception {
    Assembler out = new Assembler(true, 1);
    Place memory = Place.memory(13, 128);
    out.label(0);
    out.vector(Opcode.VMOVUPD, 64, 17, 0, memory, 64, 1 | Assembler.ZEROING);
    out.vector(Opcode.VMOVDQU16_STORE, 32, 31, 0, memory, 32, 1);
    out.vector(Opcode.VCMPPS, 64, 2, 20, Place.register(9));
    out.put(0x11);
    out.vector(Opcode.VCMPPD, 16, 2, 3, Place.register(30));
    out.put(0);
    out.vector(Opcode.VPSHIFTD, 64, 6, 18, Place.register(27));
    out.put(16);
    out.vector(Opcode.VPSHIFTQ, 32, 2, 1, Place.register(8));
    out.put(52);
    out.vector(Opcode.VCVTTSS2SI, 16, 0, 0, Place.register(21));
    out.vector(Opcode.VCVTTSD2SI, 16, 0, 0, Place.register(2));
    out.vex(Opcode.KMOVW, 16, 1, 0, memory);
    out.vex(Opcode.KANDNW, 32, 1, 2, Place.register(1));
    out.and(Place.register(9), -16);
    out.shiftRight(Place.register(0), 2);
    out.vex(Opcode.VBLENDVPS, 32, 9, 2, Place.register(14));
    out.put(15 << 4);
    out.jump(Assembler.JL, 0);
    out.leave();
    assertThat(disassembled(out))
        .containsExactly(
            "vmovupd zmm17{k1}{z},[r13+0x80]",
            "vmovdqu16 [r13+0x80]{k1},ymm31",
            "vcmplt_oqps k2,zmm20,zmm9",
            "vcmpeqpd k2,xmm3,xmm30",
            "vpslld zmm18,zmm27,0x10",
            "vpsrlq ymm1,ymm8,0x34",
            "vcvttss2si rax,xmm21",
            "vcvttsd2si rax,xmm2",
            "kmovw k1,[r13+0x80]",
            "kandnw k1,k2,k1",
            "and r9,0xfffffffffffffff0",
            "shr rax,0x2",
            "vblendvps ymm9,ymm2,ymm14,ymm15",
            "jl 0x0",
            "vzeroupper",
            "ret");
  }

  @Test
  void theProductOnTiles() throws Exception {
    assertThat(disassembled(AmxProduct.write(false)).stream().collect(Collectors.joining("\n")))
        .contains(
            "ldtilecfg [rip+",
            "tilezero tmm3",
            "tileloadd tmm5,[r8+r10*1]",
            "tileloaddt1 tmm7,[rax+rbx*1+0x40]",
            "tdpbf16ps tmm1,tmm4,tmm7",
            "tilestored [rax+r11*1+0x40],tmm3",
            "tilerelease")
        .doesNotContain("bad");
  }

  private Place memory() {
    int index = random.nextInt(16);
    int offset = random.nextInt(3) == 0 ? 0 : random.nextInt(-130, 130) << random.nextInt(8);
    return new Place(
        true, random.nextInt(16), index, index == Place.NO_INDEX ? 0 : random.nextInt(4), offset);
  }

  private static String text(Place place) {
    String index =
        place.index() == Place.NO_INDEX
            ? ""
            : "+" + GENERAL.get(place.index()) + "*" + (1 << place.shift());
    int offset = place.offset();
    String tail = offset == 0 ? "" : "%s0x%x".formatted(offset < 0 ? "-" : "+", Math.abs(offset));
    return "[" + GENERAL.get(place.base()) + index + tail + "]";
  }

  private static String vector(int number, int bytes) {
    return (bytes == 64 ? "zmm" : bytes == 32 ? "ymm" : "xmm") + number;
  }
}
