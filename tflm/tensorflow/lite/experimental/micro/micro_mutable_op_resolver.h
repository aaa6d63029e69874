#include "../../micro/micro_mutable_op_resolver.h"
