package dev.jetblast.internal.operation;

/**
 * What executors run. In all of them a factor of zero means that the operands it scales are not
 * read, outputs are not conjugated, and the output's batch gives the number of items.
 */
public sealed interface Operation
    permits Elementwise,
        Reduce,
        MatVec,
        RankUpdate,
        VectorSolve,
        TriangleBlock,
        Factorization,
        Panel,
        Condensation,
        Decomposition,
        RowSwaps,
        Gemm,
        GroupedGemm,
        Copy,
        Softmax,
        Patches {}
