/* For glue to libraries whose functions cannot return an error. */
#pragma once

#define CDSE_GLUE static inline __attribute__((always_inline)) void
#define CDSE_MUST(call) ((call) ? __builtin_trap() : (void)0)
