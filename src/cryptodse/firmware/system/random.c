/* The source of randomness that post-quantum code expects its platform to supply. */
#include "cdse_program.h"

__attribute__((weak)) int randombytes(uint8_t *out, size_t bytes)
{
    cdse_random(out, bytes);
    return 0;
}

__attribute__((weak)) int PQCLEAN_randombytes(uint8_t *out, size_t bytes)
{
    return randombytes(out, bytes);
}
