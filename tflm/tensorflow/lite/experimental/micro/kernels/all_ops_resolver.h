#include "../../../micro/kernels/all_ops_resolver.h"
