jetblast-profile 1
# Cautious defaults for Intel's GPUs, untested on that hardware. Their threads have few registers,
# so tiles are small and few loads are in flight.
gemm-tiled -> blockRows=64 blockColumns=64 blockDepth=8 tileRows=4 tileColumns=4
grouped-gemm -> tileRows=4 tileColumns=4 depth=8
matvec -> depth=4
matvec-batch -> depth=4
rank-update -> depth=4
