/* One memory from address 0, which starts as zeros. The CPU's reset sets the stack pointer. */
SECTIONS {
    .text 0 : { KEEP(*(.start)) *(.text .text.*) }
    .rodata : { *(.rodata .rodata.* .srodata .srodata.*) }
    .data : { *(.data .data.* .sdata .sdata.*) }
    .bss (NOLOAD) : { *(.bss .bss.* .sbss .sbss.*) }
    /DISCARD/ : { *(.eh_frame) }
}
