/* The machine-mode firmware under Linux: as much of the SBI as it needs, and snapshots.
 *
 * A snapshot is only the RAM. So all other state is first stored in `machine`, and a reset that
 * finds it there puts it back. That lets one boot serve every design with this CPU. */
#include <stdint.h>

#include "platform.h"
#include "services.h"

#define READ(csr) ({ uint64_t value_; __asm__ volatile("csrr %0, " #csr : "=r"(value_)); value_; })
#define WRITE(csr, value) __asm__ volatile("csrw " #csr ", %0" ::"r"((uint64_t)(value)))
#define SET(csr, bits) __asm__ volatile("csrs " #csr ", %0" ::"r"((uint64_t)(bits)))
#define CLEAR(csr, bits) __asm__ volatile("csrc " #csr ", %0" ::"r"((uint64_t)(bits)))
#define DEVICE(type, name) (*(volatile type *)(uintptr_t)(UNCACHED + DEVICE_##name))

#define EACH_CSR(DO)                                                                               \
    DO(mepc) DO(mstatus) DO(mie) DO(mip) DO(stvec) DO(sscratch) DO(sepc) DO(scause) DO(stval)      \
    DO(satp) DO(scounteren)
#define EACH_DEVICE(DO)                                                                            \
    DO(uint64_t, TIME) DO(uint64_t, ALARM) DO(uint32_t, PRIORITY) DO(uint32_t, ENABLED)            \
    DO(uint32_t, THRESHOLD)

enum { A0 = 10, A1 = 11, A6 = 16, A7 = 17 };
enum { ILLEGAL = 2, MISALIGNED_LOAD = 4, MISALIGNED_STORE = 6, SUPERVISOR_CALL = 9 };
enum { SUPERVISOR_TIMER = 1 << 5, MACHINE_TIMER = 1 << 7, SUPERVISOR_INTERRUPTS = 0x222 };
enum { SIE = 1 << 1, SPIE = 1 << 5, SPP = 1 << 8, MPP_SUPERVISOR = 1 << 11, MPRV = 1 << 17, MXR = 1 << 19 };
enum { CSR_TIME = 0xC01 };

__attribute__((section(".machine"))) struct {
    uint64_t x[32];
    int is_saved;
#define DECLARE_CSR(csr) uint64_t csr;
#define DECLARE_DEVICE(type, name) type name;
    EACH_CSR(DECLARE_CSR)
    EACH_DEVICE(DECLARE_DEVICE)
} machine;

/* CVA6's own CSR. A fence first, for the cache that writes back. */
static void drop_data_cache(void)
{
    __asm__ volatile("fence\n\tcsrwi 0x701, 0\n\tcsrwi 0x701, 1" ::: "memory");
}

static _Noreturn void stop(volatile uint64_t *device)
{
    __asm__ volatile("fence" ::: "memory");
    for (;;)
        *device = 1;
}

void sbi_reset(void)
{
    WRITE(pmpaddr0, -1);
    WRITE(pmpcfg0, 0x1F);
    WRITE(medeleg, 0xFFFF & ~(1 << ILLEGAL | 1 << MISALIGNED_LOAD | 1 << MISALIGNED_STORE | 1 << SUPERVISOR_CALL));
    WRITE(mideleg, SUPERVISOR_INTERRUPTS);
    if (!machine.is_saved) {
        machine.x[A1] = DEVICE_TREE_BASE;
        WRITE(mepc, KERNEL_BASE);
        SET(mstatus, MPP_SUPERVISOR);
        return;
    }
#define RESTORE_CSR(csr) WRITE(csr, machine.csr);
#define RESTORE_DEVICE(type, name) DEVICE(type, name) = machine.name;
    EACH_DEVICE(RESTORE_DEVICE)
    EACH_CSR(RESTORE_CSR)
    machine.x[A0] = DEVICE(uint64_t, JOB_BYTES);
}

static _Noreturn void take_snapshot(void)
{
#define SAVE_CSR(csr) machine.csr = READ(csr);
#define SAVE_DEVICE(type, name) machine.name = DEVICE(type, name);
    EACH_CSR(SAVE_CSR)
    EACH_DEVICE(SAVE_DEVICE)
    machine.is_saved = 1;
    stop(&DEVICE(uint64_t, SNAPSHOT));
}

static void pass_to_kernel(uint64_t cause)
{
    uint64_t status = READ(mstatus);
    WRITE(scause, cause);
    WRITE(stval, READ(mtval));
    WRITE(sepc, READ(mepc));
    WRITE(mepc, READ(stvec));
    CLEAR(mstatus, SIE | SPIE | SPP);
    SET(mstatus, (status & SIE ? SPIE : 0) | (status & MPP_SUPERVISOR ? SPP : 0) | MPP_SUPERVISOR);
}

