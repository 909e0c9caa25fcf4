/* How picolibc is configured: one thread, the small stdio with exact floating point, the small
 * malloc, and speed before size. */
#pragma once

#define __PICOLIBC__ 1
#define __PICOLIBC_MINOR__ 7
#define __PICOLIBC_PATCHLEVEL__ 9
#define __PICOLIBC_VERSION__ "1.7.9"
#define __NEWLIB__ 4
#define __NEWLIB_MINOR__ 3
#define __NEWLIB_PATCHLEVEL__ 0

#define __SINGLE_THREAD__
#define NEWLIB_GLOBAL_ERRNO
#define TINY_STDIO
#define POSIX_IO
#define FORMAT_DEFAULT_DOUBLE
#define _IO_FLOAT_EXACT
#define _WANT_IO_C99_FORMATS
#define _WANT_IO_LONG_LONG
#define _NANO_MALLOC
#define _LITE_EXIT
#define _PICO_EXIT
#define _MB_LEN_MAX 1
#define _IEEE_LIBM
#define __OBSOLETE_MATH_FLOAT 1
#define __OBSOLETE_MATH_DOUBLE 1

/* What clang has. */
#define _HAVE_ALIAS_ATTRIBUTE
#define _HAVE_WEAK_ATTRIBUTE
#define _HAVE_FORMAT_ATTRIBUTE
#define _HAVE_ATTRIBUTE_ALWAYS_INLINE
#define _HAVE_ATTRIBUTE_GNU_INLINE
#define _HAVE_ALLOC_SIZE
#define _HAVE_BUILTIN_ALLOCA
#define _HAVE_BUILTIN_EXPECT
#define _HAVE_BUILTIN_MUL_OVERFLOW
#define _HAVE_BUILTIN_ADD_OVERFLOW
#define _HAVE_INITFINI_ARRAY
