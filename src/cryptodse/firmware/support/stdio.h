/* Text goes to the point's log. printf has no floating point. */
#pragma once
#include <stddef.h>

int printf(const char *format, ...);
int puts(const char *text);
int putchar(int character);
