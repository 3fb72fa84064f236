/* Each function that writes reports a full disk, to a caller that looks at its result. */
/* CFLAGS: -D_FORTIFY_SOURCE=2 */
#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum { N = 30, TRIES = 100000 };
static int calls[N];
#pragma hpf distribute calls[block]

static int say(FILE *file, const char *format, ...) {
    va_list values;
    va_start(values, format);
    const int length = vfprintf(file, format, values);
    va_end(values);
    return length;
}

static int fails(FILE *file, int way) {
    static int (*const put)(const char *, FILE *) = fputs;
    const double number = 1;
    switch (way) {
    case 0:
        return fprintf(file, "%d\n", 1234) < 0;
    case 1:
        return fputs("a line\n", file) == EOF;
    case 2:
        return fputc('x', file) == EOF;
    case 3:
        return putc('x', file) == EOF;
    case 4:
        return fwrite(&number, sizeof number, 1, file) != 1;
    case 5:
        return say(file, "%s\n", "text") < 0;
    default:
        return put("a line\n", file) == EOF;
    }
}

int main(void) {
    for (int way = 0; way < 7; way++) {
        FILE *file = fopen("/dev/full", "w");
        int tries = 0;
        while (tries < TRIES && !fails(file, way))
            tries++;
        const int error = errno;
        long sum = 0;
#pragma hpf independent reduction(sum)
        for (int i = 0; i < N; i++) {
            calls[i] = tries;
            sum += calls[i];
        }
        printf("%d: %ld, %s, %d\n", way, sum, strerror(error), ferror(file) != 0);
        fclose(file);
    }
    return printf("done\n") != 5;
}
