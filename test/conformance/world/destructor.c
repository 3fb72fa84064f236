// A destructor still uses a mapped array, reads the clock and writes a file, after main has returned a
// failure.
//
// EXIT: 7
#include <stdio.h>
#include <time.h>

static long squares[23];
#pragma hpf distribute squares[block]

__attribute__((destructor)) static void report(void) {
    long sum = 0;
#pragma hpf independent reduction(sum)
    for (int i = 0; i < 23; i++)
        sum += squares[i];
    FILE *file = fopen("squares.bin", "wb");
    printf("%ld %zu %d", sum, fwrite(squares, sizeof *squares, 23, file), time(NULL) > 0);
}

int main(void) {
#pragma hpf independent
    for (int i = 0; i < 23; i++)
        squares[i] = (long)i * i;
    return 7;
}
