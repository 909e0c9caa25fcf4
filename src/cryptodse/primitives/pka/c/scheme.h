/* What the schemes share. The API's numbers are big-endian bytes, and a command's little-endian
 * words. The includer has defined `command` and `run`. */
#pragma once
#include "erase.h"
#include "public_key_methods.h"
#include "words.h"

typedef uint32_t __attribute__((may_alias)) number;

/* Room for `count` numbers of `bytes` each, aligned as a command's buffers must be. */
#define NUMBERS(name, count, bytes) _Alignas(8) number name[(count) * (bytes) / 4]

static void read_number(number *to, const uint8_t *from, size_t bytes)
{
    for (; bytes; bytes -= 4)
        *to++ = load_big(from + bytes - 4);
}

static void write_number(uint8_t *to, const number *from, size_t bytes)
{
    for (; bytes; bytes -= 4)
        store_big(to + bytes - 4, *from++);
}

/* The time of these three does not depend on the values. */

static uint32_t is_below(const number *a, const number *b, size_t bytes)
{
    uint32_t borrow = 0;
    for (size_t i = 0; i < bytes / 4; i++)
        borrow = (a[i] < b[i]) | (a[i] - b[i] < borrow);
    return borrow;
}

static uint32_t is_zero(const number *a, size_t bytes)
{
    uint32_t bits = 0;
    for (size_t i = 0; i < bytes / 4; i++)
        bits |= a[i];
    return !bits;
}

static uint32_t are_equal(const number *a, const number *b, size_t bytes)
{
    uint32_t differences = 0;
    for (size_t i = 0; i < bytes / 4; i++)
        differences |= a[i] ^ b[i];
    return !differences;
}

static inline int hash_with(const cdse_public_key_algorithm *algorithm, const void *in, size_t bytes,
                            void *digest)
{
    return cdse_hash(algorithm->hash, in, bytes, digest, algorithm->digest_bytes);
}
