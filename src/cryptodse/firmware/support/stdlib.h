/* There is no heap. To end well, a program returns 0 from its entry. */
#pragma once
#include <stddef.h>

#define abort() __builtin_trap()
#define exit(status) __builtin_trap()
