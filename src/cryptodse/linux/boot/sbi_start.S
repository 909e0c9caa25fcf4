/* The way into sbi.c, from reset and from every trap. `machine` begins with the registers. */
#define EACH_REGISTER_BUT_SP 1, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, \
                             22, 23, 24, 25, 26, 27, 28, 29, 30, 31

    .section .start, "ax"
    .globl _start
_start:
    la sp, machine
    csrw mscratch, sp
    la t0, trap
    csrw mtvec, t0
    call sbi_reset
    j leave

    .balign 4
trap: /* The stack grows down from `machine`. */
    csrrw sp, mscratch, sp
    .irp n, EACH_REGISTER_BUT_SP
    sd x\n, 8 * \n(sp)
    .endr
    csrrw t0, mscratch, sp
    sd t0, 8 * 2(sp)
    call sbi_trap
leave:
    .irp n, EACH_REGISTER_BUT_SP
    ld x\n, 8 * \n(sp)
    .endr
    ld sp, 8 * 2(sp)
    mret
