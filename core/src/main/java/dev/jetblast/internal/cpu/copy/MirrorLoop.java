package dev.jetblast.internal.cpu.copy;

import dev.jetblast.internal.cpu.code.Code;
import dev.jetblast.internal.cpu.code.Int;
import dev.jetblast.internal.cpu.code.Pointer;
import dev.jetblast.internal.cpu.code.Span;
import dev.jetblast.internal.cpu.code.Target;
import dev.jetblast.internal.cpu.code.Vec;
import dev.jetblast.internal.cpu.kernel.Block;
import dev.jetblast.internal.cpu.kernel.Elements;
import dev.jetblast.internal.cpu.kernel.KernelCache;
import dev.jetblast.internal.cpu.kernel.Key;
import dev.jetblast.internal.cpu.kernel.Loop;
import dev.jetblast.internal.operation.Precision;
import dev.jetblast.internal.operation.Structure;
import java.lang.foreign.MemorySegment;

/** Writes out both halves of a small symmetric or Hermitian matrix, element by element. */
record MirrorLoop(Precision precision, boolean conjugate, boolean hermitian) implements Loop {
  private static final KernelCache COMPILED = new KernelCache();

  /** The source is in full storage, and has the target's type. */
  static void run(Block source, Structure structure, Block target, long side) {
    Block from = structure.isLower() ? source : source.transposed();
    Block to = structure.isLower() ? target : target.transposed();
    long[] numbers = {
      from.position(),
      to.position(),
      from.rowStep(),
      from.columnStep(),
      to.rowStep(),
      to.columnStep(),
      side
    };
    MirrorLoop loop = new MirrorLoop(to.precision(), from.conjugate(), structure.isHermitian());
    COMPILED.get(loop.key(), loop).run(from.data(), to.data(), MemorySegment.NULL, numbers);
  }

  Key key() {
    return Key.EMPTY.and(precision).and(conjugate).and(hermitian);
  }

  @Override
  public Code write(Target target) {
    Code code = Loop.begin(target, precision, SINGLE);
    Pointer from = code.operand(Loop.storage(precision));
    Pointer to = code.operand(Loop.storage(precision));
    Int fromRow = code.number();
    Int fromColumn = code.number();
    Int toRow = code.number();
    Int toColumn = code.number();
    Int side = code.number();
    Span element = code.elementAt(code.integer(0));
    code.repeat(
        side,
        column -> {
          Vec diagonal = Elements.conjugated(from.load(element), conjugate);
          to.store(
              element, hermitian && code.isComplex() ? diagonal.blended(1, code.zero()) : diagonal);
          Pointer stored = from.variable();
          Pointer below = to.variable();
          Pointer beside = to.variable();
          code.repeat(
              side.minus(column).plus(-1),
              _ -> {
                stored.advance(fromRow);
                below.advance(toRow);
                beside.advance(toColumn);
                Vec value = stored.load(element);
                below.store(element, Elements.conjugated(value, conjugate));
                beside.store(element, Elements.conjugated(value, conjugate != hermitian));
              });
          from.advance(fromRow.plus(fromColumn));
          to.advance(toRow.plus(toColumn));
        });
    return code;
  }
}
