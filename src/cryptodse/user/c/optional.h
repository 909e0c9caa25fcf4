/* Stand-ins for the functions that a user's driver may leave out. */
#pragma once
#include "refusal.h"

/* Unless the driver defines `name`, a call of it is refused in a function named after it. */
#define OPTIONAL(type, name, ...)                                                                  \
    static type missing_##name(__VA_ARGS__) { return (type)refuse(); }                             \
    __attribute__((weak, alias("missing_" #name))) type name(__VA_ARGS__)
