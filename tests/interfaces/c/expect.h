/* A check that prints what failed, and goes on. */
#include <stdio.h>
#include <string.h>

static int failures;

#define EXPECT(claim) ((claim) ? 0 : (++failures, printf("line %d: %s\n", __LINE__, #claim)))
