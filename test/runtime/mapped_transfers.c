/* Mapped arrays of several pieces go to and from files and streams in memory, with the plain program's bytes.
 */
// LAYOUTS: mpi:1 mpi:3 hybrid:2x2
#include "access/access.h"
#include "check.h"
#include <hpf/runtime.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

__typeof__(tmpfile) hpf_io_tmpfile;
__typeof__(fread) hpf_io_fread;
__typeof__(fwrite) hpf_io_fwrite;
__typeof__(pread) hpf_io_pread;
__typeof__(pwrite) hpf_io_pwrite;

enum { N = 600011 };
static long values[N], copy[N];

static long *create(hpf_format format) {
    return hpf_calloc(HPF_MAPPING(.hpf_name = "field", .hpf_element = sizeof(long), .hpf_rank = 1,
                                  .hpf_extents = {N}, .hpf_formats = {format}),
                      N, sizeof(long));
}

static bool holds(const long *array, long first, long count) {
    hpf_range_read(copy, array, count * sizeof(long));
    return memcmp(copy, values + first, count * sizeof(long)) == 0;
}

static void test_file(const long *from, long *to) {
    FILE *file = hpf_io_tmpfile();
    CHECK(hpf_io_fwrite(from, sizeof *from, 3, file) == 3);
    CHECK(hpf_io_fwrite(from + 3, sizeof *from, N - 3, file) == N - 3);
    CHECK(fseek(file, 5 * sizeof *to, SEEK_SET) == 0);
    CHECK(hpf_io_fread(to, sizeof *to, N, file) == N - 5 && feof(file) && holds(to, 5, N - 5));

    CHECK(hpf_io_pwrite(fileno(file), from, sizeof values, 16) == sizeof values);
    CHECK(hpf_io_pread(fileno(file), to, sizeof values, 24) == sizeof values - 8 && holds(to, 1, N - 1));
    CHECK(hpf_io_pread(-1, to, 800, 0) == -1 && hpf_io_pwrite(-1, from, 800, 0) == -1);
    CHECK(fclose(file) == 0);
}

/* Every process has its own, and needs all the bytes. */
static void test_memory_stream(const long *from) {
    char *text;
    size_t size;
    FILE *memory = open_memstream(&text, &size);
    CHECK(hpf_io_fwrite(from, sizeof *from, 5000, memory) == 5000 && fclose(memory) == 0);
    CHECK(size == 5000 * sizeof *from && memcmp(text, values, size) == 0);
    free(text);
}

int main(void) {
    test_start();
    long *from = create((hpf_format){.hpf_kind = HPF_CYCLIC, .hpf_sized = 1, .hpf_length = 1000});
    long *to = create((hpf_format){.hpf_kind = HPF_BLOCK});
    for (long k = 0; k < N; k++)
        values[k] = 5 * k + 1;
    hpf_range_write(from, values, sizeof values);
    test_file(from, to);
    test_memory_stream(from);
    return 0;
}
