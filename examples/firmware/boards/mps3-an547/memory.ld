/* Arm MPS3 with the AN547 image: a Cortex-M55 with Helium. */
MEMORY {
  CODE (rx) : ORIGIN = 0x00000000, LENGTH = 512K
  RAM (rw)  : ORIGIN = 0x20000000, LENGTH = 512K
}
STACK_SIZE = 32K;
