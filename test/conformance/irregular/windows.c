// References that come in runs, whose inspector looks only at the ends of a loop; and those that only seem
// to.
// ARGS: 41 23
// ARGS: 2 17
// ARGS: 7 1
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))

static int limit(int v, int top) { return v < 0 ? 0 : v > top ? top : v; }
static int wrap(int v, int n) { return v < 0 ? n - 1 : v >= n ? 0 : v; }

static int inside(int v, int n) {
    if (v < 0)
        return 0;
    if (v >= n)
        return n - 1;
    return v;
}

static void report(const char *what, int n, const double *a) {
    double sum = 0;
    for (int i = 0; i < n; i++)
        sum += a[i] * (1 + i % 11);
    printf("%s %.17g\n", what, sum);
}

static void cells(int n, int each) {
    const int all = n * each;
    int *start = malloc((n + 1) * sizeof *start), *next = malloc(n * sizeof *next), b, c;
    double *x = malloc(all * sizeof *x), *f = calloc(all, sizeof *f), *g = calloc(n, sizeof *g);
#pragma hpf distribute next[block], x[block], f[block], g[block]
    for (int i = 0; i < all; i++)
        x[i] = i * 7 % 31;
    for (int step = 0; step < 3; step++) {
        for (c = 0; c <= n; c++)
            start[c] = (c + step * 5) % n * each;
        for (c = 0; c < n; c++)
            next[c] = (c * 3 + step) % n;
#pragma hpf independent
        for (c = 0; c < n; c++) {
            const double *other = &x[start[next[c]]];
            for (int a = 0; a < each; a++) {
                double sum = 0;
                for (b = each - 1; b >= 0; b--)
                    sum += other[b] * (x[start[c] + a] - b);
                f[start[c] + a] += sum;
            }
        }
        // Masks that the ends do not pass, and a subscript that leaves the array there.
#pragma hpf independent
        for (c = 0; c < n; c++) {
            const int first = start[next[c]];
            for (b = -1; b <= each; b++) {
                if (b < 0 || b == each)
                    continue;
                int p = first + b;
                if (x[p] > 9)
                    g[c] += x[p];
            }
        }
#pragma hpf independent reduction(f)
        for (c = 0; c < n; c++)
            for (int a = 0; a < each; a++)
                for (int k = a + 1; k < each; k++)
                    f[start[next[c]] + k] -= x[start[c] + a];
        // These turn back, wrap around under a mask, are carried, or depend on all of the loop.
#pragma hpf independent
        for (c = 0; c < n; c++)
            for (b = 0; b < each; b++)
                g[c] += x[(start[next[c]] + b * (each - 1 - b)) % all];
#pragma hpf independent
        for (c = 0; c < n; c++) {
            const unsigned first = start[next[c]];
            for (unsigned k = 0; k < (unsigned)each; k++)
                if (k > 0)
                    g[c] += x[first + k - 1];
        }
#pragma hpf independent
        for (c = 0; c < n; c++) {
            int p = start[next[c]], count = 0;
            for (b = 0; b < each; b++) {
                g[c] += x[p];
                if (b % 3 == 1)
                    p++;
            }
            for (b = 0; b < each; b++) {
                g[c] += x[start[next[c]] + b];
                count += 1;
            }
            g[c] += x[start[c] + count - 1];
        }
    }
    report("forces", all, f);
    report("cells", n, g);
    free(start), free(next), free(x), free(f), free(g);
}

// The lower limit is read only where the upper one does not hold.
static void limits(int n, int each) {
    const int all = n * each;
    int *row = malloc((n + 1) * sizeof *row);
    double *top = malloc(all * sizeof *top), *low = malloc(all * sizeof *low), *g = calloc(n, sizeof *g);
#pragma hpf distribute top[block], low[block], g[block]
    for (int k = 0; k < all; k++)
        top[k] = k * 7 % 31, low[k] = 16 + k % 5;
    for (int i = 0; i <= n; i++)
        row[i] = i * i * each / n;
#pragma hpf independent
    for (int i = 0; i < n; i++)
        for (int k = row[i]; k < row[i + 1]; k++) {
            double v = 15;
            if (v > top[k])
                v = top[k];
            else if (v < low[k])
                v = low[k];
            g[i] += v;
        }
    report("limits", n, g);
    free(row), free(top), free(low), free(g);
}

