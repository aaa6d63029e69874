#include "../../core/c/common.h"
