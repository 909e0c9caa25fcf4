/* As post-quantum code calls it. Unless the program defines it, it gives cdse_random's bytes. */
#pragma once
#include "cdse_program.h"

int randombytes(uint8_t *out, size_t bytes);
