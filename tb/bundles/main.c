#include "cdse_sha2.h"

__attribute__((naked, section(".start"))) void _start(void)
{
    __asm__("li sp, 0x4000\n\tcall main\n1:\tj 1b");
}

int main(void)
{
    uint32_t digest[8];
    int status = cdse_hash(&cdse_sha_256, "abc", 3, digest, sizeof digest);
    for (int n = 0; !status && n < 8; n++)
        *(volatile uint32_t *)0x10000000 = __builtin_bswap32(digest[n]);
    return 0;
}

void *memcpy(void *to, const void *from, size_t bytes)
{
    while (bytes--)
        ((volatile char *)to)[bytes] = ((const char *)from)[bytes];
    return to;
}
