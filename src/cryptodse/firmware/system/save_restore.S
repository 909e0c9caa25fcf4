/* The shared prologues and epilogues of objects built with -msave-restore, which this compiler-rt
 * lacks. Number n keeps ra and the first n saved registers, from the top of a 16-byte-aligned
 * frame down. A save returns through t0, and a restore returns to the function's caller. */
#if __riscv_xlen == 64
#define WORD 8
#define LOAD ld
#define STORE sd
#else
#define WORD 4
#define LOAD lw
#define STORE sw
#endif

    .macro each_register access, count
    \access ra, FRAME - WORD(sp)
    .irp n, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11
    .if \n < \count
    \access s\n, FRAME - 2 * WORD - WORD * \n(sp)
    .endif
    .endr
    .endm

    .irp count, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12
    .set FRAME, (\count * WORD / 16 + 1) * 16
    .section .text.save_restore_\count, "ax"
    .globl __riscv_save_\count, __riscv_restore_\count
__riscv_save_\count:
    addi sp, sp, -FRAME
    each_register STORE, \count
    jr t0
__riscv_restore_\count:
    each_register LOAD, \count
    addi sp, sp, FRAME
    ret
    .endr
