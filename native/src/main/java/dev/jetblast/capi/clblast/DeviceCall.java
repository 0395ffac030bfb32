package dev.jetblast.capi.clblast;

import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import dev.jetblast.Blas;
import dev.jetblast.DeviceBuffer;
import dev.jetblast.DeviceMatrix;
import dev.jetblast.DeviceVector;
import dev.jetblast.ElementType;
import dev.jetblast.IndexBuffer;
import dev.jetblast.MatrixBatch;
import dev.jetblast.Offsets;
import dev.jetblast.VectorBatch;
import dev.jetblast.capi.call.Call;
import dev.jetblast.capi.call.Operand;
import dev.jetblast.capi.call.OperandLocation;
import dev.jetblast.capi.call.Pointers;
import dev.jetblast.capi.call.Routines;
import dev.jetblast.capi.call.Views;
import dev.jetblast.capi.table.Action;
import dev.jetblast.capi.table.Form;
import dev.jetblast.capi.table.Parameter;
import dev.jetblast.capi.table.Role;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;

/** Queues one call on the caller's buffers, without waiting for the device. */
final class DeviceCall {
  private final Blas blas;
  private final Call call;
  private final Views views;
  private final List<Runnable> cleanups = new ArrayList<>();

  private DeviceCall(Blas blas, Call call) {
    this.blas = blas;
    this.call = call;
    views = new Views(call, new ArrayList<>());
  }

  static void run(Blas blas, Call call) {
    StatusException.require(
        blas.device().supports(call.type().element()), Status.NO_DOUBLE_PRECISION);
    DeviceCall device = new DeviceCall(blas, call);
    try {
      device.run();
    } finally {
      device.cleanups.forEach(Runnable::run);
    }
  }

  private void run() {
    for (Parameter parameter : call.routine().operands()) {
      OperandLocation location = Buffers.wrap(blas, call, parameter);
      cleanups.add(location.buffer()::close);
      views.locations().add(location);
    }
    if (call.has(Role.RESULT)) {
      reduce(views.vector(Role.X), views.contiguous(Role.RESULT));
    } else if (call.has(Role.BATCH_COUNT) && call.action() == Action.AXPY) {
      axpyBatch();
    } else if (call.has(Role.BATCH_COUNT) && call.action() == Action.GEMM) {
      gemmBatch();
    } else {
      Routines.run(blas, views);
    }
  }

  private void reduce(DeviceVector<ElementType> x, DeviceVector<ElementType> result) {
    switch (call.action()) {
      case DOT -> blas.dotu(x, views.vector(Role.Y), result);
      case DOTC -> blas.dotc(x, views.vector(Role.Y), result);
      case NRM2 -> blas.nrm2(x, result);
      case ASUM -> blas.asum(x, result);
      case SUM -> blas.sum(x, result);
      default -> findIndex(x, result);
    }
  }

  private void findIndex(DeviceVector<ElementType> x, DeviceVector<ElementType> result) {
    StatusException.require(x.length() <= 1L << Integer.SIZE, Status.INVALID_DIMENSION);
    try (IndexBuffer index = blas.allocateIndices(1);
        DeviceBuffer<ElementType> lowHalf = blas.wrap(result.buffer().type(), index.handle(), 1)) {
      switch (call.action()) {
        case AMAX -> blas.iamax(x, index, 0);
        case AMIN -> blas.iamin(x, index, 0);
        case MAX -> blas.imax(x, index, 0);
        case MIN -> blas.imin(x, index, 0);
        default -> throw new IllegalStateException(call.action() + " finds no index");
      }
      // CLBlast's index is the low 32 bits of ours, and a copy moves them unchanged.
      blas.copy(lowHalf.asVector(), result);
    }
  }

  private void axpyBatch() {
    VectorBatch<ElementType> x = views.vector(Role.X).batch(offsets(Role.X));
    VectorBatch<ElementType> y = views.vector(Role.Y).batch(offsets(Role.Y));
    if (isUniform(Role.ALPHA)) {
      blas.axpy(call.factor(Role.ALPHA), x, y);
    } else {
      blas.axpy(factors(Role.ALPHA), x, y);
    }
  }

  private void gemmBatch() {
    MatrixBatch<ElementType> a = batch(Role.A, views.matrix(Role.A, Role.TRANS_A));
    MatrixBatch<ElementType> b = batch(Role.B, views.matrix(Role.B, Role.TRANS_B));
    MatrixBatch<ElementType> c = batch(Role.C, views.matrix(Role.C));
    if (isUniform(Role.ALPHA) && isUniform(Role.BETA)) {
      blas.gemm(call.factor(Role.ALPHA), a, b, call.factor(Role.BETA), c);
    } else {
      blas.gemm(factors(Role.ALPHA), a, b, factors(Role.BETA), c);
    }
  }

  private MatrixBatch<ElementType> batch(Role role, DeviceMatrix<ElementType> first) {
    Operand operand = views.location(role).operand();
    return operand.parameter().form() == Form.LISTED
        ? first.batch(offsets(role))
        : first.batch(call.count(), operand.stride());
  }

  private Offsets offsets(Role role) {
    long list = views.location(role).operand().offset();
    Offsets offsets =
        blas.offsets(
            Pointers.ALL.asSlice(list, call.count() * Long.BYTES).toArray(JAVA_LONG_UNALIGNED));
    cleanups.add(offsets::close);
    return offsets;
  }

  /** Whether all items have the same factor, which is usual and saves an upload. */
  private boolean isUniform(Role role) {
    if (call.routine().parameter(role).form() != Form.LISTED) {
      return true;
    }
    MemorySegment list = listOf(role);
    long shift = call.type().bytes();
    return list.asSlice(shift).mismatch(list.asSlice(0, list.byteSize() - shift)) < 0;
  }

  private DeviceVector<ElementType> factors(Role role) {
    DeviceBuffer<ElementType> buffer = blas.upload(call.type().element(), listOf(role));
    cleanups.add(buffer::close);
    return buffer.asVector();
  }

  private MemorySegment listOf(Role role) {
    return Pointers.ALL.asSlice(call.get(role), call.count() * call.type().bytes());
  }
}
