#include "../all_ops_resolver.h"
