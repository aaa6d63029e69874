/* What Arduino, Windows and Qt define under names that ordinary C++ might use, after the standard
   headers that they include. check_tree.py reads the names, and keeps them out of every header. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Arduino.h */
#define min(a, b) ((a) < (b) ? (a) : (b))
#define max(a, b) ((a) > (b) ? (a) : (b))
#define abs(x) ((x) > 0 ? (x) : -(x))
#define round(x) ((x) >= 0 ? (long)((x) + 0.5) : (long)((x) - 0.5))
#define F(...) @
#define bit(...) @
#define cli(...) @
#define constrain(...) @
#define degrees(...) @
#define interrupts(...) @
#define radians(...) @
#define sei(...) @
#define sq(...) @
#define word(...) @
#define B0 @
#define B1 @
#define BIN @
#define CHANGE @
#define DEC @
#define DEFAULT @
#define HEX @
#define HIGH @
#define INPUT @
#define LOW @
#define OCT @
#define OUTPUT @
#define PI @
#define SERIAL @

/* windows.h, which has min and max too */
#define RGB(...) @
#define Yield(...) @
#define CONST @
#define DELETE @
#define ERROR @
#define FAR @
#define GetMessage @
#define GetObject @
#define IN @
#define NEAR @
#define OPTIONAL @
#define OUT @
#define VOID @
#define cdecl @
#define far @
#define hyper @
#define interface @
#define near @
#define pascal @
#define small @

/* Qt */
#define foreach(...) @
#define emit @
#define forever @
#define signals @
#define slots @
