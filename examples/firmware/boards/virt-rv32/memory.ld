/* QEMU's virt machine, with an rv32imac core. It starts at the first byte of CODE. */
MEMORY {
  CODE (rx) : ORIGIN = 0x80000000, LENGTH = 4M
  RAM (rw)  : ORIGIN = 0x80400000, LENGTH = 4M
}
STACK_SIZE = 32K;
