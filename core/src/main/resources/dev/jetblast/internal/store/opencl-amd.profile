jetblast-profile 1
# Cautious defaults for AMD's GPUs, untested on that hardware. Groups are whole wavefronts of 64,
# and a thread's sums take at most 64 registers, so that several wavefronts stay resident.
gemm-tiled precision=F32 -> blockRows=128 blockColumns=64 blockDepth=8 tileRows=8 tileColumns=4
gemm-tiled -> blockRows=64 blockColumns=64 blockDepth=8 tileRows=4 tileColumns=4
grouped-gemm -> tileRows=4 tileColumns=4 depth=16
factor-small -> groupThreads=64
matvec -> depth=4
