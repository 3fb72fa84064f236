// Sweeps of every direction and slope keep all bits, whether or not the layout suits a pipeline.
// ARGS: 53 47 0
// ARGS: 5 6 0
// ARGS: 131 613 1000
#include "sweeps.h"
#include <math.h>

static void fill(double a[n][m], int seed) {
    for (int i = 0; i < n; i++)
        for (int j = 0; j < m; j++)
            a[i][j] = noise(i + seed, j);
}

static void five_points(double a[n][m], double f[n][m]) {
    for (int i = 1; i < n - 1; i++)
        for (int j = 1; j < m - 1; j++)
            a[i][j] = 0.23 * (a[i - 1][j] + a[i + 1][j] + a[i][j + 1] + a[i][j - 1]) + f[i - 1][j + 1];
}

static double nine_points_backwards(double a[n][m]) {
    double change = 0;
    for (int i = n - 2; i > 0; i--) {
        double *row = a[i];
        const double *up = a[i - 1], *down = a[i + 1];
        for (int j = m - 2; j >= 1; j--) {
            double next = (up[j - 1] + up[j] + up[j + 1] + row[j - 1] + row[j + 1] + down[j - 1] + down[j] +
                           down[j + 1]) /
                          7.9;
            change = fmax(change, fabs(next - row[j]));
            row[j] = next;
        }
    }
    return change;
}

static long steep_and_masked(double a[n][m], double f[n][m]) {
    long count = 0;
    for (long i = 3; i < n; i++)
        for (long j = m - 6; j >= 2; j--) {
            if (f[i][j] > 1.1)
                continue;
            a[i][j] = 0.3 * a[i - 3][j + 5] + 0.4 * a[i - 1][j - 2] + 0.2 * a[i][j + 2];
            count++;
        }
    return count;
}

static void by_columns(double a[n][m], double b[n][m]) {
    int i, j;
    for (j = 1; j < m; j++)
        for (i = 1; i < n; i++) {
            a[i][j] = 0.5 * a[i - 1][j] + 0.25 * b[i][j - 1];
            b[i][j] -= 0.3 * (a[i][j - 1] - b[i - 1][j - 1]);
        }
    printf("indices %d %d\n", i, j);
}

static double row_after_row(double a[n][m]) {
    double last = -1;
    for (int i = 1; i < n; i++) {
        const double weight = 0.3 * cos(i);
        for (int j = 1; j < m - 1; j++) {
            a[i][j] += weight * (a[i - 1][j - 1] + a[i - 1][j + 1]);
            if (j % 7 == 3 && i % 5 == 2)
                last = a[i][j];
        }
    }
    return last;
}

static double with_residual(double a[n][m]) {
    double sum = 0;
    for (int i = 1; i < n - 1; i++)
        for (int j = 1; j < m - 1; j++) {
            double step = 0.25 * (a[i - 1][j] + a[i + 1][j] + a[i][j - 1] + a[i][j + 1]) - a[i][j];
            a[i][j] += 1.3 * step;
            sum += step * step;
        }
    return sum;
}

static void running_value(double a[n][m]) {
    for (int i = 1; i < n; i++) {
        double left = a[i][0];
        for (int j = 1; j < m; j++)
            a[i][j] = left = 0.5 * left + 0.4 * a[i - 1][m - j];
    }
}

static void run(double a[n][m], double b[n][m]) {
    fill(a, 0);
    fill(b, 7);
    for (int step = 0; step < 2; step++) {
        five_points(a, b);
        printf("%a\n", nine_points_backwards(a));
        printf("%ld\n", steep_and_masked(a, b));
        by_columns(a, b);
        printf("%a\n", row_after_row(a));
        printf("%a\n", with_residual(b));
        running_value(b);
    }
    five_points(a, a);
    show("a", a, n * sizeof *a);
    show("b", b, n * sizeof *b);
}

int main(int argc, char **argv) {
    read_arguments(argc, argv);
    int sizes[] = {1, 0, 2, n};
    double rows[n][m], more_rows[n][m], boxes[n][m], more_boxes[n][m], columns[n][m], dealt[n][m],
        uneven[n][m];
    double follower[n][m], plain[n][m];
#pragma hpf distribute rows[block][*], more_rows[block][*], boxes[block][block], more_boxes[block][block]
#pragma hpf distribute columns[*][block], dealt[cyclic(2)][*], uneven[gen_block(sizes)][*]
#pragma hpf align follower[i][j] with dealt[i][j]
    run(rows, more_rows);
    run(boxes, more_boxes);
    run(columns, rows);
    run(follower, dealt);
    run(uneven, plain);
    return 0;
}
