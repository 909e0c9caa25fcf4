/* How a program starts and ends. */
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "cdse_program.h"
#include "events.h"

extern char __heap_start[], __heap_end[];
void __libc_init_array(void), __libc_fini_array(void);
__attribute__((weak)) void __call_exitprocs(int status, void *module); /* linked with atexit */

static uint32_t seed, stream;
static jmp_buf ending;
static int is_program, exit_status;

int cdse_run_program(int (*entry)(int, char **), uint32_t number)
{
    static char name[] = "program", *arguments[] = {name, NULL};
    stream = seed = number;
    is_program = 1;
    if (!setjmp(ending)) {
        __libc_init_array();
        exit_status = entry(1, arguments);
        /* As exit would, but a program's own _exit may never return. */
        if (__call_exitprocs)
            __call_exitprocs(exit_status, NULL);
        __libc_fini_array();
    }
    char *top = sbrk(0); /* malloc gives nothing back, so this is the peak */
    if (top >= __heap_start && top <= __heap_end) /* or the program has a heap of its own */
        REPORT(HEAP_BYTES, top - __heap_start);
    return exit_status;
}

uint32_t cdse_seed(void) { return seed; }

void cdse_random(void *out, size_t bytes)
{
    for (uint8_t *next = out; bytes--;) {
        stream = stream * 1664525 + 1013904223;
        *next++ = stream >> 24;
    }
}

/* These three are weak because bare-metal programs often bring their own. */

__attribute__((weak)) void _exit(int status)
{
    if (!is_program) /* a driver has nowhere to go */
        __builtin_trap();
    exit_status = status;
    longjmp(ending, 1);
}

__attribute__((weak)) void abort(void)
{
    REPORT(ABORTS, __builtin_return_address(0));
    __builtin_trap();
}

__attribute__((weak)) void __assert_func(const char *file, int line, const char *function,
                                         const char *condition)
{
    fputs("assert(", stderr), fputs(condition, stderr), fputs(") failed\n", stderr);
    REPORT(ABORTS, __builtin_return_address(0));
    __builtin_trap();
}
