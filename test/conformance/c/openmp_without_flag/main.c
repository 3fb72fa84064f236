/* Without -fopenmp, the program's own pragmas have no effect, in whatever form they are written. */
#include "count.h"
#include <stdio.h>

#define PRAGMA(text) _Pragma(#text)
#define OMP(text) PRAGMA(omp text)
#define IN_TEAM(statement) OMP(parallel num_threads(3)) OMP(critical) statement

enum { N = 100 };
static double a[N];
#pragma hpf distribute a[block]

int main(void) {
    int line = 0, inline_form = 0, macro = 0, wrapped = 0, last = 7;
#pragma omp parallel num_threads(3) reduction(+ : line)
    line++;
    _Pragma("omp parallel num_threads(3) reduction(+ : inline_form)") inline_form++;
    OMP(parallel num_threads(3) reduction(+ : macro))
    macro++;
    IN_TEAM(wrapped++);
#pragma omp simd private(last)
    for (int i = 0; i < N; i++)
        last = i;
    for (int step = 0; step < 2; step++) {
#pragma hpf independent
        for (int i = 0; i < N; i++)
            a[i] += i;
        OMP(parallel num_threads(3) reduction(+ : macro))
        macro += (int)a[1];
        IN_TEAM(wrapped += 10);
    }
    printf("%d %d %d %d %d %d, line %d\n", line, inline_form, macro, wrapped, last, members(), __LINE__);
    return 0;
}
