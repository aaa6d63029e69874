#include "../../../micro/kernels/micro_ops.h"
