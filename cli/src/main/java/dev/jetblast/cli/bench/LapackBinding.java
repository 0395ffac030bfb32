package dev.jetblast.cli.bench;

import static java.lang.foreign.ValueLayout.JAVA_INT;

import dev.jetblast.ElementType;
import dev.jetblast.cli.bench.Library.Open;
import dev.jetblast.internal.trial.Indices;
import dev.jetblast.internal.trial.Operand;
import dev.jetblast.internal.trial.Trial;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandleProxies;
import java.lang.invoke.MethodHandles;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.function.LongBinaryOperator;
import java.util.function.LongConsumer;
import java.util.stream.IntStream;

/**
 * A loop of LAPACK's calls that does what a trial does on real matrices. Of a batch each core takes
 * a share of the items, and the peer is told to start no threads of its own. Where LAPACK
 * overwrites an input that the routine keeps, it gets a copy.
 */
final class LapackBinding {
  private static final Set<String> ROUTINES =
      Set.of("getrf", "potrf", "inverse", "geqrf", "gels", "syev", "gesvd");
  private static final int THREADS = Runtime.getRuntime().availableProcessors();

  /** OpenBLAS's factorizations keep large arrays on the stack. */
  private static final Executor POOL =
      Executors.newFixedThreadPool(
          THREADS, Thread.ofPlatform().daemon().stackSize(64 << 20).factory());

  /** An address in an item of an operand. */
  private record Item(long first, long step) {
    long at(long item) {
      return first + item * step;
    }
  }

  private final Peer peer;
  private final Trial trial;
  private final String letter;
  private final Arena arena = Arena.ofAuto();
  private final int m;
  private final int n;
  private final Item pivots;

  /** In elements; more than any of the routines asks for. */
  private final int length;

  private LapackBinding(Peer peer, Trial trial) {
    this.peer = peer;
    this.trial = trial;
    letter = trial.call.type() == ElementType.F64 ? "d" : "s";
    m = (int) trial.operand("a").placement(0).shape.rows();
    n = (int) trial.operand("a").placement(0).shape.columns();
    length = (1 << 16) + (m + 4 * n + 256) * n;
    pivots = pivots();
  }

  /** Empty if the routine is none of LAPACK's. */
  static Optional<Runnable> of(Peer peer, Trial trial) {
    if (!ROUTINES.contains(trial.call.routine().name()) || trial.call.type().isComplex()) {
      return Optional.empty();
    }
    LapackBinding binding = new LapackBinding(peer, trial);
    if (trial.call.batch() == 1) {
      return Optional.of(binding.share(0, 1));
    }
    List<Runnable> shares =
        IntStream.range(0, THREADS).mapToObj(thread -> binding.share(thread, THREADS)).toList();
    Runnable alone = binding.usingThreads(1);
    Runnable together = binding.usingThreads(THREADS);
    return Optional.of(
        () -> {
          alone.run();
          shares.stream()
              .map(share -> CompletableFuture.runAsync(share, POOL))
              .toList()
              .forEach(CompletableFuture::join);
          together.run();
        });
  }

  private Runnable usingThreads(int count) {
    String name = peer.kind() == Peer.Kind.MKL ? "MKL_Set_Num_Threads" : "openblas_set_num_threads";
    return peer.library().bind(name, false, List.of(count));
  }

  private Runnable share(int thread, int threads) {
    long count = trial.call.batch();
    LongConsumer[] steps = steps().toArray(LongConsumer[]::new);
    return () -> {
      for (long item = count * thread / threads; item < count * (thread + 1) / threads; item++) {
        for (LongConsumer step : steps) {
          step.accept(item);
        }
      }
    };
  }

