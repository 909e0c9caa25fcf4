/* The addresses come from `interfaces/memory_map.py`. Only .harness is left out of code_bytes. */
ENTRY(_start)
SECTIONS {
    . = RAM_BASE;
    .harness : { KEEP(*(.harness)) }
    .text : ALIGN(4) { *(.text .text.*) }
    .rodata : ALIGN(4) { *(.rodata .rodata.* .srodata .srodata.*) }
    .data : ALIGN(4) { *(.data .data.* .sdata .sdata.*) }
    .bss : ALIGN(4) {
        bss_start = .;
        *(.bss .bss.* .sbss .sbss.* COMMON)
        . = ALIGN(4);
        bss_end = .;
    }
    .noinit (NOLOAD) : ALIGN(8) { *(.noinit) }
    ASSERT(. <= STACK_TOP - STACK_BYTES, "the firmware runs into its stack")
    /DISCARD/ : { *(.eh_frame .comment) }
}
