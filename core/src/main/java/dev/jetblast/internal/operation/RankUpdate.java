package dev.jetblast.internal.operation;

/**
 * {@code a += alpha x transpose(y)} on the stored part of {@code a}, which is column-major.
 *
 * @param twoSided whether the transpose of that term is added too, conjugated if {@code a} is
 *     Hermitian
 */
public record RankUpdate(Scalar alpha, View x, View y, boolean twoSided, View a)
    implements Operation {}
