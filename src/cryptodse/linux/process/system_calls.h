/* Linux's system calls on RISC-V, for code that has no C library. An error is a negative errno. */
#pragma once
#include <stddef.h>
#include <stdint.h>

enum {
    SYS_IOCTL = 29,
    SYS_MKDIRAT = 34,
    SYS_MOUNT = 40,
    SYS_OPENAT = 56,
    SYS_CLOSE = 57,
    SYS_READ = 63,
    SYS_WRITE = 64,
    SYS_INIT_MODULE = 105,
    SYS_SIGALTSTACK = 132,
    SYS_SIGACTION = 134,
    SYS_SOCKET = 198,
    SYS_BIND = 200,
    SYS_ACCEPT = 202,
    SYS_SENDTO = 206,
    SYS_SETSOCKOPT = 208,
    SYS_SENDMSG = 211,
    SYS_RECVMSG = 212,
    SYS_MMAP = 222,
};
enum { ENOENT = 2, EIO = 5, EINVAL = 22, ENOSPC = 28, EBADMSG = 74, EOPNOTSUPP = 95 };
enum { IN_WORKING_FOLDER = -100, FOR_READING = 0, FOR_WRITING = 1, FOR_BOTH = 2 };
enum { READABLE = 1, WRITABLE = 2, EXECUTABLE = 4 };
enum { SHARED = 1, PRIVATE = 2, FIXED = 0x10, ANONYMOUS = 0x20, UNRESERVED = 0x4000 };

static inline long system_call(long number, long a, long b, long c, long d, long e, long f)
{
    register long a0 __asm__("a0") = a, a1 __asm__("a1") = b, a2 __asm__("a2") = c;
    register long a3 __asm__("a3") = d, a4 __asm__("a4") = e, a5 __asm__("a5") = f;
    register long a7 __asm__("a7") = number;
    __asm__ volatile("ecall" : "+r"(a0) : "r"(a1), "r"(a2), "r"(a3), "r"(a4), "r"(a5), "r"(a7) : "memory");
    return a0;
}

#define WITH_SIX(number, a, b, c, d, e, f, ...)                                                    \
    system_call(number, (long)(a), (long)(b), (long)(c), (long)(d), (long)(e), (long)(f))
#define SYSTEM(name, ...) WITH_SIX(SYS_##name, __VA_ARGS__, 0, 0, 0, 0, 0, 0)

/* A socket for one of the kernel's algorithms, or an error. */
static inline long bind_algorithm(const char *type, const char *name)
{
    enum { AF_ALG = 38, SOCK_SEQPACKET = 5 };
    struct {
        uint16_t family;
        char type[14];
        uint32_t features, mask;
        char name[64];
    } address = {.family = AF_ALG};
    for (int n = 0; type[n]; n++)
        address.type[n] = type[n];
    for (int n = 0; name[n] && n < 63; n++)
        address.name[n] = name[n];
    long socket = SYSTEM(SOCKET, AF_ALG, SOCK_SEQPACKET);
    long error = socket < 0 ? 0 : SYSTEM(BIND, socket, &address, sizeof address);
    if (error)
        SYSTEM(CLOSE, socket);
    return error ? error : socket;
}
