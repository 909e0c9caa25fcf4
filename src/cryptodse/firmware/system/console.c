/* The standard streams. Output goes to the point's log, and there is no input. */
#include <stdio.h>

#include "events.h"

static int put(char character, FILE *stream)
{
    REPORT(PRINTS, (uint8_t)character);
    return (uint8_t)character;
}

static int get(FILE *stream) { return _FDEV_EOF; }

static FILE console = FDEV_SETUP_STREAM(put, get, NULL, _FDEV_SETUP_RW);
FILE *const stdin = &console, *const stdout = &console, *const stderr = &console;

/* The library is built with its own vfprintf renamed, so a call by this name is a user's. */
#undef vfprintf
int vfprintf(FILE *stream, const char *format, va_list arguments)
{
    return cdse_format(stream, format, arguments);
}
