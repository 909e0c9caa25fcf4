ENTRY(_start)
SECTIONS {
    . = RAM_BASE;
    .text : { *(.start) *(.text .text.* .rodata .rodata.* .srodata .srodata.*) }
    . = ALIGN(16) + 0x400; /* the stack */
    .machine : { *(.machine) }
}
