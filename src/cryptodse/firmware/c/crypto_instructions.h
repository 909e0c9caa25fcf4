/* The scalar cryptography intrinsics that the drivers use. GCC has them only from version 14. */
#pragma once
#include "words.h"

#ifdef __clang__
#include <riscv_bitmanip.h>
#include <riscv_crypto.h>
#else
#define ONE_SOURCE(name)                                                                           \
    INLINE size_t __riscv_##name(size_t rs1)                                                       \
    {                                                                                              \
        size_t rd;                                                                                 \
        __asm__(#name " %0, %1" : "=r"(rd) : "r"(rs1));                                            \
        return rd;                                                                                 \
    }
ONE_SOURCE(sha256sum0)
ONE_SOURCE(sha256sum1)
ONE_SOURCE(sha256sig0)
ONE_SOURCE(sha256sig1)
ONE_SOURCE(sha512sum0)
ONE_SOURCE(sha512sum1)
ONE_SOURCE(sha512sig0)
ONE_SOURCE(sha512sig1)

#define TWO_SOURCES(name, suffix)                                                                  \
    INLINE uint32_t __riscv_##name##suffix(uint32_t rs1, uint32_t rs2)                             \
    {                                                                                              \
        uint32_t rd;                                                                               \
        __asm__(#name " %0, %1, %2" : "=r"(rd) : "r"(rs1), "r"(rs2));                              \
        return rd;                                                                                 \
    }
TWO_SOURCES(sha512sum0r, )
TWO_SOURCES(sha512sum1r, )
TWO_SOURCES(sha512sig0h, )
TWO_SOURCES(sha512sig0l, )
TWO_SOURCES(sha512sig1h, )
TWO_SOURCES(sha512sig1l, )
TWO_SOURCES(clmul, _32)
TWO_SOURCES(clmulh, _32)

/* A macro, because `byte` must be a constant. */
#define AES_STEP(name, rs1, rs2, byte)                                                             \
    ({                                                                                             \
        uint32_t rd;                                                                               \
        __asm__(#name " %0, %1, %2, %3" : "=r"(rd) : "r"(rs1), "r"(rs2), "i"(byte));               \
        rd;                                                                                        \
    })
#define __riscv_aes32esi(...) AES_STEP(aes32esi, __VA_ARGS__)
#define __riscv_aes32esmi(...) AES_STEP(aes32esmi, __VA_ARGS__)
#define __riscv_aes32dsi(...) AES_STEP(aes32dsi, __VA_ARGS__)
#define __riscv_aes32dsmi(...) AES_STEP(aes32dsmi, __VA_ARGS__)
#endif
