/* The rarer calls that change files happen once too. */
#define _GNU_SOURCE
#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#define N 12

static int failed[N];
#pragma hpf distribute failed[block]

int main(void) {
    FILE *file = fopen("result.bin", "w");
    int faults = fallocate(fileno(file), 0, 0, 100) != 0;
    faults += futimens(fileno(file), NULL) != 0;
    fclose(file);
    faults += linkat(AT_FDCWD, "result.bin", AT_FDCWD, "latest.bin", 0) != 0;
#pragma hpf independent
    for (int i = 0; i < N; i++)
        failed[i] = faults;
    int sum = 0;
    for (int i = 0; i < N; i++)
        sum += failed[i] * (i + 1);
    printf("%d\n", sum);
    return 0;
}
