#include <stdio.h>

#undef assert
#ifdef NDEBUG
#define assert(condition) ((void)0)
#else
#define assert(condition)                                                                          \
    ((condition) ? (void)0 : (printf("assert(%s) failed\n", #condition), __builtin_trap()))
#endif
#define static_assert _Static_assert
