/* The addresses come from `interfaces/memory_map.py`. Only .harness is left out of code_bytes.
 * The linker puts a section of any other name after its like, and `image.py` loads them all. */
ENTRY(_start)
SECTIONS {
    . = RAM_BASE;
    .harness : { KEEP(*(.harness)) }
    .text : ALIGN(4) { *(.text .text.*) }
    .rodata : ALIGN(4) { *(.rodata .rodata.* .srodata .srodata.*) }
    .data : ALIGN(4) { *(.data .data.* .sdata .sdata.*) }
    .constructors : ALIGN(4) {
        __preinit_array_start = .;
        KEEP(*(.preinit_array))
        __preinit_array_end = .;
        __init_array_start = .;
        KEEP(*(SORT_BY_INIT_PRIORITY(.init_array.*) SORT_BY_INIT_PRIORITY(.ctors.*)))
        KEEP(*(.init_array .ctors))
        __init_array_end = .;
        __fini_array_start = .;
        KEEP(*(SORT_BY_INIT_PRIORITY(.fini_array.*) SORT_BY_INIT_PRIORITY(.dtors.*)))
        KEEP(*(.fini_array .dtors))
        __fini_array_end = .;
    }
    /* The one thread uses these in place, so .tbss needs room, which a linker does not give it. */
    . = ALIGN(MAX(ALIGNOF(.tdata), ALIGNOF(.tbss)));
    tls_base = .;
    .tdata : { *(.tdata .tdata.*) }
    .tbss : { *(.tbss .tbss.* .tcommon) }
    . = ALIGN(ALIGNOF(.tbss)) + SIZEOF(.tbss);
    .bss : ALIGN(4) {
        bss_start = .;
        *(.bss .bss.* .sbss .sbss.* COMMON)
        . = ALIGN(4);
        bss_end = .;
    }
    .noinit (NOLOAD) : ALIGN(8) { *(.noinit) }
    /DISCARD/ : { *(.eh_frame .comment) }
}
