// Loops without a directive that only seem independent, and what independent ones must leave behind.
// ARGS: 23 19 0
#include "sweeps.h"
#include <errno.h>
#include <math.h>

static void add(int count, double *to, const double *from) {
    for (int i = 0; i < count; i++)
        to[i] += 0.5 * from[i];
}

static void through_a_row_pointer(double a[n][m]) {
    for (int i = 1; i < n; i++) {
        double *row = &a[i][0];
        for (int j = 0; j < m; j++)
            row[j] += row[j - m];
    }
}

static void shrinking(int *v, const int *count) {
    for (int i = 0; i < *count; i++)
        v[i] = 3;
}

static void rows_that_repeat(double **table) {
    for (int i = 0; i < n; i++)
        for (int j = 0; j < m; j++)
            table[i][j] = 0.5 * table[i][j] + i;
}

int main(int argc, char **argv) {
    read_arguments(argc, argv);
    const int size = n * m;
    double x[size], y[size], a[n][m], plain[size], *table[n];
    int v[size], i, found = -1, most = -1, start = -argc;
#pragma hpf distribute x[block], y[block], a[block][*], v[block]

    for (i = 0; i < size; i++) {
        x[i] = y[i] = plain[i] = noise(i, 1);
        v[i] = i * i % 97;
    }
    printf("%d\n", i);
    for (i = 0; i < n; i++)
        for (int j = 0; j < m; j++)
            a[i][j] = noise(i, j);

    add(size, x, y);
    add(size, x, x);
    add(size - 1, x + 1, x);
    add(size - 1, y, y + 1);
    add(size, plain, x);
    add(size - 2, plain + 2, plain);
    through_a_row_pointer(a);
    for (i = 0; i < n; i++)
        table[i] = a[i % (n - 3)];
    rows_that_repeat(table);

    long total = 0;
    for (i = size - 1; i >= 0; i -= 3) {
        total += v[i];
        if (v[i] > most)
            most = v[i];
        if (v[i] == 4)
            found = i;
    }
    printf("%ld %d %d %d\n", total, most, found, i);

    float sum = 0;
    for (i = 0; i < size; i++)
        sum += (float)x[i];
    double zero = -1;
    for (i = 0; i < size; i++)
        y[i] = i == size - 1 ? 0.0 : i == 1 ? -0.0 : -1;
    for (i = size - 1; i >= 0; i--)
        if (y[i] > zero)
            zero = y[i];
    printf("%a %a\n", sum, zero);

    for (i = start; i < sizeof y / sizeof *y - argc; i++)
        y[i + argc] = 7;
    for (i = 0; i < size; i++)
        y[v[i]] = x[i];
    for (i = 0; i < size / 2; i++)
        x[i] = x[size - 1 - i] + x[2 * i];
    v[5] = size;
    shrinking(v, &v[5]);

    for (unsigned row = 0; row < 9; row++)
        for (unsigned k = row - 1; k != -1U; k--)
            a[row][k] -= a[k][0] / 9;

    errno = 0;
    for (i = 0; i < size; i++)
        y[i] += isnan(sqrt(size - 2.0 - i));
    printf("%d\n", errno == EDOM);

    show("x", x, sizeof x);
    show("y", y, sizeof y);
    show("a", a, sizeof a);
    show("v", v, sizeof v);
    show("plain", plain, sizeof plain);
    return 0;
}
