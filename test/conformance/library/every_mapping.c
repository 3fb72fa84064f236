// Every family gives the plain loops' results while its arguments lie in turn in each of several ways, or are
// plain. The larger shape is enough for threads, for rounds, and for dividing plain arrays among the
// processes.
// ARGS: 3 2 5
// ARGS: 1 7 1
// ARGS: 37 61 67
// TIME: 120
#ifdef __HPF__
#include <hpf.h>
#define EITHER(call, ...) call
#else
#define EITHER(call, ...) __VA_ARGS__
#endif
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static int L, M, N;
#define EACH                                                                                                 \
    for (int i = 0; i < L; i++)                                                                              \
        for (int j = 0; j < M; j++)                                                                          \
            for (int k = 0; k < N; k++)
#define AT ((i * M + j) * N + k)

static unsigned noise(unsigned k) { return (k * 2654435761u ^ k * 2654435761u >> 13) * 40503u >> 8; }

static void show(const char *name, int count, const long x[count]) {
    long *copy = memcpy(malloc(count * sizeof *x), x, count * sizeof *x);
    unsigned long sum = 0;
    for (int k = 0; k < count; k++)
        sum = sum * 31 + copy[k];
    printf("%s %lu\n", name, sum);
    free(copy);
}
#define SHOW(name) show(name, L *M *N, &r[0][0][0])

#ifndef __HPF__
// The direction is 1 or -1, and `dim` is -1 for the whole array.
static void scan(long *r, const int *a, const char *m, const short *s, int copies, int dim, int direction,
                 int exclusive) {
    const int size = L * M * N, step = dim == 0 ? M * N : dim == 1 ? N : 1;
    const int length = dim < 0 ? size : dim == 0 ? L : dim == 1 ? M : N;
    for (int start = 0; start < size; start++) {
        long value = 0;
        for (int n = 0, filled = 0; start / step % length == 0 && n < length; n++) {
            const int at = start + (direction > 0 ? n : length - 1 - n) * step;
            if (s && n > 0 && s[at] != s[at - direction * step])
                value = filled = 0;
            r[at] = value;
            if ((!m || m[at]) && !(copies && filled++))
                value += a[at];
            r[at] = exclusive ? r[at] : value;
        }
    }
}

static const int *keys;
static int falling(const void *one, const void *other) {
    const long x = *(const long *)one, y = *(const long *)other;
    return keys[x] != keys[y] ? keys[y] - keys[x] : (int)(x - y);
}
#endif

static void scan_all(int l, long r[l][M][N], int a[l][M][N], char m[l][M][N], short s[l][M][N]) {
    EITHER(hpf_sum_prefix(r, a), scan(**r, **a, NULL, NULL, 0, -1, 1, 0));
    SHOW("prefix");
    EITHER(hpf_copy_suffix(r, a, .segment = s, .mask = m), scan(**r, **a, **m, **s, 1, -1, -1, 0));
    SHOW("copy suffix");
    for (int dim = 0; dim < 3; dim++) {
        EITHER(hpf_sum_suffix(r, a, .dim = dim, .exclusive = dim),
               scan(**r, **a, NULL, NULL, 0, dim, -1, dim));
        SHOW("suffix");
        EITHER(hpf_sum_prefix(r, a, .mask = m, .segment = s, .dim = dim),
               scan(**r, **a, **m, **s, 0, dim, 1, 0));
        SHOW("segments");
    }
}

static void reduce_all(int l, long r[l][M][N], int a[l][M][N], char m[l][M][N]) {
    long sum = 0, dot = 0, top = -1, across[L][N], down[M][N], along[L][M];
#pragma hpf distribute across[cyclic][block], along[block][*]
#ifdef __HPF__
    sum = hpf_sum(a, .mask = m), dot = hpf_dot_product(a, m), top = hpf_maxloc(a, .mask = m);
    hpf_sum_dim(down, a, 0, .mask = m);
    hpf_minval_dim(across, a, 1);
    hpf_count_dim(along, m, 2);
    hpf_spread(r, across, 1);
#else
    EACH {
        const int x = a[i][j][k], selected = m[i][j][k];
        sum += selected ? x : 0, dot += x * selected;
        top = selected && (top < 0 || x > (**a)[top]) ? AT : top;
        down[j][k] = (i ? down[j][k] : 0) + (selected ? x : 0);
        across[i][k] = j && across[i][k] < x ? across[i][k] : x;
        along[i][j] = (k ? along[i][j] : 0) + !!selected;
    }
    EACH r[i][j][k] = across[i][k];
#endif
    printf("%ld %ld %ld\n", sum, dot, top);
    show("down", M * N, *down), show("along", L * M, *along), SHOW("spread");
}

