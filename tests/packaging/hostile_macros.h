/* What Arduino.h and windows.h define, after the standard headers that Arduino.h includes. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#define min(a, b) ((a) < (b) ? (a) : (b))
#define max(a, b) ((a) > (b) ? (a) : (b))
#define abs(x) ((x) > 0 ? (x) : -(x))
#define round(x) ((x) >= 0 ? (long)((x) + 0.5) : (long)((x) - 0.5))
#define DEC 10
#define INPUT 0x0
#define OUTPUT 0x1
#define B0 0
#define ERROR 0
