/* The errno of a loop is read in the branch where fopen has succeeded. */
#include <errno.h>
#include <math.h>
#include <stdio.h>

#define N 200000

static double a[N], b[N];
#pragma hpf distribute a[block], b[block]

int main(void) {
#pragma hpf independent
    for (int i = 0; i < N; i++)
        a[i] = i;
    errno = 0;
#pragma hpf independent
    for (int i = 0; i < N; i++)
        b[i] = log(N - 2 - a[i]);
    FILE *report = fopen("report.txt", "w");
    if (report) {
        fprintf(report, "domain error: %d\n", errno == EDOM);
        fclose(report);
    }
    printf("%g\n", b[0]);
    return 0;
}
