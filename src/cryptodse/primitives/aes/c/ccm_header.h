/* CCM's formatting (SP 800-38C appendix A). */
#pragma once
#include "words.h"

typedef struct {
    uint8_t counter[16]; /* A0 */
    uint8_t bytes[32];   /* B0, the AAD's length, and enough AAD to leave the rest in whole blocks */
    size_t size, aad_taken;
} __attribute__((aligned(4), may_alias)) ccm_header;

/* For at most 16 bytes, which memcpy would take one at a time. The last word may overlap. */
INLINE void copy_short(uint8_t *to, const uint8_t *from, size_t bytes)
{
    if (bytes < 4) {
        store_bytes(to, load_bytes(from, bytes), bytes);
        return;
    }
    store32(to, load32(from));
    if (bytes > 8)
        store32(to + 4, load32(from + 4));
    if (bytes > 12)
        store32(to + 8, load32(from + 8));
    store32(to + bytes - 4, load32(from + bytes - 4));
}

INLINE void format_ccm(ccm_header *header, const uint8_t *nonce, size_t nonce_bytes,
                       const uint8_t *aad, size_t aad_bytes, size_t text_bytes, size_t tag_bytes)
{
    uint8_t *counter = header->counter, *bytes = header->bytes;
    store32(counter + 8, 0);
    store32(counter + 12, 0);
    counter[0] = 14 - nonce_bytes;
    copy_short(counter + 1, nonce, nonce_bytes);
    copy_short(bytes, counter, 16);
    bytes[0] |= (aad_bytes != 0) << 6 | (tag_bytes - 2) << 2;
    store32(bytes + 12, load32(bytes + 12) | swap_bytes(text_bytes));

    size_t size = 16;
    if (aad_bytes >= 0xff00) {
        bytes[size++] = 0xff;
        bytes[size++] = 0xfe;
        bytes[size++] = aad_bytes >> 24;
        bytes[size++] = aad_bytes >> 16;
    }
    if (aad_bytes) {
        bytes[size++] = aad_bytes >> 8;
        bytes[size++] = aad_bytes;
    }
    header->aad_taken = smaller(aad_bytes, 32 - size);
    copy_short(bytes + size, aad, header->aad_taken);
    header->size = size + header->aad_taken;
}
