/* The handler itself sums and saves the arrays, and exits. The time loop is in another file, reads no flag,
 * and sends no message. */
/* ARGS: 50 */
/* ARGS: 300000 */
/* EXIT: 3 */
/* MODES: mpi hybrid */
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/time.h>

void relax(double *field, long n);

static double *u;
#pragma hpf distribute u[block]
static long n;

/* NOLINTBEGIN(bugprone-signal-handler): programs do this */
static void save(int number) {
    double sum = 0;
#pragma hpf independent reduction(sum)
    for (long i = 0; i < n; i++)
        sum += u[i];
    FILE *file = fopen("checkpoint.bin", "wb");
    if (!file || fwrite(u, sizeof *u, n, file) != (size_t)n || fclose(file) != 0)
        exit(1);
    printf("signal %d, sum %.0f\n", number, sum);
    exit(3);
}
/* NOLINTEND(bugprone-signal-handler) */

int main(int argc, char **argv) {
    n = argc > 1 ? atol(argv[1]) : 1;
    u = malloc(n * sizeof *u);
#pragma hpf independent
    for (long i = 0; i < n; i++)
        u[i] = i % 7;
    signal(SIGALRM, save);
    setitimer(ITIMER_REAL, &(struct itimerval){{0, 0}, {0, 50000}}, NULL);
    relax(u, n);
    return 0;
}
