package dev.jetblast.capi.host;

import dev.jetblast.Blas;
import dev.jetblast.ElementType;
import dev.jetblast.capi.call.Call;
import dev.jetblast.capi.call.Operand;
import dev.jetblast.capi.call.OperandLocation;
import dev.jetblast.capi.call.Pointers;
import dev.jetblast.capi.call.Views;
import dev.jetblast.capi.table.Action;
import dev.jetblast.capi.table.Parameter;
import dev.jetblast.capi.table.Role;
import dev.jetblast.internal.standin.Cost;
import dev.jetblast.internal.standin.HostCall;
import dev.jetblast.internal.standin.HostOperand;
import dev.jetblast.internal.standin.Location;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A call whose operands are C's pointers. Results and rotation scalars are never copied. */
record PointerCall(Call call, AddressSpace host) implements HostCall {
  @Override
  public ElementType type() {
    return call.type().element();
  }

  @Override
  public List<HostOperand> operands() {
    List<HostOperand> arrays = new ArrayList<>();
    for (Parameter parameter : call.routine().operands()) {
      if (isCopied(parameter)) {
        Operand operand = Operand.of(call, parameter);
        arrays.add(
            new HostOperand(
                Pointers.ALL,
                operand.handle(),
                operand.shape(),
                operand.step(),
                isRead(parameter),
                parameter.written()));
      }
    }
    return arrays;
  }

  @Override
  public void runInPlace() {
    List<OperandLocation> locations = new ArrayList<>();
    for (Parameter parameter : call.routine().operands()) {
      locations.add(host.location(Operand.of(call, parameter)));
    }
    HostCalls.run(host.blas, new Views(call, locations));
  }

  @Override
  public void runOn(Blas blas, List<Location> copies) {
    List<OperandLocation> locations = new ArrayList<>();
    int next = 0;
    for (Parameter parameter : call.routine().operands()) {
      Operand operand = Operand.of(call, parameter);
      if (isCopied(parameter)) {
        Location copy = copies.get(next++);
        locations.add(new OperandLocation(operand, copy.buffer(), copy.offset(), copy.step()));
      } else {
        locations.add(host.location(operand));
      }
    }
    HostCalls.run(blas, new Views(call, locations));
  }

  /** Null unless the call is of level 3 and large. */
  @Nullable Cost cost() {
    if (call.has(Role.X) || !call.has(Role.A) || call.isZero(Role.ALPHA)) {
      return null;
    }
    double n = (double) call.get(Role.N);
    double m = call.has(Role.M) ? (double) call.get(Role.M) : n;
    double depth =
        call.has(Role.K) ? (double) call.get(Role.K) : call.option(Role.SIDE) == 'L' ? m : n;
    int perTerm =
        switch (call.action()) {
          case SYRK, HERK, TRMM, TRSM -> 1;
          default -> 2;
        };
    return Cost.of(
        call.action().name(), m * n * depth * perTerm * (call.type().isComplex() ? 4 : 1));
  }

  private static boolean isCopied(Parameter parameter) {
    return parameter.role().kind() != Role.Kind.CONTIGUOUS;
  }

  /** An operand that the reference BLAS does not read may be an invalid pointer. */
  private boolean isRead(Parameter parameter) {
    return parameter.written()
        ? !call.isZero(Role.BETA) && call.action() != Action.COPY
        : !call.isZero(Role.ALPHA);
  }
}
