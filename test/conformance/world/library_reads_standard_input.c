/* zlib reads standard input by its name, and all processes get the data. */
/* CFLAGS: -Wl,--no-as-needed -lz */
/* STDIN: 17 */
#include <stdio.h>
#include <stdlib.h>
#include <zlib.h>
#define N 300
static double u[N];
#pragma hpf distribute u[block]

int main(void) {
    char line[64];
    gzFile input = gzopen("/dev/stdin", "rb");
    const int value = gzgets(input, line, sizeof line) ? atoi(line) : 0;
    gzclose(input);
#pragma hpf independent
    for (int i = 0; i < N; i++)
        u[i] = value;
    printf("%g %g\n", u[0], u[N - 1]);
    return 0;
}
