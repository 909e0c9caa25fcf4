/* The rest of <string.h>, and the 64-bit arithmetic that the compiler leaves to a library. */
#include <stdint.h>
#include <string.h>

void *memmove(void *to, const void *from, size_t bytes)
{
    uint8_t *out = to;
    const uint8_t *in = from;
    if ((uintptr_t)to - (uintptr_t)from >= bytes)
        return memcpy(to, from, bytes); /* ours copies upwards, and loads before it stores */
    while (bytes--)
        out[bytes] = in[bytes];
    return to;
}

int memcmp(const void *one, const void *other, size_t bytes)
{
    for (const uint8_t *a = one, *b = other; bytes--; a++, b++)
        if (*a != *b)
            return *a - *b;
    return 0;
}

void *memchr(const void *data, int wanted, size_t bytes)
{
    for (const uint8_t *next = data; bytes--; next++)
        if (*next == (uint8_t)wanted)
            return (void *)next;
    return NULL;
}

size_t strlen(const char *text) { return (const char *)memchr(text, 0, SIZE_MAX) - text; }
char *strchr(const char *text, int wanted) { return memchr(text, wanted, strlen(text) + 1); }
char *strcpy(char *to, const char *from) { return memcpy(to, from, strlen(from) + 1); }
int strcmp(const char *a, const char *b) { return strncmp(a, b, SIZE_MAX); }

int strncmp(const char *a, const char *b, size_t most)
{
    for (; most-- && (*a || *b); a++, b++)
        if (*a != *b)
            return (uint8_t)*a - (uint8_t)*b;
    return 0;
}

typedef union {
    uint64_t whole;
    struct {
        uint32_t low, high;
    };
} halves;

uint64_t __ashldi3(uint64_t value, int amount)
{
    halves x = {value};
    if (amount >= 32)
        return (halves){.high = x.low << (amount - 32)}.whole;
    return (halves){.low = x.low << amount, .high = x.high << amount | x.low >> 1 >> (31 - amount)}.whole;
}

uint64_t __lshrdi3(uint64_t value, int amount)
{
    halves x = {value};
    if (amount >= 32)
        return x.high >> (amount - 32);
    return (halves){.low = x.low >> amount | x.high << 1 << (31 - amount), .high = x.high >> amount}.whole;
}

int64_t __ashrdi3(int64_t value, int amount)
{
    uint64_t sign = value < 0 ? UINT64_MAX : 0;
    return __lshrdi3(value ^ sign, amount) ^ sign;
}

/* Its time depends on its operands, as that of the CPU's own division does. */
static uint64_t divide(uint64_t dividend, uint64_t divisor, uint64_t *remainder)
{
    if (!((dividend | divisor) >> 32)) {
        *remainder = (uint32_t)dividend % (uint32_t)divisor;
        return (uint32_t)dividend / (uint32_t)divisor;
    }
    uint64_t bit = 1, quotient = 0;
    for (; divisor && divisor < dividend && !(divisor >> 63); divisor <<= 1)
        bit <<= 1;
    for (; bit; bit >>= 1, divisor >>= 1)
        if (dividend >= divisor)
            dividend -= divisor, quotient |= bit;
    *remainder = dividend;
    return quotient;
}

static uint64_t magnitude(int64_t value) { return value < 0 ? -(uint64_t)value : (uint64_t)value; }

uint64_t __udivdi3(uint64_t a, uint64_t b) { return divide(a, b, &a); }
uint64_t __umoddi3(uint64_t a, uint64_t b) { return divide(a, b, &a), a; }

int64_t __divdi3(int64_t a, int64_t b)
{
    uint64_t quotient = __udivdi3(magnitude(a), magnitude(b));
    return (a ^ b) < 0 ? -quotient : quotient;
}

int64_t __moddi3(int64_t a, int64_t b)
{
    uint64_t remainder = __umoddi3(magnitude(a), magnitude(b));
    return a < 0 ? -remainder : remainder;
}