/* This CPU has no CSR for the time. */
static void serve_illegal(void)
{
    uint32_t instruction = READ(mtval), csr = instruction >> 20;
    int reads_csr = (instruction & 0xFF07F) == 0x2073;
    if (!reads_csr || (csr != CSR_TIME && (csr < SERVICE_SNAPSHOT || csr > SERVICE_HALT))) {
        pass_to_kernel(ILLEGAL);
        return;
    }
    WRITE(mepc, READ(mepc) + 4);
    switch (csr) {
    case CSR_TIME:
        machine.x[instruction >> 7 & 31] = DEVICE(uint64_t, TIME);
        break;
    case SERVICE_SNAPSHOT:
        take_snapshot();
    case SERVICE_START:
        drop_data_cache();
        __asm__ volatile("fence.i\n\tsfence.vma");
        DEVICE(uint64_t, START) = 1;
        break;
    default:
        stop(&DEVICE(uint64_t, HALT));
    }
}

static uint64_t load_as_kernel(uint64_t address, int bytes)
{
    uint64_t value = 0, byte;
    while (bytes--) {
        __asm__ volatile("csrs mstatus, %2\n\tlbu %0, (%1)\n\tcsrc mstatus, %2"
                         : "=&r"(byte)
                         : "r"(address + bytes), "r"(MPRV | MXR));
        value = value << 8 | byte;
    }
    return value;
}

static void store_as_kernel(uint64_t address, int bytes, uint64_t value)
{
    for (; bytes--; address++, value >>= 8)
        __asm__ volatile("csrs mstatus, %2\n\tsb %0, (%1)\n\tcsrc mstatus, %2" ::"r"(value),
                         "r"(address), "r"(MPRV));
}

/* The kernel makes these as it relocates a module. A process gets a signal for its own. */
static void serve_misaligned(uint64_t cause)
{
    if (!(READ(mstatus) & MPP_SUPERVISOR)) {
        pass_to_kernel(cause);
        return;
    }
    uint64_t address = READ(mtval), pc = READ(mepc);
    uint32_t instruction = load_as_kernel(pc, 4), funct3 = instruction >> 12 & 7;
    int is_store = cause == MISALIGNED_STORE, is_short = (instruction & 3) != 3;
    int data = instruction >> (is_store ? 20 : 7) & 31;
    if (is_short) {
        funct3 = instruction >> 13 & 3;
        if (instruction & 2) /* relative to the stack */
            data = instruction >> (is_store ? 2 : 7) & 31;
        else
            data = 8 + (instruction >> 2 & 7);
    }
    int bytes = 1 << (funct3 & 3), unused_bits = funct3 & 4 ? 0 : 64 - 8 * bytes;
    if (is_store)
        store_as_kernel(address, bytes, data ? machine.x[data] : 0);
    else
        machine.x[data] = (int64_t)(load_as_kernel(address, bytes) << unused_bits) >> unused_bits;
    WRITE(mepc, pc + (is_short ? 2 : 4));
}

enum { PUT_CHARACTER = 1, GET_CHARACTER = 2, BASE = 0x10, TIMER = 0x54494D45, SHUT_DOWN = 0x53525354 };
enum { GET_VERSION = 0, PROBE = 3, VERSION = 3, NOT_SUPPORTED = -2 };

static void serve_call(uint64_t *x)
{
    uint64_t argument = x[A0];
    WRITE(mepc, READ(mepc) + 4);
    x[A0] = 0;
    switch (x[A7]) {
    case PUT_CHARACTER:
        DEVICE(uint64_t, CONSOLE) = argument;
        __asm__ volatile("fence"); /* or the write buffer would merge two of them */
        break;
    case GET_CHARACTER:
        x[A0] = -1;
        break;
    case BASE:
        x[A1] = x[A6] == GET_VERSION ? VERSION : 0;
        if (x[A6] == PROBE)
            x[A1] = argument == TIMER || argument == SHUT_DOWN;
        break;
    case TIMER:
        DEVICE(uint64_t, ALARM) = argument;
        CLEAR(mip, SUPERVISOR_TIMER);
        SET(mie, MACHINE_TIMER);
        break;
    case SBI_DROP_DATA_CACHE:
        drop_data_cache();
        break;
    case SHUT_DOWN:
        stop(&DEVICE(uint64_t, HALT));
    default:
        x[A0] = NOT_SUPPORTED;
    }
}

void sbi_trap(void)
{
    int64_t cause = READ(mcause);
    if (cause == SUPERVISOR_CALL) {
        serve_call(machine.x);
    } else if (cause == ILLEGAL) {
        serve_illegal();
    } else if (cause >= 0) {
        serve_misaligned(cause);
    } else if (DEVICE(uint64_t, TIME) >= DEVICE(uint64_t, ALARM)) { /* or the line was still falling */
        CLEAR(mie, MACHINE_TIMER);
        SET(mip, SUPERVISOR_TIMER);
    }
}
