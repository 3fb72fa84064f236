// Scratch arrays that each iteration fills before it reads them, and arrays that only seem so.
// ARGS: 23 37 0
// ARGS: 2 3 0
#include "sweeps.h"
#include <errno.h>
#include <math.h>

enum { MOST = 40 };
static double line[MOST], *leak;
double exported[MOST];

static void in_sweep(double a[n][m]) {
    double block[3][2];
    struct {
        double low, high;
    } pair;
    for (int i = 1; i < n; i++)
        for (int j = 1; j < m; j++) {
            for (int k = 0; k < 3; k++) {
                block[k][0] = a[i - 1][j] + k;
                block[k][1] = a[i][j - 1] - k;
            }
            pair.low = block[2][1] / 7;
            pair.high = block[1][0] / 5;
            for (int k = 0; k < 2; k++)
                a[i][j] += block[0][k] / 9 + pair.low * pair.high / 99;
        }
}

static void around_marks(double a[n][m], double b[n][m]) {
    for (int i = 0; i < n; i++) {
#pragma hpf independent
        for (int j = 0; j < m; j++)
            line[j] = 1 / (2 + a[i][j] * a[i][j]);
#pragma hpf independent
        for (int j = 1; j < m - 1; j++)
            b[i][j] += line[j - 1] - line[j + 1];
    }
}

static void eliminate(double a[n][m], double *factor) {
    for (int i = 0; i < n; i++) {
        factor[0] = a[i][0] / 3;
        for (int j = 1; j < m; j++)
            factor[j] = a[i][j] / (3 + factor[j - 1] * factor[j - 1]);
        for (int j = m - 2; j >= 0; j--)
            a[i][j] = factor[j] + 0.5 * a[i][j + 1];
    }
}

static void one_cell_a_trip(double a[n][m]) {
    for (int i = 0; i < n; i++)
        for (int j = 0; j < m; j++) {
            exported[j] = a[i][j] + i;
            a[i][j] = exported[j] / 2;
        }
}

static void across_owners(double a[n][m], double b[n][m]) {
    static double slope[MOST], pair[2][MOST];
    int i;
    for (int j = 0; j < m; j++) {
        for (i = 0; i < n; i++) {
            const double square = b[i][j] * b[i][j];
            slope[i + 1] = square / 3;
            for (int k = 0; k < 2; k++)
                pair[k][i] = square + k;
        }
        for (i = n - 2; i >= 1; i--)
            a[i][j] += slope[i + 2] - pair[0][i - 1] / (2 + pair[1][i]);
    }
    // This one overwrites what its first loop reads.
    for (int j = 0; j < m; j++) {
        for (i = n - 1; i >= 0; i--)
            slope[i] = a[i][j] / 2;
        for (i = 1; i < n - 1; i++)
            a[i][j] = slope[i - 1] + slope[i + 1];
    }
#pragma hpf independent
    for (int j = 0; j < m; j++) {
        double own[MOST];
        for (int k = n - 1; k >= 0; k--)
            own[k] = a[k][j] / 2;
        for (int k = 0; k < n - 2; k++)
            b[k][j] += own[k + 2];
    }
}

static void read_by_next_nest(double a[n][m]) {
    double own[MOST];
    for (int round = 0; round < 2; round++) {
        for (int i = 0; i < n; i++) {
            for (int j = 0; j < m; j++)
                own[j] = a[i][j] + i;
            for (int j = 0; j < m; j++)
                a[i][j] = own[m - 1 - j] / 2;
        }
        for (int i = 0; i < n; i++)
            a[i][0] += own[0];
    }
}

