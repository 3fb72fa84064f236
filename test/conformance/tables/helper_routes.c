// Arrays get their mappings whichever way their memory comes.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#ifdef __HPF__
#include <hpf.h>
/* The run stops if the array is plain. */
#define SIZE(array, dim, expected) hpf_size(array, dim)
#else
#define SIZE(array, dim, expected) (long)(expected)
#endif

static size_t bytes_in_use;

static void *checked(void *block) {
    if (!block)
        exit(2);
    return block;
}

static void *xmalloc(size_t bytes) {
    bytes_in_use += bytes;
    return checked(malloc(bytes));
}

static long *ramp(int n) {
    long *values = xmalloc(n * sizeof *values), *scratch = xmalloc(3 * sizeof *scratch);
    for (int k = 0; k < 3; k++)
        scratch[k] = k + 1;
    for (int i = 0; i < n; i++)
        values[i] = i * scratch[i % 3];
    free(scratch);
    return values;
}

static int make(long **result, int n) { return (*result = ramp(n)) != NULL; }

static void forward(long **result, int n) { make(result, n); }

static void make_both(long **one, long **other, int *n) {
    *n = 90;
    *one = calloc(*n * 7, sizeof **one);
    *other = ramp(*n);
}

static long *from_one(int n) { return (long *)xmalloc(n * sizeof(long)) - 1; }

struct field {
    int rows, columns;
    long *cells;
#pragma hpf shape cells[rows][columns]
#pragma hpf distribute cells[*][block]
};

static struct field *new_field(int rows, int columns) {
    struct field *f = xmalloc(sizeof *f);
    f->cells = ramp(rows * columns);
    f->rows = rows;
    f->columns = columns;
    return f;
}

static long total(const long *x, int first, int end) {
    long sum = 0;
#pragma hpf independent reduction(sum)
    for (int i = first; i < end; i++)
        sum += x[i] * (i % 5 + 1);
    return sum;
}

int main(void) {
    int n = 200, count = 0;
    long *a = ramp(n), *plain = ramp(n), *b, *c, *d, *e, *f, *g, *h;
#pragma hpf shape d[count][7]
#pragma hpf distribute a[block], b[cyclic], c[block], d[block][*], e[block], f[block], g[block], h[block]
    if (!make(&b, n))
        return 1;
    forward(&c, n + 1);
    make_both(&d, &e, &count);
    f = from_one(n);
    g = (long *)calloc(n, sizeof *g) - 1;
    long *first = xmalloc(n * sizeof *first);
    memset(first, 0, n * sizeof *first);
    h = first;
    struct field *field = new_field(6, 11);

#pragma hpf independent
    for (int i = 1; i <= n; i++)
        f[i] = a[i - 1] + b[n - i] + plain[i - 1];
#pragma hpf independent
    for (int i = 2; i < n; i++)
        g[i] = f[i - 1] + f[i + 1];
#pragma hpf independent reduction(+ : g)
    for (int i = 0; i < n; i++)
        g[a[i] % n + 1] += i;
#pragma hpf independent
    for (int i = 0; i < n; i++)
        h[i] = g[plain[i] % n + 1];
#pragma hpf independent
    for (int i = 0; i < count; i++)
        for (int j = 0; j < 7; j++)
            d[i * 7 + j] += e[i] + j;
    printf("%ld %ld %ld %ld %ld\n", total(c, 0, n + 1), total(d, 0, count * 7), total(g, 1, n + 1),
           total(h, 0, n), total(field->cells, 0, 66));
    printf("%ld %ld %ld %ld %ld %ld %ld %ld\n", SIZE(a, 0, n), SIZE(b, 0, n), SIZE(c, 0, n + 1),
           SIZE(d, 0, 90), SIZE(e, 0, 90), SIZE(f + 1, 0, n), SIZE(h, 0, n), SIZE(field->cells, 1, 11));
    printf("%zu bytes\n", bytes_in_use);
    long *blocks[] = {a, b, c, d, e, f + 1, g + 1, first, plain, field->cells};
    for (int k = 0; k < 10; k++)
        free(blocks[k]);
    free(field);
    return 0;
}
