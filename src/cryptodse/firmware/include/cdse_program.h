/* What a whole program reports with. These calls and printf take no counted cycles. */
#pragma once
#include <stddef.h>
#include <stdint.h>

/* This run's number, from 0. */
uint32_t cdse_seed(void);
/* The next bytes of a stream that depends only on the seed. They are not fit for real keys. */
void cdse_random(void *out, size_t bytes);
/* Add to the program's output, which is checked. */
void cdse_output(const void *data, size_t bytes);
/* Regions may nest and repeat. */
void cdse_region_begin(const char *name);
void cdse_region_end(void);
