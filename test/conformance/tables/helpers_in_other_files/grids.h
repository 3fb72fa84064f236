#include <stddef.h>

extern size_t bytes_in_use;
void *checked_malloc(size_t bytes);
long **filled_grid(int rows, int columns, long value);
void make_ramp(long **result, long length);
long end_of_latest_ramp(void);
