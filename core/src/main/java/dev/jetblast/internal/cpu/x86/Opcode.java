package dev.jetblast.internal.cpu.x86;

/**
 * The vector instructions in use, by their mnemonics. An encoding is written as in Intel's manual:
 * prefix, opcode map and opcode. One for doubles follows the one for floats.
 */
enum Opcode {
  VMOVUPS(0x00_0F_10),
  VMOVUPD(0x66_0F_10, Wide.EVEX),
  VMOVUPS_STORE(0x00_0F_11),
  VMOVUPD_STORE(0x66_0F_11, Wide.EVEX),
  VADDPS(0x00_0F_58),
  VADDPD(0x66_0F_58, Wide.EVEX),
  VSUBPS(0x00_0F_5C),
  VSUBPD(0x66_0F_5C, Wide.EVEX),
  VMULPS(0x00_0F_59),
  VMULPD(0x66_0F_59, Wide.EVEX),
  VDIVPS(0x00_0F_5E),
  VDIVPD(0x66_0F_5E, Wide.EVEX),
  VMINPS(0x00_0F_5D),
  VMINPD(0x66_0F_5D, Wide.EVEX),
  VMAXPS(0x00_0F_5F),
  VMAXPD(0x66_0F_5F, Wide.EVEX),
  VSQRTPS(0x00_0F_51),
  VSQRTPD(0x66_0F_51, Wide.EVEX),
  VCMPPS(0x00_0F_C2),
  VCMPPD(0x66_0F_C2, Wide.EVEX),
  VFMADD213PS(0x66_38_A8),
  VFMADD213PD(0x66_38_A8, Wide.ALWAYS),
  VFMADD231PS(0x66_38_B8),
  VFMADD231PD(0x66_38_B8, Wide.ALWAYS),
  VFNMADD213PS(0x66_38_AC),
  VFNMADD213PD(0x66_38_AC, Wide.ALWAYS),
  VFNMADD231PS(0x66_38_BC),
  VFNMADD231PD(0x66_38_BC, Wide.ALWAYS),
  VPADDD(0x66_0F_FE),
  VPADDQ(0x66_0F_D4, Wide.EVEX),
  /** The register field picks the direction: 6 for left, 2 for right. */
  VPSHIFTD(0x66_0F_72),
  VPSHIFTQ(0x66_0F_73, Wide.EVEX),
  VCVTTSS2SI(0xF3_0F_2C, Wide.ALWAYS),
  VCVTTSD2SI(0xF2_0F_2C, Wide.ALWAYS),
  VBROADCASTSS(0x66_38_18),
  VBROADCASTSD(0x66_38_19, Wide.EVEX),
  /** With a VEX prefix it is called VBROADCASTF128. */
  VBROADCASTF32X4(0x66_38_1A),
  VPBROADCASTW(0x66_38_79),
  VMOVDDUP(0xF2_0F_12, Wide.EVEX),
  VMOVAPS(0x00_0F_28),
  VMOVSS(0xF3_0F_10),
  VMOVSS_STORE(0xF3_0F_11),
  VMOVSD(0xF2_0F_10, Wide.EVEX),
  VMOVSD_STORE(0xF2_0F_11, Wide.EVEX),
  VPINSRW(0x66_0F_C4),
  VPEXTRW(0x66_3A_15),
  VANDPS(0x00_0F_54),
  VANDNPS(0x00_0F_55),
  VORPS(0x00_0F_56),
  VXORPS(0x00_0F_57),
  VPERMILPS(0x66_3A_04),
  VPERMPS(0x66_38_16),
  VCVTPS2PD(0x00_0F_5A),
  VCVTPD2PS(0x66_0F_5A, Wide.EVEX),
  VCVTSS2SD(0xF3_0F_5A),
  VCVTSD2SS(0xF2_0F_5A, Wide.EVEX),
  VCVTPH2PS(0x66_38_13),
  VCVTPS2PH(0x66_3A_1D),
  VPMOVZXWD(0x66_38_33),

  // Only with AVX2.
  VBLENDPS(0x66_3A_0C),
  VBLENDVPS(0x66_3A_4A),
  VMASKMOVPS(0x66_38_2C),
  VMASKMOVPS_STORE(0x66_38_2E),
  VPERM2F128(0x66_3A_06),
  VPACKUSDW(0x66_38_2B),
  VPERMQ(0x66_3A_00, Wide.ALWAYS),

  // Only with AVX-512.
  VBLENDMPS(0x66_38_65),
  VBLENDMPD(0x66_38_65, Wide.EVEX),
  VBROADCASTF32X8(0x66_38_1B),
  VSHUFF32X4(0x66_3A_23),
  VUNPCKLPD(0x66_0F_14, Wide.EVEX),
  VUNPCKHPD(0x66_0F_15, Wide.EVEX),
  VPERMI2PS(0x66_38_77),
  VPMOVDW(0xF3_38_33),
  VFPCLASSPS(0x66_3A_66),
  VCVTNEPS2BF16(0xF3_38_72),
  VMOVDQU16(0xF2_0F_6F, Wide.EVEX),
  VMOVDQU16_STORE(0xF2_0F_7F, Wide.EVEX),

  // These have a VEX prefix on every processor.
  KMOVW(0x00_0F_90),
  KANDNW(0x00_0F_42),
  KORTESTW(0x00_0F_98),
  LDTILECFG(0x00_38_49),
  TILEZERO(0xF2_38_49),
  TILELOADD(0xF2_38_4B),
  TILELOADDT1(0x66_38_4B),
  TILESTORED(0xF3_38_4B),
  TDPBF16PS(0xF3_38_5C);

  /** When the prefix has its W bit set. */
  enum Wide {
    NEVER,
    EVEX,
    ALWAYS
  }

  /** The prefix and the map, as the fields of VEX and EVEX number them. */
  final int prefix;

  final int map;
  final int value;
  final Wide wide;

  Opcode(int encoding) {
    this(encoding, Wide.NEVER);
  }

  Opcode(int encoding, Wide wide) {
    prefix =
        switch (encoding >> 16) {
          case 0x66 -> 1;
          case 0xF3 -> 2;
          case 0xF2 -> 3;
          default -> 0;
        };
    map =
        switch (encoding >> 8 & 0xFF) {
          case 0x38 -> 2;
          case 0x3A -> 3;
          default -> 1;
        };
    value = encoding & 0xFF;
    this.wide = wide;
  }
}
