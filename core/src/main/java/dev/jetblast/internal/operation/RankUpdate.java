package dev.jetblast.internal.operation;

/**
 * {@code a += alpha x transpose(y)} on the stored part of {@code a}, whose columns are runs in
 * memory.
 *
 * @param twoSided whether the mirror image of that term is added too, conjugated if {@code a} is
 *     Hermitian
 */
public record RankUpdate(Scalar alpha, View x, View y, boolean twoSided, View a)
    implements Operation {}
