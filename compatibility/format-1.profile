# A profile for an H100 on CUDA. Users keep such files, so this one is never brought up to date.

jetblast-profile 1
# As the tuner writes them.
copy precision=F64 sourceType=3 transposing=true structured=false square=true -> groupThreads=128 depthBits=3  # 1.05 times as fast on omatcopy F64 5632x5632 a-transposed
elementwise precision=F32 formula=AXPY width=4 sequential=false plainCall=true -> groupThreads=128 depth=1  # 1.04 times as fast on axpy F32 67108864
gemm-small precision=F32 m=4 n=4 k=4 a.spacing=CONTIGUOUS a.width=4 a.compact=true a.conjugate=false a.transposed=false b.spacing=CONTIGUOUS b.width=4 b.compact=true b.conjugate=false b.transposed=false c.spacing=CONTIGUOUS c.width=4 c.compact=true c.conjugate=false c.transposed=false readsC=false itemScalars=false widened=false bias=NONE activation=NONE -> groupThreads=64 items=16 tileRows=3 tileColumns=2 depth=4 direct=true tensor=false  # 1.05 times as fast on gemm F32 4x4x4x4194304
matvec precision=F16 width=8 straight=false turned=true packed=false -> groupThreads=256 depth=2 groupsPerUnit=4  # 1.25 times as fast on gemv F16 11520x11520 a-transposed
rank-update precision=F16 width=8 twoSided=false -> groupThreads=32 depth=2  # 1.74 times as fast on ger F16 11520x11520
reduce precision=F16 kind=ABSOLUTE_SUM width=8 doubleSums=false -> groupThreads=128 depth=8  # 1.02 times as fast on asum F16 134217728

# As people write them: some conditions and some parameters, in any order.
gemm-tiled mostRows=128 precision=F32 mostColumns=128 -> blockColumns=64 blockRows=64
	softmax -> groupThreads=64 # for every type
