#include <stddef.h>

extern size_t bytes_in_use, blocks_freed;

void *xmalloc(size_t bytes);
void *zeroed(size_t count, size_t size, const char *name);
double *aligned_doubles(int count);
double *ramp(int count);
double *counted_ramp(int *count);
void *xrealloc(void *old, size_t bytes);
void *with_header(size_t bytes);
void *listed(size_t bytes);
#pragma hpf allocator xmalloc, zeroed, aligned_doubles, ramp, counted_ramp, xrealloc, with_header, listed

void xfree(void *block);
void wipe(double *block, int count);
void free_with_header(void *block);
#pragma hpf deallocator xfree, wipe, free_with_header

double free_listed(void);
