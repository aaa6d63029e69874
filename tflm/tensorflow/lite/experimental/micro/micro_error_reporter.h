#include "../../micro/micro_error_reporter.h"
