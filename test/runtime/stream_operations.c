/* Random operations on a stream that acts once give the same results as on an ordinary stream. */
// LAYOUTS: mpi:1 mpi:3
#include "check.h"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

__typeof__(fopen) hpf_io_fopen;
__typeof__(freopen) hpf_io_freopen;
__typeof__(fflush) hpf_io_fflush;
__typeof__(ferror) hpf_io_ferror;
__typeof__(mkstemp) hpf_io_mkstemp;
__typeof__(remove) hpf_io_remove;

enum { LONGEST = 150000 };
typedef enum {
    WRITE,
    PRINT,
    READ,
    SCAN,
    PUSH_BACK,
    SEEK,
    SEEK_END_OF_FILE,
    TELL,
    FLUSH,
    OPERATIONS
} operation;

typedef struct {
    FILE *stream;
    int (*flush)(FILE *), (*error)(FILE *);
    char data[LONGEST];
} subject;

static char noise[LONGEST];

static long apply(subject *to, operation what, long amount) {
    FILE *stream = to->stream;
    int number = -1;
    switch (what) {
    case WRITE:
        return (long)fwrite(noise + amount % 7, 1, amount, stream);
    case PRINT:
        return fprintf(stream, " %ld\n", amount);
    case READ:
        return (long)fread(to->data, 1, amount, stream);
    case SCAN:
        return fscanf(stream, "%3d", &number) == 1 ? number : -2;
    case PUSH_BACK:
        return ungetc(getc(stream), stream);
    case SEEK:
        return amount % 2 ? fseek(stream, amount, SEEK_SET) : fseek(stream, amount % 50 - 25, SEEK_CUR);
    case SEEK_END_OF_FILE:
        return fseek(stream, -amount % 100, SEEK_END);
    case TELL:
        return ftell(stream);
    default:
        return to->flush(stream);
    }
}

static void compare(subject *once, subject *plain, operation what, long amount) {
    const long result = apply(plain, what, amount);
    CHECK(apply(once, what, amount) == result);
    CHECK(what != READ || memcmp(once->data, plain->data, result) == 0);
    CHECK(!feof(once->stream) == !feof(plain->stream));
    CHECK(!once->error(once->stream) == !plain->error(plain->stream));
}

/* C requires a seek between reading and writing. */
static void compare_many(subject *once, subject *plain) {
    bool was_writing = false;
    for (int step = 0; step < 150; step++) {
        const operation what = (operation)(rand() % OPERATIONS);
        if (what <= PUSH_BACK && (what <= PRINT) != was_writing) {
            CHECK(fseek(once->stream, 0, SEEK_CUR) == fseek(plain->stream, 0, SEEK_CUR));
            was_writing = !was_writing;
        }
        compare(once, plain, what, rand() % (rand() % 8 ? 40 : LONGEST - 7));
    }
}

int main(void) {
    test_start();
    static subject once = {.flush = hpf_io_fflush, .error = hpf_io_ferror};
    static subject plain = {.flush = fflush, .error = ferror};
    char shared[] = "/tmp/hpf-once-XXXXXX", own[] = "/tmp/hpf-plain-XXXXXX";
    CHECK(hpf_io_mkstemp(shared) >= 0 && mkstemp(own) >= 0);
    srand(1);
    for (int k = 0; k < LONGEST; k++)
        noise[k] = "0123456789 \n"[rand() % 12];

    static const char *const modes[] = {"w", "r", "r+", "a", "a+", "rb", "w+", "rb+", "a+", "r"};
    for (int round = 0; round < 20; round++) {
        const char *mode = modes[round % 10];
        const bool reopens = round >= 10;
        CHECK(reopens || round == 0 || (fclose(once.stream) == 0 && fclose(plain.stream) == 0));
        once.stream = reopens ? hpf_io_freopen(shared, mode, once.stream) : hpf_io_fopen(shared, mode);
        plain.stream = reopens ? freopen(own, mode, plain.stream) : fopen(own, mode);
        CHECK(once.stream && plain.stream);
        compare_many(&once, &plain);
    }
    CHECK(hpf_io_remove(shared) == 0 && remove(own) == 0);
    return 0;
}
