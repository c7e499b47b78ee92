/* QEMU's mps2-an386. There is no section of writable data, since the gate must have none. */
SECTIONS {
  .text 0 : { KEEP(*(.vectors)) *(.text*) *(.rodata*) }
  .data : { *(.data*) *(.bss*) }
  /DISCARD/ : { *(.ARM.exidx*) }
}
ASSERT(SIZEOF(.data) == 0, "the gate has writable data")
scratch = 0x20000000;
stack_top = 0x20100000;
bundle = 0x21000000;