static void move_all(int l, long r[l][M][N], int a[l][M][N], char m[l][M][N], short s[l][M][N]) {
    const int size = L * M * N;
    EITHER(hpf_cshift(r, a, -3, .dim = 1), EACH r[i][j][k] = a[i][(j + 3 * M - 3) % M][k]);
    SHOW("cshift");
    EITHER(hpf_eoshift(r, r, 2, .boundary = 7.5), EACH r[i][j][k] = i + 2 < L ? r[i + 2][j][k] : 7);
    SHOW("eoshift");
    EITHER(hpf_merge(r, s, r, m), EACH r[i][j][k] = m[i][j][k] ? s[i][j][k] : r[i][j][k]);
    SHOW("merge");

    long(*flat)[L] = malloc(size * sizeof **flat), (*turned)[M * N] = malloc(size * sizeof **flat);
    long *list = calloc(size, sizeof *list), count = 0;
#pragma hpf distribute flat[block][block], turned[cyclic(3)][*], list[block]
    EITHER(hpf_reshape(flat, a), EACH flat[AT / L][AT % L] = a[i][j][k]);
    EITHER(hpf_transpose(turned, flat), EACH turned[AT % L][AT / L] = flat[AT / L][AT % L]);
    EITHER(hpf_reshape(r, turned), memcpy(r, turned, size * sizeof ***r));
    SHOW("transpose");
    EITHER(count = hpf_pack(list, a, m), EACH if (m[i][j][k]) list[count++] = a[i][j][k]);
    show("pack", count, list);
    EITHER(hpf_unpack(r, list, s), count = 0; EACH if (s[i][j][k]) r[i][j][k] = list[count++]);
    SHOW("unpack");

#ifdef __HPF__
    hpf_grade_down(r, a);
#else
    EACH r[i][j][k] = AT;
    keys = **a;
    qsort(r, size, sizeof ***r, falling);
#endif
    SHOW("grade");
    EITHER(hpf_copy_scatter(list, a, r, .mask = m), EACH if (m[i][j][k]) list[r[i][j][k]] = a[i][j][k]);
    EITHER(hpf_sum_scatter(list, s, r), EACH list[r[i][j][k]] += s[i][j][k]);
    show("scatter", size, list);
    long bins[5] = {0}, last[5] = {0};
    EITHER(hpf_maxval_scatter(bins, r, s),
           EACH if (r[i][j][k] > bins[s[i][j][k]]) bins[s[i][j][k]] = r[i][j][k]);
    EITHER(hpf_copy_scatter(last, r, s), EACH last[s[i][j][k]] = r[i][j][k]);
    show("bins", 5, bins), show("last", 5, last);
    EITHER(hpf_sort_down(r, a), EACH r[i][j][k] = (**a)[r[i][j][k]]);
    SHOW("sort");
    free(flat), free(turned), free(list);
}

static void try_all(int l, long r[l][M][N], int a[l][M][N], char m[l][M][N], short s[l][M][N]) {
#pragma hpf independent
    EACH {
        a[i][j][k] = (int)(noise(AT) % 2001) - 1000;
        m[i][j][k] = (char)(noise(AT + 1) % 3);
        s[i][j][k] = (short)(AT < L * M * N / 3 ? noise(AT / 5) % 5 : AT / 60000 + 1);
    }
    scan_all(l, r, a, m, s);
    reduce_all(l, r, a, m);
    move_all(l, r, a, m, s);
}

int main(int argc, char **argv) {
    if (argc < 4)
        return 1;
    L = atoi(argv[1]), M = atoi(argv[2]), N = atoi(argv[3]);
    long r[L][M][N], plain_r[L][M][N];
    int a[L][M][N], plain_a[L][M][N], owners[N];
    char m[L][M][N], plain_m[L][M][N];
    short s[L][M][N], plain_s[L][M][N];
    for (int k = 0; k < N; k++)
        owners[k] = noise(k) % 3;
#pragma hpf template t[2 * L + 1]
#pragma hpf distribute r[block][*][*], a[block][*][*], m[block][*][*], s[block][*][*], t[block]
#pragma hpf shadow a[1][1][1]
    try_all(L, r, a, m, s);
    try_all(L, plain_r, plain_a, plain_m, plain_s);
#pragma hpf redistribute r[*][block][block], a[cyclic(2)][*][block], m[*][*][*], s[*][cyclic][*]
    try_all(L, r, a, m, s);
    try_all(L, plain_r, a, plain_m, s);
#pragma hpf redistribute a[*][*][indirect(owners)], m[block][block][block]
#pragma hpf realign r[i][*][*] with t[2 * (L - i)]
    try_all(L, r, a, m, s);
    try_all(L, r, plain_a, m, plain_s);
    return 0;
}
