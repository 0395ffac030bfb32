package dev.jetblast.internal.operation;

/**
 * Each row of {@code b} becomes the exponentials of that row of {@code a}, divided by their sum.
 * The matrices are dense and real, and may be the same.
 */
public record Softmax(View a, View b) implements Operation {}
