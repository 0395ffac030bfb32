package dev.jetblast;

/**
 * What {@link BlasFormulas} reduces, each vector to one value: a vector, a batch of them, a formula
 * on those, or each row or column of matrices.
 *
 * @see MatrixOperand#eachRow
 * @see BoundFormula#eachRow
 */
public sealed interface Vectors permits VectorOperand, BoundFormula, BoundFormula.Columns {}
