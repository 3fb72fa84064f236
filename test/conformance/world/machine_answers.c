/* All processes get the same answer from the kernel and from the processor. */
#define _GNU_SOURCE
#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <unistd.h>
#ifdef __x86_64__
#include <x86intrin.h>
#endif

enum { N = 24 };
static unsigned long values[N];
#pragma hpf distribute values[block]

static int agree(unsigned long value) {
    int differences = 0;
#pragma hpf independent
    for (int i = 0; i < N; i++)
        values[i] = value;
    for (int i = 1; i < N; i++)
        differences += values[i] != values[0];
    return differences == 0;
}

int main(void) {
    printf("%d %d\n", agree(gettid()), agree(syscall(SYS_gettid)));
#ifdef __x86_64__
    unsigned low, high, core;
    __asm__ volatile("rdtsc" : "=a"(low), "=d"(high));
    printf("%d %d %d %d\n", agree(__rdtsc()), agree(__rdtscp(&core)), agree(__builtin_ia32_rdtsc()),
           agree(low + high));
#endif
    agree(7);
    const int file = open("parts.bin", O_WRONLY | O_CREAT | O_APPEND, 0666);
    const struct iovec parts[] = {{"head", 4}, {"tail", 4}};
    struct statx status;
    printf("%zd\n", writev(file, parts, 2));
    printf("%d\n", statx(file, "", AT_EMPTY_PATH, STATX_SIZE, &status));
    printf("%d %d\n", (int)status.stx_size, agree(status.stx_size));
    return close(file);
}
