/* Code in the SoC's ROM and data in its SRAM, with the symbols that LiteX's crt0.S asks for. */
INCLUDE generated/regions.ld

SECTIONS {
    .text : { KEEP(*crt0*(.text)) *(.text .text.*) } > rom
    .rodata : { *(.rodata .rodata.* .srodata .srodata.*) . = ALIGN(4); _fdata_rom = .; } > rom
    .data : AT(_fdata_rom) { _fdata = .; *(.data .data.* .sdata .sdata.*) . = ALIGN(4); _edata = .; } > sram
    .bss (NOLOAD) : { _fbss = .; *(.bss .bss.* .sbss .sbss.*) . = ALIGN(4); _ebss = .; } > sram
    /DISCARD/ : { *(.eh_frame) }
}

_fstack = ORIGIN(sram) + LENGTH(sram);
