/* The kernel has no standard headers. Its own files get these names from its own. */
#pragma once
#ifndef _LINUX_TYPES_H
#undef noinline /* the drivers spell the attribute out */
#define NULL ((void *)0)
#define offsetof __builtin_offsetof
typedef __SIZE_TYPE__ size_t;
#endif
