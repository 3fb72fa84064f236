/* A tested fwrite reports a full disk on a stream opened with "w+", and a tested fseek does too. */
#include <stdio.h>
#define N 3000
static double u[N];
#pragma hpf distribute u[block]

int main(void) {
    FILE *file = fopen("/dev/full", "w+b");
    puts(fwrite(u, sizeof *u, N, file) == N ? "saved" : "not saved");
    fclose(file);
    file = fopen("/dev/full", "wb");
    fputs("header", file);
    puts(fseek(file, 0, SEEK_SET) == 0 ? "saved" : "not saved");
    fclose(file);
    return 0;
}