static void images(int n, int m) {
    double(*from)[m] = malloc(n * sizeof *from), (*to)[m] = calloc(n, sizeof *to);
    double *flat = malloc(sizeof *flat * n * m), **rows = malloc(n * sizeof *rows);
#pragma hpf shape flat[n][m]
#pragma hpf distribute from[block][*], to[block][*], flat[block][*], rows[block][*]
    for (int y = 0; y < n; y++)
        rows[y] = malloc(m * sizeof **rows);
    for (int frame = 0; frame < 14; frame++) {
        const double turn = (frame - 6) / 4.0;
#pragma hpf independent
        for (int y = 0; y < n; y++)
            for (int x = 0; x < m; x++)
                from[y][x] = flat[y * m + x] = rows[y][x] = (y * 7 + x * 3 + frame) % 19;
#pragma hpf independent
        for (int y = 0; y < n; y++)
            for (int x = 0; x < m; x++) {
                int y0 = (int)floor(y + turn * x), x0 = (int)(x - turn * y);
                const int y1 = inside(y0 + 1, n), y2 = MAX(0, MIN(n - 1, y0 - 2));
                if (y0 < 0)
                    y0 = 0;
                else if (y0 >= n)
                    y0 = n - 1;
                x0 = limit(x0, m - 1);
                to[y][x] += from[y0][x0] + 2 * from[y1][x0] + 4 * from[y2][x0];
            }
#pragma hpf independent
        for (int y = 0; y < n; y++)
            for (int x = 0; x < m; x++) {
                const double sy = y - turn * x;
                if (sy >= 0 && sy < n)
                    to[y][x] += from[(int)sy][x];
            }
#pragma hpf independent
        for (int y = 0; y < n; y++)
            for (int x = 0; x < m; x++)
                to[y][x] += from[wrap((int)(y + turn * x), n)][x] +
                            from[limit((int)(turn * x * (m - 1 - x)), n - 1)][x];
#pragma hpf independent
        for (int y = 0; y < n; y++)
            for (int x = 0; x < m; x++)
                to[y][x] += flat[limit((int)(y + turn * x), n - 1) * m + limit((int)(x - turn * y), m - 1)];
#pragma hpf independent
        for (int y = 0; y < n; y++)
            for (int x = 0; x < m; x++)
                to[y][x] += rows[limit((int)(y + turn * x), n - 1)][x];
    }
    report("image", n * m, &to[0][0]);
}

// The indices change in every step, and few of them name a large array.
static void particles(int n) {
    enum { GRID = 50, LARGE = 3 << 20 };
    static double charge[GRID], field[GRID], far[LARGE];
    double *place = malloc(n * sizeof *place);
#pragma hpf distribute charge[block], field[block], far[block], place[block]
#pragma hpf independent
    for (int k = 0; k < LARGE; k++)
        far[k] = k % 5;
    for (int i = 0; i < n; i++)
        place[i] = i * 13 % GRID;
    for (int step = 0; step < 12; step++) {
#pragma hpf independent reduction(charge)
        for (int i = 0; i < n; i++)
            charge[(int)place[i]] += 1 + i % 3;
#pragma hpf independent
        for (int k = 0; k < GRID; k++)
            field[k] = (int)charge[k] % 7;
#pragma hpf independent
        for (int i = 0; i < n; i++)
            place[i] = (int)(place[i] + field[(int)place[i]]) % GRID;
        if (step % 6 == 0)
#pragma hpf independent
            for (int i = 0; i < n; i++)
                place[i] = (int)(place[i] + far[((long)place[i] + i * 7919L * 131) % LARGE]) % GRID;
    }
    report("charge", GRID, charge);
}

int main(int argc, char **argv) {
    const int n = atoi(argv[argc - 2]), m = atoi(argv[argc - 1]);
    cells(n, m);
    limits(n, m);
    images(n, m);
    particles(n * m * 10);
    return 0;
}