static void near_misses(double a[n][m], double *w, const double *same) {
    double own[MOST] = {1};
    for (int i = 0; i < n; i++) {
        for (int j = 1; j < m; j++)
            own[j] = a[i][j];
        for (int j = 1; j < m; j++)
            a[i][j] = own[j - 1] / 3;
        own[0] = a[i][1];
    }
    for (int i = 0; i < n; i++) {
        for (int j = 0; j < m; j++)
            if ((i + j) % 3)
                own[j] = a[i][j];
        for (int j = 0; j < m; j++)
            a[i][j] += own[j];
    }
    for (int i = 0; i < n; i++) {
        for (int j = 0; j < m; j += 2)
            own[j] = a[i][j];
        for (int j = 0; j < m - 1; j++) {
            a[i][j] += own[j] / 4;
            own[j] = i;
        }
    }
    for (int i = 0; i < n; i++)
        for (int j = 0; j < m - 1; j++) {
            own[j] = a[i][j];
            a[i][j] = own[j + 1] + 1;
        }
    for (int i = 0; i < n; i++) {
        for (int j = 0; j < m; j++)
            w[j] = a[i][j] + i;
        for (int j = 0; j < m; j++)
            a[i][j] = same[j] / 2;
    }
    for (int i = 0; i < n; i++) {
        for (int j = 0; j < m; j++)
            line[j] = a[i][j] + i;
        for (int j = 0; j < m; j++)
            a[i][j] = leak[j] / 2;
    }
}

// The filling loop starts beyond its end; the reading one goes further than it seems to.
static void wrapped(double a[n][m], size_t low) {
    double own[MOST] = {0};
    for (int i = 0; i < n; i++) {
        for (size_t j = low - 1; j < (size_t)m; j++)
            own[j] = a[i][j];
        for (size_t j = low; j < (size_t)m; j++) {
            a[i][j] += own[j];
            own[j] = i;
        }
    }
    for (int i = 0; i < n; i++) {
        double sum = 0;
        for (int j = 1; j < m; j++)
            own[j] = a[i][j];
        for (unsigned j = m - 1; j != -1U; j--)
            sum += own[j];
        own[0] = a[i][0] = sum / m;
    }
}

// The end belongs to the array itself, and to no copy of it.
static void up_to_an_end(double a[n][m]) {
    double own[MOST];
    const double *const end = own + m;
    for (int i = 0; i < n; i++) {
        for (int j = 0; j < m; j++)
            own[j] = a[i][j] / 2;
        for (int j = 0; j < m; j++)
            a[i][j] += own[j] + (own + j + 1 == end);
    }
}

// One trip needs one of the filling loop's, which reads backwards, or in steps.
static void one_for_one(double a[n][m], double b[n][m]) {
    for (int i = 0; i < n; i++) {
        double own[MOST];
        for (int j = 0; j < m; j++)
            own[j] = a[i][m - 1 - j];
        for (int j = 1; j < m; j++)
            b[i][j] += own[j - 1];
    }
    for (int i = 0; i < n; i++) {
        double own[MOST];
        for (int j = 0; j < m / 2; j++)
            own[j] = a[i][2 * j];
        for (int j = 0; j < m / 2; j++)
            b[i][j] += own[j];
    }
}

// Only a trip whose result nothing reads fails.
static int unread_failure(double b[n][m]) {
    errno = 0;
#pragma hpf independent
    for (int i = 0; i < n; i++) {
        double root[MOST];
        for (int j = 0; j < m; j++)
            root[j] = sqrt(j - 0.5);
        for (int j = 2; j < m; j++)
            b[i][j] += root[j - 1];
    }
    return errno == EDOM;
}

int main(int argc, char **argv) {
    read_arguments(argc, argv);
    double(*a)[m] = malloc(n * sizeof *a), (*b)[m] = malloc(n * sizeof *b);
#pragma hpf distribute a[block][*], b[block][block]
    double *w = calloc(m, sizeof *w);
    leak = line;
    for (int i = 0; i < n; i++)
        for (int j = 0; j < m; j++)
            a[i][j] = b[i][j] = noise(i, j);
    in_sweep(a);
    around_marks(a, b);
    show("line", line, sizeof line);
    eliminate(a, w);
    show("factor", w, m * sizeof *w);
    across_owners(a, b);
    read_by_next_nest(a);
    one_cell_a_trip(b);
    show("exported", exported, sizeof exported);
    show("a", a, n * sizeof *a);
    near_misses(a, w, w);
    wrapped(a, 0);
    up_to_an_end(a);
    one_for_one(a, b);
    printf("%d\n", unread_failure(b));
    show("a", a, n * sizeof *a);
    show("b", b, n * sizeof *b);
    free(a);
    free(b);
    free(w);
    return 0;
}
