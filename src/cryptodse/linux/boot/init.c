/* The first process, which becomes the workload. It runs in three simulations, each of which goes
 * on from the snapshot of the one before: the boot, the installation of a design's driver and
 * firmware, and a job. The bench leaves what each needs in the RAM beyond the kernel's. */
#include "call_table.h"
#include "platform.h"
#include "services.h"
#include "system_calls.h"

#define SERVICE(name) ({ register long a0 __asm__("a0"); __asm__ volatile("csrr %0, %1" : "=r"(a0) : "i"(SERVICE_##name) : "memory"); a0; })
#define CHECK(call) checked(call, #call)
#define PAGE 4096
#define WORD 8

/* `linux/installation.py` writes it. The driver follows, then the firmware, then the names. */
typedef struct {
    uint64_t tests_driver, driver_bytes, firmware_bytes, stack_top, names_bytes;
} installation;

static uint8_t *from_bench, *calls;
static size_t calls_bytes;
static long console;

void *memset(void *to, int value, size_t bytes) /* for the compiler */
{
    while (bytes--)
        ((volatile uint8_t *)to)[bytes] = value;
    return to;
}

static size_t length_of(const char *text)
{
    size_t length = 0;
    while (text[length])
        length++;
    return length;
}

static void print(const char *text) { SYSTEM(WRITE, console, text, length_of(text)); }

static long checked(long result, const char *call)
{
    if (result < 0) {
        char number[] = {'0' + -result / 100, '0' + -result / 10 % 10, '0' + -result % 10, '\n', 0};
        print("init: "), print(call), print(" failed with errno "), print(number);
        SERVICE(HALT);
    }
    return result;
}

static void copy(void *to, const void *from, size_t bytes)
{
    for (size_t n = 0; n < (bytes + WORD - 1) / WORD; n++)
        ((volatile uint64_t *)to)[n] = ((const uint64_t *)from)[n];
}

static void mount(const char *type, const char *place)
{
    SYSTEM(MKDIRAT, IN_WORKING_FOLDER, place, 0755);
    CHECK(SYSTEM(MOUNT, type, place, type));
}

static long open(const char *path, int mode) { return SYSTEM(OPENAT, IN_WORKING_FOLDER, path, mode); }

static _Noreturn void finish(void)
{
    copy(from_bench, calls, calls_bytes);
    SERVICE(HALT);
    __builtin_unreachable();
}

/* Reports as start.S reports a trap, with the signal's number above the CPU's causes. */
static void on_signal(int signal, void *information, uint64_t *context)
{
    enum { PC_IN_CONTEXT = 22 };
    *(uint64_t *)(calls + OUTCOME) = TRAPPED;
    *(uint64_t *)(calls + TRAP_CAUSE) = FIRST_SIGNAL_CAUSE + signal;
    *(uint64_t *)(calls + TRAP_PC) = context[PC_IN_CONTEXT];
    finish();
}

static void catch_faults(void)
{
    enum { SIGILL = 4, SIGTRAP = 5, SIGBUS = 7, SIGSEGV = 11, WITH_CONTEXT = 4, ON_STACK = 0x08000000 };
    static uint64_t stack[2048];
    static const int signals[] = {SIGILL, SIGTRAP, SIGBUS, SIGSEGV};
    uint64_t other_stack[] = {(uintptr_t)stack, 0, sizeof stack};
    uint64_t action[] = {(uintptr_t)on_signal, WITH_CONTEXT | ON_STACK, 0};
    CHECK(SYSTEM(SIGALTSTACK, other_stack));
    for (size_t n = 0; n < sizeof signals / sizeof *signals; n++)
        CHECK(SYSTEM(SIGACTION, signals[n], action, 0, WORD));
}

static void boot(void)
{
    mount("devtmpfs", "/dev");
    console = open("/dev/console", FOR_WRITING);
    long memory = CHECK(open("/dev/mem", FOR_BOTH));
    from_bench = (uint8_t *)CHECK(SYSTEM(MMAP, 0, RAM_END - JOB_BASE, READABLE | WRITABLE, SHARED, memory, JOB_BASE));
    CHECK(SYSTEM(MMAP, RAM_BASE, RAM_END - RAM_BASE, READABLE | WRITABLE | EXECUTABLE, PRIVATE | FIXED | ANONYMOUS | UNRESERVED, -1));
    catch_faults();
}

/* The kernel tests each algorithm as it is registered, and lists the verdicts. */
static _Noreturn void test_driver(const void *driver, size_t bytes)
{
    static char text[PAGE];
    mount("sysfs", "/sys");
    mount("proc", "/proc");
    CHECK(SYSTEM(WRITE, open("/sys/module/cryptomgr/parameters/notests", FOR_WRITING), "0", 1));
    CHECK(SYSTEM(INIT_MODULE, driver, bytes, ""));
    long list = CHECK(open("/proc/crypto", FOR_READING));
    for (long count; (count = CHECK(SYSTEM(READ, list, text, sizeof text)));)
        SYSTEM(WRITE, console, text, count);
    SERVICE(HALT);
    __builtin_unreachable();
}

static void install(const installation *job)
{
    const char *driver = (const char *)(job + 1), *firmware = driver + job->driver_bytes;
    const char *names = firmware + job->firmware_bytes;
    if (job->tests_driver)
        test_driver(driver, job->driver_bytes);
    if (job->driver_bytes)
        CHECK(SYSTEM(INIT_MODULE, driver, job->driver_bytes, ""));
    copy((void *)RAM_BASE, firmware, job->firmware_bytes);
    calls = (uint8_t *)job->stack_top;
    for (int n = 1; n <= 4; n++)
        *(volatile uint8_t *)(calls - n * PAGE) = 0;
    /* The kernel puts a mode and its cipher together once, for whoever asks first. */
    for (const char *type = names, *name; type < names + job->names_bytes; type = name + length_of(name) + 1) {
        name = type + length_of(type) + 1;
        SYSTEM(CLOSE, CHECK(bind_algorithm(type, name)));
    }
}

/* Every other page is touched first, so that neighbours lie apart in physical memory, as they do
 * on a system that has been up for long. */
static void place_calls(void)
{
    for (size_t first = 0; first < 2 * PAGE; first += PAGE) {
        for (size_t offset = first; offset < calls_bytes + 3 * PAGE; offset += 2 * PAGE)
            *(volatile uint8_t *)(calls + offset) = 0;
    }
    copy(calls, from_bench, calls_bytes);
}

void _start(void)
{
    boot();
    SERVICE(SNAPSHOT);
    install((const installation *)from_bench);
    calls_bytes = SERVICE(SNAPSHOT);
    place_calls();
    SERVICE(START);
    ((void (*)(void (*)(void)))RAM_BASE)(finish);
}
