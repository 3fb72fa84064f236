// Each level of a hierarchy is an array of its own size.
#include <stdio.h>
#include <stdlib.h>
#ifdef __HPF__
#include <hpf.h>
#define SIZE(array, expected) hpf_size(array, 0)
#define SUM(array, expected) hpf_sum(array)
#else
#define SIZE(array, expected) (long)(expected)
#define SUM(array, expected) (expected)
#endif

enum { LEVELS = 4 };

static long *line[LEVELS], *pair[2];
#pragma hpf distribute line[*][block], pair[*][block]

static long **square(int n) {
    long **rows = malloc(n * sizeof *rows);
    rows[0] = calloc((size_t)n * n, sizeof **rows);
    for (int i = 1; i < n; i++)
        rows[i] = rows[i - 1] + n;
    return rows;
}

static long ***pyramid(int n) {
    long ***levels = malloc((LEVELS + 1) * sizeof *levels);
    for (int l = LEVELS; l >= 1; l--, n /= 2)
        levels[l] = square(n);
    return levels;
}

static void vector(long **result, int n) { *result = calloc(n, sizeof **result); }

static void lines(void) {
    for (int l = 0; l < LEVELS; l++)
        vector(&line[l], 256 >> l);
    pair[0] = calloc(100, sizeof **pair);
    pair[1] = calloc(100, sizeof **pair);
#pragma hpf independent
    for (int i = 0; i < 256; i++)
        line[0][i] = i * 7 % 13;
    for (int l = 1; l < LEVELS; l++) {
#pragma hpf independent on home(line[l][i])
        for (int i = 0; i < 256 >> l; i++)
            if (i % 5)
                line[l][i] = line[l - 1][2 * i] + 2 * line[l - 1][2 * i + 1];
    }
    for (int step = 0; step < 5; step++) {
#pragma hpf independent
        for (int i = 1; i < 99; i++)
            pair[1 - step % 2][i] = pair[step % 2][i - 1] + pair[step % 2][i + 1] + line[1][i];
    }
    long sum = 0;
#pragma hpf independent reduction(sum)
    for (int i = 0; i < 100; i++)
        for (int s = 0; s < 2; s++)
            sum += pair[s][i] * (s + i);
    printf("%ld\n", sum);
    for (int l = 0; l < LEVELS; l++) {
        sum = 0;
        for (int i = 0; i < 256 >> l; i++)
            sum += line[l][i];
        printf("%ld %ld\n", SIZE(line[l], 256 >> l), SUM(line[l], sum));
        free(line[l]);
    }
}

int main(void) {
    lines();
    long ***u = pyramid(48), **r[LEVELS + 1];
#pragma hpf distribute u[*][block][*], r[*][block][block]
    for (int l = 1; l <= LEVELS; l++)
        r[l] = square(3 << l);
    for (int i = 0; i < 48; i++)
        for (int j = 0; j < 48; j++)
            u[LEVELS][i][j] = (i * 5 + j * j) % 17;
    for (int l = LEVELS; l > 1; l--) {
        const int n = 3 << l;
        for (int i = 1; i < n - 1; i++)
            for (int j = 1; j < n - 1; j++)
                r[l][i][j] = u[l][i - 1][j] + u[l][i][j + 1] - u[l][i][j];
#pragma hpf independent
        for (int i = 0; i < n / 2; i++)
            for (int j = 0; j < n / 2; j++)
                u[l - 1][i][j] = r[l][2 * i][2 * j] + r[l][2 * i + 1][2 * j + 1];
    }
    /* One iteration in all levels. */
#pragma hpf independent
    for (int i = 0; i < 6; i++)
        for (int l = 1; l <= LEVELS; l++)
            for (int j = 0; j < 6; j++)
                u[l][i][j] += l;
#pragma hpf redistribute u[*][cyclic][*]
    for (int l = 1; l <= LEVELS; l++) {
        long sum = 0;
        for (int i = 0; i < 3 << l; i++)
            for (int j = 0; j < 3 << l; j++)
                sum += u[l][i][j] * (i + 2 * j);
        printf("%ld %ld %ld\n", SIZE(u[l][0], 3 << l), SIZE(r[l][0], 3 << l), sum);
        free(u[l][0]), free(u[l]), free(r[l][0]), free(r[l]);
    }
    free(u);
    return 0;
}
