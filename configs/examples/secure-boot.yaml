# A boot ROM checks a 32 KiB image: within 4,000 LUTs, which engines make it fastest?
name: secure-boot
workload:
  program:
    sources: [secure-boot/boot.c, secure-boot/ecdsa.c]    # or secure-boot/rsa.c, for RSA-3072
    expected: eb37d132a8279b72cbb5ebc9416a026bac29aadb5c501c105c38147dece639f9    # the image's digest
designs:
  - engines:
      sha2: {coupling: [software, tight, dma]}
      pka: {coupling: [software, tight, mmio], core: {multiplier_bits: [16, 32, 64]}}
objectives: [cycles, luts]
constraints: {luts: {max: 4000}}
