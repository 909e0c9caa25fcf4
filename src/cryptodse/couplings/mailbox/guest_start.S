/* Start-up of the mailbox's CPU. The simulation holds the host in reset until READY. */
#include "cdse_markers.h"

    .section .harness, "ax"
    .globl _start
_start:
    la sp, STACK_TOP
    la t0, trap
    csrw mtvec, t0
    la t0, bss_start
    la t1, bss_end
1:  beq t0, t1, 2f
    sw zero, (t0)
    addi t0, t0, 4
    j 1b
2:  slti x0, x0, CDSE_MARKER_READY
    j guest_main

    .balign 128
trap:
    la sp, STACK_TOP
    j guest_trapped
