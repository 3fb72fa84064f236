// What views of one written array send, and that an array stays where a repeated pass wants it.
// RUN: hpfcc -mode=mpi -O2 "%s" -o "%t" && hpfcc -mode=mpi -O2 -fno-hpf-transform "%s" -o "%t.fixed"

// Only the pivot's row travels.
// RUN: %{traffic} 2 "%t" pivot | FileCheck "%s" --check-prefix=PIVOT
// PIVOT: total: 1 x, 2064 bytes
// The odd row at the border goes there and back once, although two views store to it.
// RUN: %{traffic} 2 "%t.fixed" odd | FileCheck "%s" --check-prefix=ODD
// ODD: total: 2 x, 4128 bytes
// An array that is both arguments has one window. Each process gets a quarter of it, and sends that back.
// RUN: %{traffic} --after 8 2 "%t.fixed" crossing | FileCheck "%s" --check-prefix=WINDOW
// RUN: %{traffic} --after 8 2 "%t" alternating | FileCheck "%s" --check-prefix=WINDOW
// WINDOW: total: 4 x, 532512 bytes
// RUN: %{traffic} --after 8 2 "%t" crossing | FileCheck "%s" --check-prefix=NOTHING
// RUN: %{traffic} --after 200 2 "%t" odd | FileCheck "%s" --check-prefix=NOTHING
// A branch that never runs sends nothing.
// RUN: env HPF_AS_WRITTEN=never %{traffic} 2 "%t" never | FileCheck "%s" --check-prefix=NOTHING
// NOTHING: total: 0 x, 0 bytes
#include <stdlib.h>
#include <string.h>

enum { N = 258 };
static double a[N][N];
#pragma hpf distribute a[block][*]

static void cross(double in[N][N], double out[N][N]) {
#pragma hpf independent
    for (int j = 0; j < N; j++) {
        double column[N];
        for (int i = 0; i < N; i++)
            column[i] = in[i][j];
        for (int i = 0; i < N; i++)
            out[i][j] = 1 / (2 + column[N - 1 - i]) / (3 + column[i]) / (4 + i) / (5 + j) / (6 + in[i][j]);
    }
}

int main(int argc, char **argv) {
    const char *kind = argv[1];
    for (int step = atoi(argv[argc - 1]), k = N / 4; step > 0; step--) {
        if (!strcmp(kind, "pivot")) {
#pragma hpf independent
            for (int i = 0; i < N; i++)
                for (int j = 0; j < N; j++)
                    if (i != k)
                        a[i][j] = a[i][j] / 2 + a[k][j];
        }
        if (!strcmp(kind, "never")) {
#pragma hpf independent
            for (int i = 0; i < N; i++)
                for (int j = 0; j <= i; j++) {
                    const double old = a[i][j]++;
                    if (argc > 9)
                        a[j][i] = old;
                }
        }
        if (!strcmp(kind, "odd")) {
#pragma hpf independent
            for (int i = 0; i < N / 2; i++)
                for (int j = 0; j < N; j++) {
                    a[2 * i][j] += 1;
                    a[2 * i + 1][j] += a[2 * i][j];
                    a[2 * i + 1][N - 1 - j] /= 2;
                }
        }
        if (!strcmp(kind, "alternating")) {
#pragma hpf independent
            for (int i = 0; i < N; i++)
                for (int j = 0; j < N; j++)
                    a[i][j] += i;
        }
        if (!strcmp(kind, "crossing") || !strcmp(kind, "alternating"))
            cross(a, a);
    }
    return 0;
}
