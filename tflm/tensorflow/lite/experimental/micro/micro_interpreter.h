#include "../../micro/micro_interpreter.h"
