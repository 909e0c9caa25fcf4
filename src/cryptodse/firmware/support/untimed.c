/* What a program reports with. `rtl/cdse_system.sv` logs a0 at each of these markers. */
#include <stdarg.h>
#include <stdio.h>

#include "cdse_program.h"

enum { REGION_BEGINS = 6, REGION_ENDS, PRINTS, OUTPUTS };

#define REPORT(marker, value)                                                                      \
    do {                                                                                           \
        register uintptr_t a0 __asm__("a0") = (uintptr_t)(value);                                  \
        __asm__ volatile("slti x0, x0, %1" ::"r"(a0), "i"(marker) : "memory");                     \
    } while (0)

static uint32_t seed, stream;

int cdse_run_program(int (*entry)(void), uint32_t number)
{
    stream = seed = number;
    int status = entry();
    __asm__ volatile(""); /* it must come back here, where the counting ends */
    return status;
}

uint32_t cdse_seed(void) { return seed; }

void cdse_random(void *out, size_t bytes)
{
    for (uint8_t *next = out; bytes--;) {
        stream = stream * 1664525 + 1013904223;
        *next++ = stream >> 24;
    }
}

void cdse_output(const void *data, size_t bytes)
{
    for (const uint8_t *next = data; bytes--;)
        REPORT(OUTPUTS, *next++);
}

void cdse_region_begin(const char *name) { REPORT(REGION_BEGINS, name); }
void cdse_region_end(void) { REPORT(REGION_ENDS, 0); }

int putchar(int character)
{
    REPORT(PRINTS, (uint8_t)character);
    return character;
}

int puts(const char *text) { return printf("%s\n", text); }

static int print_padded(const char *text, int length, int width, char filler, int on_the_left)
{
    if (filler == '0' && *text == '-' && width > length)
        return putchar('-'), 1 + print_padded(text + 1, length - 1, width - 1, filler, 0);
    for (int n = length; !on_the_left && n < width; n++)
        putchar(filler);
    for (int n = 0; n < length; n++)
        putchar(text[n]);
    for (int n = length; on_the_left && n < width; n++)
        putchar(' ');
    return length > width ? length : width;
}

/* Writes backwards from `end`, and returns the first digit. */
static char *format_number(char *end, uint64_t value, char conversion)
{
    unsigned base = conversion == 'o' ? 8 : conversion == 'u' || conversion == 'd' ? 10 : 16;
    int negative = conversion == 'd' && (int64_t)value < 0;
    value = negative ? -value : value;
    do
        *--end = (conversion == 'X' ? "0123456789ABCDEF" : "0123456789abcdef")[value % base];
    while (value /= base);
    if (negative)
        *--end = '-';
    return end;
}

int printf(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    int printed = 0;
    for (; *format; format++) {
        if (*format != '%') {
            printed += print_padded(format, 1, 0, ' ', 0);
            continue;
        }
        int on_the_left = 0, width = 0, precision = -1, longs = 0, length = 0;
        char filler = ' ', digits[24], *end = digits + sizeof digits;
        for (format++; *format == '-' || *format == '0'; format++)
            *format == '-' ? (on_the_left = 1) : (filler = '0');
        for (int *number = &width; (*format >= '0' && *format <= '9') || *format == '.'; format++)
            *format == '.' ? (number = &precision, precision = 0) : (*number = 10 * *number + *format - '0');
        for (; *format == 'l' || *format == 'z' || *format == 'h'; format++)
            longs += *format == 'l';
        char conversion = *format == 'i' ? 'd' : *format;
        const char *text;
        switch (conversion) {
        case 's':
            text = va_arg(arguments, const char *);
            while (text[length] && length != precision)
                length++;
            break;
        case 'c':
        case '%':
            digits[0] = conversion == 'c' ? va_arg(arguments, int) : '%';
            text = digits, length = 1;
            break;
        case 'd': case 'u': case 'x': case 'X': case 'o': case 'p': {
            uint64_t value = longs > 1 ? va_arg(arguments, uint64_t) : va_arg(arguments, uint32_t);
            value = conversion == 'd' && longs < 2 ? (uint64_t)(int32_t)value : value;
            text = format_number(end, value, conversion);
            length = end - text;
            break;
        }
        default: /* its argument's size is unknown, so nothing after it can be trusted */
            va_end(arguments);
            return printed + printf("<printf lacks this conversion>\n");
        }
        printed += print_padded(text, length, width, filler, on_the_left);
    }
    va_end(arguments);
    return printed;
}
