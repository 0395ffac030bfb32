package dev.jetblast;

/**
 * A complex scalar.
 *
 * @param real the real part
 * @param imaginary the imaginary part
 */
public record Complex(double real, double imaginary) {}
