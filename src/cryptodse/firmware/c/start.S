/* Start-up, and the benchmark loop: make each call in the host's table, then halt.
 * `sim/memory_image.py` writes the table; `rtl/cdse_system.sv` watches for the markers. */
#include "call_table.h"
#include "cdse_markers.h"
#include "start_up.h" /* what the CPU needs: see the macros' defaults */

#ifndef START_OFFSET /* of its first instruction, from its boot address */
#define START_OFFSET 0
#endif
#ifndef VECTOR_ALIGNMENT
#define VECTOR_ALIGNMENT 128
#endif

#ifndef PREPARE /* instructions to begin with */
#define PREPARE
#endif
#ifndef DRAIN /* instructions after which all that it has stored is in RAM */
#define DRAIN
#endif

#define MARK(name) slti x0, x0, CDSE_MARKER_##name
#define STRAY_IRQ 7

#if __riscv_xlen == 64
#define WORD 8
#define LOAD ld
#define STORE sd
#else
#define WORD 4
#define LOAD lw
#define STORE sw
#endif

    .section .harness, "ax"
#if START_OFFSET /* GNU as warns of an empty gap */
    .skip START_OFFSET
#endif
    .globl _start
_start:
    la sp, STACK_TOP
    PREPARE
#ifndef WITHOUT_CSRS /* if the bench sees its traps, and it gets no interrupt */
#ifdef CDSE_SHARED_IRQ
    la t0, any_trap
#else
    la t0, vectors + 1
#endif
    csrw mtvec, t0
    li t0, 1 << STRAY_IRQ
    csrw mie, t0
    csrsi mstatus, 8
#endif

#ifdef CDSE_USER_C /* whose image is loaded with its zeros */
    la tp, tls_base
#else
    la t0, bss_start
    la t1, bss_end
1:  beq t0, t1, 2f
    sw zero, (t0)
    addi t0, t0, 4
    j 1b
#endif
    /* A keyed core erases its memory after reset, which is no part of any call. */
2:  li t0, 32
3:  addi t0, t0, -1
    bnez t0, 3b
#ifdef CDSE_RUNS_CONSTRUCTORS /* a driver's; a program's are timed with it */
    call __libc_init_array
#endif
    la s0, CALLS_BASE + FIRST_CALL

    .globl cdse_next_call
cdse_next_call:
    LOAD t0, FUNCTION(s0)
    beqz t0, finish
    .irp n, 0, 1, 2, 3, 4, 5, 6, 7
    LOAD a\n, (ARGUMENT_0 + WORD * \n)(s0)
    .endr
    /* Lets the last load finish, so that its wait states are not counted. */
    mv a7, a7
    .balign 4
    .option push
    .option norvc
    MARK(CALL_BEGINS)
    jalr t0
    MARK(CALL_ENDS)
    .option pop
    STORE a0, RETURNED(s0)
    addi s0, s0, CALL_BYTES
    j cdse_next_call

finish:
    li t1, FINISHED
halt:
    la t0, CALLS_BASE
    STORE t1, OUTCOME(t0)
    DRAIN
1:  MARK(HALT)
    j 1b

trap:
    la t0, CALLS_BASE
    csrr t1, mcause
    STORE t1, TRAP_CAUSE(t0)
    csrr t1, mepc
    STORE t1, TRAP_PC(t0)
    li t1, TRAPPED
    j halt

/* After a warm-up, puts a2 bytes at a0 back as they were: from a1, or else to the word a3. */
    .globl cdse_restore
cdse_restore:
    add a2, a2, a0
1:  bgeu a0, a2, 3f
    beqz a1, 2f
    lw a3, (a1)
    addi a1, a1, 4
2:  sw a3, (a0)
    addi a0, a0, 4
    j 1b
3:  ret

cdse_irq_7:
    MARK(STRAY_HANDLED)
    mret

#ifdef CDSE_SHARED_IRQ
    .balign 4
any_trap:
    csrw mscratch, t0
    csrr t0, mcause
    bgez t0, trap
    andi t0, t0, 8 /* set for the external interrupt, and clear for the stray one */
    bnez t0, 1f
    csrr t0, mscratch
    j cdse_irq_7
1:  csrr t0, mscratch
    .weak cdse_irq_11 /* only a driver that defines it lets the interrupt be taken */
    j cdse_irq_11
#else
    .balign VECTOR_ALIGNMENT
    .option norvc
vectors:
    .rept STRAY_IRQ
    j trap
    .endr
    j cdse_irq_7
    .rept 8
    j trap
    .endr
    .irp n, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31
    .weak cdse_irq_\n
    .set cdse_irq_\n, trap
    j cdse_irq_\n
    .endr
#endif
