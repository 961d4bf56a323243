#include "heap_loop.c"
