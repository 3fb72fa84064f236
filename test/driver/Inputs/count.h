#ifndef COUNT
#define COUNT 100
#endif
