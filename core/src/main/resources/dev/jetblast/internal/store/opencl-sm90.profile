jetblast-profile 1
# Made by the tuner on an H100 80GB HBM3 with CUDA 13.0. Other kernels keep their defaults.
copy precision=F16 sourcePrecision=F16 transposing=true structured=false square=true -> groupThreads=64 depthBits=4  # 1.03 times as fast on omatcopy F16 11520x11520 a-transposed
copy precision=F64 sourcePrecision=F64 transposing=true structured=false square=true -> groupThreads=128 depthBits=3  # 1.05 times as fast on omatcopy F64 5632x5632 a-transposed
elementwise precision=F32 formula=SCALE width=4 sequential=false plainCall=true -> groupThreads=256 depth=4  # 1.04 times as fast on scal F32 67108864
elementwise precision=F32 formula=COPY width=4 sequential=false plainCall=true -> groupThreads=256 depth=4  # 1.07 times as fast on copy F32 67108864
elementwise precision=F16 formula=SCALE width=8 sequential=false plainCall=true -> groupThreads=256 depth=4  # 1.03 times as fast on scal F16 134217728
elementwise precision=F16 formula=COPY width=8 sequential=false plainCall=true -> groupThreads=256 depth=4  # 1.07 times as fast on copy F16 134217728
elementwise precision=F64 formula=SCALE width=2 sequential=false plainCall=true -> groupThreads=256 depth=4  # 1.04 times as fast on scal F64 33554432
elementwise precision=F64 formula=COPY width=2 sequential=false plainCall=true -> groupThreads=256 depth=4  # 1.09 times as fast on copy F64 33554432
matvec precision=F16 width=8 sumsRows=false sumsColumns=true packed=false -> groupThreads=256 depth=2 groupsPerUnit=4  # 1.30 times as fast on gemv F16 11520x11520 a-transposed
rank-update precision=F16 width=8 twoSided=false -> groupThreads=32 depth=4  # 1.09 times as fast on ger F16 11520x11520
reduce precision=F32 kind=NORM width=4 doubleSums=false oneLine=true -> groupThreads=128 depth=8  # 1.02 times as fast on nrm2 F32 67108864
reduce precision=F32 kind=LARGEST_ABSOLUTE width=4 doubleSums=false oneLine=true -> groupThreads=256 depth=8  # 1.03 times as fast on amax F32 67108864
reduce precision=F16 kind=LARGEST_ABSOLUTE width=8 doubleSums=false oneLine=true -> groupThreads=256 depth=8  # 1.05 times as fast on amax F16 134217728
reduce precision=F64 kind=DOT width=2 doubleSums=false oneLine=true -> groupThreads=128 depth=8  # 1.08 times as fast on dot F64 33554432
