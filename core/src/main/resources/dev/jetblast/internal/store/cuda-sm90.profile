jetblast-profile 1
# Made by the tuner on an H100 80GB HBM3 with CUDA 13.0. Other kernels keep their defaults.
copy precision=F16 sourcePrecision=F16 transposing=true structured=false square=true -> groupThreads=64 depthBits=4  # 1.12 times as fast on omatcopy F16 11520x11520 a-transposed
copy precision=F16 sourcePrecision=F16 transposing=false structured=false square=true -> groupThreads=128 depthBits=4  # 1.16 times as fast on omatcopy F16 11520x11520
copy precision=F64 sourcePrecision=F64 transposing=true structured=false square=true -> groupThreads=128 depthBits=3  # 1.05 times as fast on omatcopy F64 5632x5632 a-transposed
copy precision=F64 sourcePrecision=F64 transposing=false structured=false square=true -> groupThreads=128 depthBits=3  # 1.02 times as fast on omatcopy F64 5632x5632
elementwise precision=F32 formula=AXPY width=4 sequential=false plainCall=true -> groupThreads=128 depth=1  # 1.04 times as fast on axpy F32 67108864
elementwise precision=F32 formula=SCALE width=4 sequential=false plainCall=true -> groupThreads=128 depth=1  # 1.03 times as fast on scal F32 67108864
elementwise precision=F32 formula=COPY width=4 sequential=false plainCall=true -> groupThreads=128 depth=4  # 1.03 times as fast on copy F32 67108864
elementwise precision=F16 formula=AXPY width=8 sequential=false plainCall=true -> groupThreads=64 depth=2  # 1.03 times as fast on axpy F16 134217728
elementwise precision=F16 formula=SCALE width=8 sequential=false plainCall=true -> groupThreads=128 depth=1  # 1.03 times as fast on scal F16 134217728
elementwise precision=F64 formula=SCALE width=2 sequential=false plainCall=true -> groupThreads=128 depth=1  # 1.02 times as fast on scal F64 33554432
elementwise precision=F64 formula=COPY width=2 sequential=false plainCall=true -> groupThreads=128 depth=4  # 1.03 times as fast on copy F64 33554432
matvec precision=F32 width=4 sumsRows=false sumsColumns=true packed=false -> groupThreads=128 depth=8 groupsPerUnit=8  # 1.02 times as fast on gemv F32 8192x8192 a-transposed
matvec precision=F16 width=8 sumsRows=false sumsColumns=true packed=false -> groupThreads=256 depth=2 groupsPerUnit=4  # 1.25 times as fast on gemv F16 11520x11520 a-transposed
rank-update precision=F16 width=8 twoSided=false -> groupThreads=32 depth=2  # 1.74 times as fast on ger F16 11520x11520
reduce precision=F16 kind=ABSOLUTE_SUM width=8 doubleSums=false oneLine=true -> groupThreads=128 depth=8  # 1.02 times as fast on asum F16 134217728
