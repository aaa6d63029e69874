#include "../../micro/debug_log.h"
