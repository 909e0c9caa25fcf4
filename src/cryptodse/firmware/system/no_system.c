/* There is no file system, process or calendar. Each call fails in the way that C provides for,
 * so that a library which mentions one links. A program may bring its own. */
#include <errno.h>

#define MISSING(type, name)                                                                        \
    __attribute__((weak)) type name()                                                              \
    {                                                                                              \
        errno = ENOSYS;                                                                            \
        return -1;                                                                                 \
    }

MISSING(int, open)
MISSING(int, close)
MISSING(int, read)
MISSING(int, write)
MISSING(long, lseek)
MISSING(int, unlink)
MISSING(int, rename)
MISSING(int, getpid)
MISSING(int, kill)
MISSING(int, gettimeofday)
MISSING(unsigned long, times)
