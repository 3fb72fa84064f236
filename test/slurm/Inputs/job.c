/* job WHAT [COMMAND]: sums on all processors, and then ends as it is told, with its output still in the
 * buffer. */
#include <hpf.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#ifdef OWN_MPI
#include <mpi.h>
#endif

enum { N = 100 };
static int part[N];
#pragma hpf distribute part[block]

static void run(const char *command) {
    char line[200];
    fflush(stdout);
    printf("system %d\n", system(command));
    FILE *child = popen(command, "r");
    while (child && fgets(line, sizeof line, child))
        printf("read %s", line);
    printf("popen %d\n", child ? pclose(child) : -1);
}

int main(int argc, char **argv) {
#ifdef OWN_MPI
    MPI_Init(&argc, &argv);
#endif
    const char *what = argc > 1 ? argv[1] : "";
    const int exits = strcmp(what, "exit") == 0, aborts = strcmp(what, "abort") == 0;
    int sum = 0;
#pragma hpf independent reduction(sum)
    for (int i = 0; i < N; i++)
        sum += part[i] = i;
    printf("%d on %d processors\n", sum, (int)hpf_number_of_processors());
    if (strcmp(what, "run") == 0)
        run(argv[2]);
    /* No process passes this before process 0 has printed. */
    sum = 0;
#pragma hpf independent reduction(sum)
    for (int i = 0; i < N; i++)
        sum += part[i];
#pragma hpf independent reduction(sum)
    for (int i = 0; i < N; i++) {
        if (i == N - 1 && exits)
            exit(3);
        if (i == N - 1 && aborts)
            abort();
        sum += part[i];
    }
    return strcmp(what, "return") == 0 ? 5 : sum != N * (N - 1);
}
