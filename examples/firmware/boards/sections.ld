/* Lays out an image in the CODE and RAM regions of a board's memory.ld. */
ENTRY(on_reset)

SECTIONS {
  .text : {
    KEEP(*(.vectors))
    *(.text .text.*)
    *(.rodata .rodata.* .srodata .srodata.*)
  } > CODE

  .ARM.exidx : { *(.ARM.exidx*) } > CODE

  .init_array : { KEEP(*(.preinit_array* .init_array*)) } > CODE
  ASSERT(SIZEOF(.init_array) == 0, "this start-up code runs no static constructors")

  /* First in RAM, so that an overflow runs off the edge and not into data. */
  .stack (NOLOAD) : {
    stack_bottom = .;
    . += STACK_SIZE;
    stack_top = .;
  } > RAM

  .data : ALIGN(4) {
    data_begin = .;
    *(.data .data.* .sdata .sdata.*)
    . = ALIGN(4);
    data_end = .;
  } > RAM AT > CODE
  data_image = LOADADDR(.data);

  .bss (NOLOAD) : ALIGN(4) {
    bss_begin = .;
    *(.bss .bss.* .sbss .sbss.* COMMON)
    . = ALIGN(4);
    bss_end = .;
  } > RAM AT > RAM

  spare_begin = ALIGN(16);
  spare_end = ORIGIN(RAM) + LENGTH(RAM);
}
