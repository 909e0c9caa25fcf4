/* Names that start with move_ or await_ tell the report where the cycles go. */
#include <string.h>

#include "cdse_driver.h"
#include "words.h"

enum { BLOCK = 0, CHAIN = 16, CONTROL = 24 };

static void move_block(const uint8_t *block)
{
    for (int n = 0; n < 16; n++)
        CDSE_REGISTERS[BLOCK + n] = load_big(block + 4 * n);
}

static void await_core(void)
{
    while (CDSE_REGISTERS[CONTROL]) {
    }
}

static void compress(const uint8_t *block)
{
    move_block(block);
    CDSE_REGISTERS[CONTROL] = 0;
    await_core();
}

int cdse_driver_hash(const cdse_hash_algorithm *algorithm, const uint8_t *in, size_t in_bytes,
                     uint8_t *out, size_t out_bytes)
{
    CDSE_REGISTERS[CONTROL] = 1;
    for (size_t left = in_bytes; left >= 64; left -= 64, in += 64)
        compress(in);

    uint8_t tail[128] = {0};
    size_t rest = in_bytes % 64, end = rest < 56 ? 64 : 128;
    memcpy(tail, in, rest);
    tail[rest] = 0x80;
    store_big(tail + end - 4, 8 * in_bytes);
    for (size_t at = 0; at < end; at += 64)
        compress(tail + at);
    for (int n = 0; n < 8; n++)
        store_big(out + 4 * n, CDSE_REGISTERS[CHAIN + n]);
    return CDSE_OK;
}
