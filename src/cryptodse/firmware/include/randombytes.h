/* As PQClean-style code calls it. */
#pragma once
#include "cdse_program.h"

static inline int randombytes(uint8_t *out, size_t bytes) { return cdse_random(out, bytes), 0; }
