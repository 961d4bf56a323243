#include "twice.h"

int twice(int x) { return FACTOR * x; }
