// Owners follow the formulas of the formats, and each iteration really runs on its owner.
// MODES: serial openmp mpi
#ifdef __HPF__
#include <hpf.h>
#endif
#include <stdio.h>
#include <stdlib.h>

int main(void) {
    int n = 29, wrong = 0;
    int *a = calloc(n, sizeof *a), b[29] = {0}, c[3][29] = {{0}};
#pragma hpf distribute a[block], b[cyclic(3)], c[*][cyclic]
#ifdef __HPF__
    double start = hpf_wtime();
    int p = hpf_number_of_processors();
    const char *processes = getenv("OMPI_COMM_WORLD_SIZE"), *threads = getenv("OMP_NUM_THREADS");
    processes = processes ? processes : getenv("PMI_SIZE");
    wrong += threads && p != (processes ? atoi(processes) : 1) * atoi(threads);
#pragma hpf independent
    for (int i = 0; i < n; i++)
        a[i] = hpf_my_processor();
#pragma hpf independent
    for (int i = n - 1; i >= 0; i--)
        b[i] = hpf_my_processor();
#pragma hpf independent
    for (int j = 0; j < n; j++)
        c[2][j] = hpf_my_processor();
    for (int i = 0; i < n; i++) {
        a[i] = a[i] != i / ((n + p - 1) / p) || a[i] != hpf_owner(a, i);
        b[i] = b[i] != i / 3 % p || b[i] != hpf_owner(b, i);
        c[2][i] = c[2][i] != i % p || c[2][i] != hpf_owner(c, 2, i);
    }
    wrong += hpf_wtime() < start;
    printf("%ld %ld %ld\n", (long)hpf_size(a, 0), (long)hpf_size(c, 0), (long)hpf_size(c, 1));
#else
    printf("%d %d %d\n", n, 3, 29);
#endif
    for (int i = 0; i < n; i++)
        printf("%d: %d %d %d\n", i, a[i], b[i], c[2][i]);
    printf("wrong %d\n", wrong);
    free(a);
    return 0;
}
