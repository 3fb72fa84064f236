// One product serves matrices that take turns, with entries far from their rows, and updates them in place.
// ARGS: 61
// ARGS: 2
#include <stdio.h>
#include <stdlib.h>

typedef struct {
    int n, *start, *column;
    long *value;
#pragma hpf distribute column[block], value[block]
} matrix;

static matrix create(int n, int heavy) {
    matrix m = {.n = n, .start = malloc((n + 1) * sizeof(int))};
    m.start[0] = 0;
    for (int i = 0; i < n; i++)
        m.start[i + 1] = m.start[i] + (i == heavy ? 9 * n : i % 3 + 1);
    m.column = malloc(m.start[n] * sizeof *m.column);
    m.value = malloc(m.start[n] * sizeof *m.value);
#pragma hpf independent
    for (int i = 0; i < n; i++)
        for (int k = m.start[i]; k < m.start[i + 1]; k++) {
            m.column[k] = (i + k * 5) % n;
            m.value[k] = k % 9 + 1;
        }
    return m;
}

static void multiply(const matrix *m, const long *x, long *y, long *transposed) {
#pragma hpf independent reduction(transposed)
    for (int i = 0; i < m->n; i++) {
        long sum = 0;
        for (int k = m->start[i + 1] - 1; k >= m->start[i]; k--) {
            int j = m->column[k];
            if (j != i)
                sum += m->value[k] * x[j];
            transposed[j] += m->value[k] * x[i];
        }
        y[i] = sum % 1009 + m->value[m->start[i]];
    }
}

static void scale(matrix *m, const long *x) {
#pragma hpf independent
    for (int i = 0; i < m->n; i++)
        for (int k = m->start[i]; k < m->start[i + 1]; k++)
            if (k % 2)
                m->value[k] = (m->value[k] + x[i]) % 11;
}

int main(int argc, char **argv) {
    int n = argc > 1 ? atoi(argv[1]) : 61;
    matrix all[2] = {create(n, 0), create(n, n - 1)};
    long x[n], y[n], z[n];
#pragma hpf distribute x[block], y[block], z[block]
    for (int i = 0; i < n; i++)
        x[i] = i + 1, z[i] = 0;
    for (int step = 0; step < 6; step++) {
        multiply(&all[step % 2], x, y, z);
        multiply(&all[step % 2], y, x, z);
        scale(&all[step / 2 % 2], x);
    }
    for (int i = 0; i < n; i++)
        printf("%d: %ld %ld\n", i, x[i], z[i]);
    for (int k = 0; k < 2; k++)
        free(all[k].start), free(all[k].column), free(all[k].value);
    return 0;
}
