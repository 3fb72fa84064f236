// No process holds the whole of an array that wrappers of another file allocate, clear and free.
// MODES: mpi
// MAXRSS: 160
#include <stdio.h>

void *cleared(size_t bytes);
void release(void *block);
#pragma hpf allocator cleared
#pragma hpf deallocator release

int main(void) {
    const long n = 25000000;
    long sum = 0, *a = cleared(n * sizeof *a);
#pragma hpf distribute a[block]
#pragma hpf independent reduction(sum)
    for (long i = 0; i < n; i++)
        sum += a[i] += i % 3;
    release(a);
    printf("%ld\n", sum);
    return 0;
}
