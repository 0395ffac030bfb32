package dev.jetblast.internal.cpu.kernel;

/** A rectangular part of a matrix. */
public record Area(long top, long left, long rows, long columns) {}
