jetblast-profile 1
# Cautious defaults for Apple's GPUs, untested on that hardware. A group takes a small part of the
# local memory, and tiles are small, since registers limit the size of a group.
gemm-tiled -> blockRows=64 blockColumns=64 blockDepth=8 tileRows=4 tileColumns=4
grouped-gemm -> tileRows=4 tileColumns=4 depth=8
matvec -> depth=4
rank-update -> depth=4
triangle -> groupThreads=128 staged=false
