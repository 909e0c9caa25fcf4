/* See stddef.h. */
#pragma once
#include "stddef.h"

#define UINT32_MAX 0xFFFFFFFFu
#ifndef _LINUX_TYPES_H
typedef signed char int8_t;
typedef int int32_t;
typedef long long int64_t;
typedef unsigned char uint8_t;
typedef unsigned short uint16_t;
typedef unsigned int uint32_t;
typedef unsigned long long uint64_t;
typedef unsigned long uintptr_t;
#endif
