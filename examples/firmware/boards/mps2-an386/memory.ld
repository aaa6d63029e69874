/* Arm MPS2 with the AN386 image: a Cortex-M4 with DSP and floating point. */
MEMORY {
  CODE (rx) : ORIGIN = 0x00000000, LENGTH = 4M
  RAM (rw)  : ORIGIN = 0x20000000, LENGTH = 4M
}
STACK_SIZE = 32K;
