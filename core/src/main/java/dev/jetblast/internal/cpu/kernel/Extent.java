package dev.jetblast.internal.cpu.kernel;

/** The sizes of some {@link Block blocks}. */
public record Extent(long rows, long columns, long items) {}