  /** The calls for one item, with workspace of their own. The results show if one has failed. */
  private List<LongConsumer> steps() {
    Indices status = trial.indices().get("status");
    if (status != null) {
      status.readFrom(() -> new long[Math.toIntExact(status.length())]);
    }
    MemorySegment work = room();
    MemorySegment copy = room();
    MemorySegment integers = room();
    MemorySegment info = room();
    Item a = item("a");
    return switch (trial.call.routine().name()) {
      case "getrf" -> List.of(call("getrf", m, n, a, m, pivots, info));
      case "potrf" -> List.of(call("potrf", "L", n, a, n, info, 1L));
      case "inverse" ->
          List.of(
              copy(a, item("inverse")),
              call("getrf", n, n, item("inverse"), n, integers, info),
              call("getri", n, item("inverse"), n, integers, work, length, info));
      case "geqrf" -> List.of(call("geqrf", m, n, a, m, item("tau"), work, length, info));
      case "gels" ->
          List.of(
              copy(a, copy),
              call("gels", "N", m, n, 1, copy, m, item("b"), m, work, length, info, 1L));
      case "syev" ->
          List.of(
              copy(a, item("vectors")),
              call(
                  "syevd",
                  "V",
                  "L",
                  n,
                  item("vectors"),
                  n,
                  item("values"),
                  work,
                  length,
                  integers,
                  length,
                  info,
                  1L,
                  1L));
      default -> {
        MemorySegment adjoint = room();
        yield List.of(
            copy(a, copy),
            call(
                "gesdd",
                "S",
                m,
                n,
                copy,
                m,
                item("values"),
                item("u"),
                m,
                adjoint,
                n,
                work,
                length,
                integers,
                info,
                1L),
            transpose(adjoint, item("v")));
      }
    };
  }

  /** Room for all 32-bit pivots, which the check then reads in place of Jetblast's. */
  private Item pivots() {
    Indices indices = trial.indices().get("pivots");
    if (indices == null) {
      return new Item(0, 0);
    }
    MemorySegment room = arena.allocate(JAVA_INT, indices.length());
    indices.readFrom(
        () -> IntStream.of(room.toArray(JAVA_INT)).mapToLong(row -> row - 1L).toArray());
    return new Item(room.address(), (long) n * Integer.BYTES);
  }

  private MemorySegment room() {
    return arena.allocate((long) length * Double.BYTES, 64);
  }

  private Item item(String name) {
    Operand operand = trial.operand(name);
    return new Item(
        operand.buffer.segment().address(), operand.placement(0).step * operand.type().bytes());
  }

  private LongConsumer copy(Item from, Object to) {
    return call("copy", m * n, from, 1, to, 1);
  }

  private LongConsumer transpose(MemorySegment from, Item to) {
    Object one = letter.equals("d") ? (Object) 1.0 : (Object) 1f;
    return peer.kind() == Peer.Kind.MKL
        ? bind(
            "MKL_" + letter.toUpperCase(Locale.ROOT) + "omatcopy",
            List.of((int) 'C', (int) 'T', (long) n, (long) n, one, from, (long) n, to, (long) n))
        : bind("cblas_" + letter + "omatcopy", List.of(102, 112, n, n, one, from, n, to, n));
  }

  /** Fortran takes integers and letters by address, and after them the length of each letter. */
  private LongConsumer call(String routine, Object... arguments) {
    List<Object> converted = new ArrayList<>();
    for (Object argument : arguments) {
      converted.add(
          switch (argument) {
            case Integer number -> arena.allocateFrom(JAVA_INT, number);
            case String option -> arena.allocateFrom(option);
            default -> argument;
          });
    }
    return bind(letter + routine + "_", converted);
  }

  /** A function of the item's number. */
  private LongConsumer bind(String symbol, List<Object> arguments) {
    List<Object> open =
        arguments.stream().map(each -> each instanceof Item ? Open.POINTER : each).toList();
    List<Item> items =
        arguments.stream().filter(Item.class::isInstance).map(Item.class::cast).toList();
    MethodHandle function = peer.library().partial(symbol, open);
    // No call has more than two operands, so each can be made as one that has two.
    LongBinaryOperator call =
        MethodHandleProxies.asInterfaceInstance(
            LongBinaryOperator.class,
            items.size() == 1 ? MethodHandles.dropArguments(function, 1, long.class) : function);
    Item first = items.getFirst();
    Item last = items.getLast();
    return item -> {
      long _ = call.applyAsLong(first.at(item), last.at(item));
    };
  }
}
