/* victim [ignore] WHAT [RANK]: flushes one line, and then meets a fault, or computes until it is stopped. */
#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>
#ifdef PROCESSES
#include <mpi.h>
#endif

enum { N = 4000, MEBIBYTE = 1 << 20 };
static double u[N], v[N];
#pragma hpf distribute u[block], v[block]

static int is_chosen;

static double step(void) {
    double sum = 0;
#pragma hpf independent reduction(sum)
    for (int i = 1; i < N - 1; i++) {
        v[i] = u[i - 1] + u[i + 1];
        sum += v[i];
    }
    return sum;
}

static int descend(int depth) {
    volatile char frame[1000] = {0};
    return depth < 0 ? 0 : descend(depth + 1) + frame[depth % 1000];
}

static void crash_in_loop(int overflows, int zero) {
#pragma hpf independent
    for (int i = 0; i < N; i++)
        u[i] = i < N - 1 ? 0 : overflows ? descend(0) : i / zero;
}

/* Leaves the chosen process this much more memory than it has. */
static void limit_memory(long mebibytes) {
    char *probe;
    struct rlimit limit = {0, RLIM_INFINITY};
    if (!is_chosen)
        return;
    do {
        limit.rlim_cur += 4 * MEBIBYTE;
        setrlimit(RLIMIT_DATA, &limit);
    } while (!(probe = malloc(mebibytes * MEBIBYTE)));
    *(volatile char *)probe = 0;
    free(probe);
}

static void allocate(void) {
    limit_memory(40);
    double *large = malloc(1024L * MEBIBYTE), *small;
#pragma hpf distribute large[block], small[block]
    printf("%s\n", large ? "allocated" : strerror(errno));
    small = calloc(N, sizeof *small);
    small[N - 1] = 7;
    printf("%g\n", small[N - 1] + step());
}

static void declare(int n) {
    limit_memory(8);
    static double vast[16L * MEBIBYTE];
#pragma hpf distribute vast[block]
    vast[n] = 1;
}

static void move(int remaps) {
    const long n = 48L * MEBIBYTE;
    double *field = malloc(n * sizeof *field);
#pragma hpf distribute field[block]
    field[1] = 1;
    limit_memory(40);
    if (remaps) {
#pragma hpf redistribute field[cyclic(1000)]
    } else {
#pragma hpf forall
        for (long i = 0; i < n; i++)
            field[i] = field[n - 1 - i];
    }
    printf("%g\n", field[1]);
}

static int allocate_plain(void) {
    limit_memory(40);
    volatile char *block = malloc(256 * MEBIBYTE);
    if (!block) {
        perror("block");
        return 4;
    }
    return *block = step();
}

static int save(const char *path, int uses_descriptor) {
    const long n = 2 * MEBIBYTE;
    double *field = calloc(n, sizeof *field);
#pragma hpf distribute field[block]
    FILE *file = fopen(path, "wb");
    long done = 0;
    for (long part = 1; uses_descriptor && part > 0 && done < n; done += part)
        part = write(fileno(file), field + done, (n - done) * sizeof *field) / (long)sizeof *field;
    if (!uses_descriptor)
        done = fwrite(field, sizeof *field, n, file);
    if (done == n && fclose(file) == 0)
        return 0;
    perror(path);
    return 5;
}

static int print_to(FILE *file, int checks) {
    while (file && (!checks || fflush(file) == 0))
        fprintf(file, "%g\n", step());
    perror("output");
    return 6;
}

int main(int argc, char **argv) {
    if (!strcmp(argv[1], "ignore")) {
        signal(SIGPIPE, SIG_IGN);
        signal(SIGXFSZ, SIG_IGN);
        argc--, argv++;
    }
    const char *what = argv[1];
    int rank = 0;
#ifdef PROCESSES
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
#endif
    is_chosen = argc > 2 && rank == atoi(argv[2]);
    printf("flushed\n");
    fflush(stdout);
    if (!strcmp(what, "crash") && is_chosen)
        *(volatile int *)sizeof rank = 1;
    if (!strcmp(what, "overflow") || !strcmp(what, "divide"))
        crash_in_loop(what[0] == 'o', argc - 2);
    if (!strcmp(what, "allocate"))
        return allocate(), 0;
    if (!strcmp(what, "declare"))
        return declare(argc), 0;
    if (!strcmp(what, "remap") || !strcmp(what, "reverse"))
        return move(!strcmp(what, "remap")), 0;
    if (!strcmp(what, "plain"))
        return allocate_plain();
    if (!strcmp(what, "fwrite") || !strcmp(what, "write"))
        return save(argv[2], what[0] == 'w');
    if (!strcmp(what, "print") || !strcmp(what, "flush"))
        return print_to(argc > 2 ? popen(argv[2], "w") : stdout, what[0] == 'f');
    if (!strcmp(what, "end"))
        return printf("%g\n", step()) < 0;
    printf("buffered\n");
    for (;;)
        step();
}
