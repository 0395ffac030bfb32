jetblast-profile 1
# Cautious defaults for Mali, Adreno, PowerVR and the like, untested on that hardware: groups of 64
# threads, small tiles, and little local memory.
gemm-tiled -> blockRows=32 blockColumns=32 blockDepth=8 tileRows=4 tileColumns=4
grouped-gemm -> tileRows=4 tileColumns=4 depth=8
gemm-batch -> groupThreads=64
split-gemm -> groupThreads=64
elementwise -> groupThreads=64
reduce -> groupThreads=64 depth=2
matvec -> groupThreads=64 depth=2
matvec-batch -> groupThreads=64 depth=4
matvec-mirrored -> groupThreads=64
rank-update -> depth=2
vector-solve -> groupThreads=64
triangle -> groupThreads=64
copy -> groupThreads=64
patches -> groupThreads=64
row-swaps -> groupThreads=64
