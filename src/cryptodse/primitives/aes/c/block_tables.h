/* AES with T-tables: the fastest in plain software, but indexed by secrets. */
#pragma once
#include "tables.h"
#include "words.h"

static const uint8_t sbox[256] = SBOX, inverse_sbox[256] = INVERSE_SBOX;
static const uint32_t round_tables[1024] = ROUND_TABLES;
static const uint32_t inverse_round_tables[1024] = INVERSE_ROUND_TABLES;

INLINE uint32_t look_up(int inverse, int last, uint32_t sum, uint32_t word, int row)
{
    if (last)
        return sum ^ (uint32_t)(inverse ? inverse_sbox : sbox)[word >> 8 * row & 0xff] << 8 * row;
    /* From their middle, a load's offset reaches all four tables. */
    const uint32_t *middle = (inverse ? inverse_round_tables : round_tables) + 512;
    __asm__("" : "+r"(middle));
    return sum ^ (middle + (word >> 8 * row & 0xff))[256 * row - 512];
}

#include "rounds.h"
