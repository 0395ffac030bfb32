package dev.jetblast.internal.operation;

/** Replaces {@code x} by {@code inverse(a) x}, for a triangle of any size and storage. */
public record VectorSolve(View a, View x) implements Operation {}
