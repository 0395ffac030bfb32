package dev.jetblast.internal.trial;

/**
 * A call that is worth timing.
 *
 * @param rank the rounds of candidates that the tuner gives to the most urgent calls before this
 */
public record Workload(Call call, int rank) {}
