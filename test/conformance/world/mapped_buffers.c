// Mapped arrays of several pieces go through descriptors at an offset, and to a stream in memory.
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

int main(void) {
    long n = 1100003, wrong = 0;
    long *a = malloc(n * sizeof *a), *b = calloc(n, sizeof *b);
#pragma hpf distribute a[cyclic(1000)], b[block]
#pragma hpf independent
    for (long i = 0; i < n; i++)
        a[i] = 5 * i + 1;
    int descriptor = open("a.bin", O_RDWR | O_CREAT, 0600);
    printf("wrote %zd\n", pwrite(descriptor, a, n * sizeof *a, 16));
    printf("read %zd\n", pread(descriptor, b, n * sizeof *b, 16 + 3 * sizeof *b));
    close(descriptor);
    printf("closed %zd %zd\n", read(descriptor, b, 800), write(descriptor, a, 800));

    char *text;
    size_t size;
    FILE *memory = open_memstream(&text, &size);
    fwrite(b + n - 1000, sizeof *b, 500, memory);
    fclose(memory);
    long last = ((long *)text)[499];
#pragma hpf independent reduction(wrong)
    for (long i = 0; i < n - 3; i++)
        wrong += b[i] - last != 5 * (i - (n - 501));
    printf("%zu %ld, wrong %ld, end %ld\n", size, last, wrong, b[n - 3]);
    free(text);
    free(a);
    free(b);
    return 0;
}
