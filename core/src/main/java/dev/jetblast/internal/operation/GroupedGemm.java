package dev.jetblast.internal.operation;

/** {@code c = alpha a b + beta c} for each product of a table. At least one c is not empty. */
public record GroupedGemm(Scalar alpha, ProductTable table, Scalar beta) implements Operation {}
