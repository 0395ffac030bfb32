jetblast-profile 1
# Made by the tuner for F32 and F64 on two cores of an AMD EPYC (Zen 3, AVX2).
gemm-packed precision=F64 large=true -> rows=512 columns=256 depth=256 sweepKibibytes=96  # 1.17 times as fast on gemm F64 1024x1024x1024
gemm-packed precision=F32 large=true -> rows=256 columns=512 depth=256 sweepKibibytes=384  # 1.17 times as fast on gemm F32 1024x1024x1024
