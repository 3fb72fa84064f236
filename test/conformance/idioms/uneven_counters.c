// Counters and conditions that only seem regular: they wrap around, or depend on what the loop changes.
#include <stdio.h>
#include <string.h>

enum { N = 12, ROOM = 200 };
static double a[ROOM], b[ROOM];
#pragma hpf distribute a[block], b[block]

struct queue {
    int length;
};

static void shrink(struct queue *q) { q->length--; }

static void show(const char *what, long last) {
    double sum = 0;
    for (int i = 0; i < ROOM; i++) {
        sum += a[i] * (i + 1);
        a[i] = 0;
    }
    printf("%s %g %ld\n", what, sum, last);
}

static void read_in_header(int n) {
    int i, at, length;
    for (i = 0, at = 0, length = n; i < n; i++, at += length, length--)
        a[at] = 1 + i;
    show("packed", at);
    int k = 0;
    long sum = 0;
    for (i = 0; i < n; i++, sum += k, k += 2)
        a[i] = 1;
    show("summed", sum);
}

static void wrapping(size_t zero, unsigned none) {
    int k = 0;
    for (size_t i = N; i - 1 < N; i--)
        a[k++] = 1 + (double)i;
    show("down", k);
    for (size_t i = zero - 1; i + 1 < 5; i++)
        a[i + 1] = 1;
    show("up", 0);
    for (unsigned i = none - 1; (int)i >= 0; i--)
        a[k++] = 1;
    show("cast", k);
    for (unsigned i = none - 1; (int)i >= 0; i--)
        a[i] = 1;
    show("bare cast", 0);
    for (size_t i = zero - 1; i < 5; i++)
        a[k++] = 1;
    show("empty", k);
}

static void starts(int n) {
    int k = 0, base = 0, j;
    for (int i = n, n = 9; i < n; i++)
        a[k++] = i;
    show("hidden", k);
    for (int t = 0; t < 3; t++) {
#pragma hpf independent
        for (j = 0, k = base; j < n; j++, k++)
            a[k] += 1;
        for (j = 0, base = t; j < n; j++, base++)
            b[j] = 1;
    }
    show("carried", 0);
}

// The directive says nothing of the loops inside.
static void inner_loops(unsigned m) {
#pragma hpf independent
    for (int i = 0; i < N; i++) {
        int sum = 0, k = 0, steps[2] = {1, 1}, *step = steps;
        char word[8] = {0};
        struct queue waiting = {8}, *q = &waiting;
        for (size_t j = m; j - 1 < m; j--)
            sum += 1 + (int)j;
        for (int d = 0; (unsigned)(i - 2 + d) < m; d++)
            sum += d + 1;
        for (unsigned j = m - 1; j != -1U; j--)
            sum += (int)j * k++;
        for (unsigned char j = 250; j != 4; j++)
            sum += k++;
        for (int j = 0; j < q->length; j++) {
            sum += k++;
            shrink(q);
        }
        for (int j = 0; j < 5; j++) {
            word[j] = 'x';
            k += (int)strlen(word);
            sum += k;
        }
        for (int j = 0; j < 5; j++) {
            step[0] = j;
            k += steps[0];
            sum += k;
        }
        a[i] = sum + k;
    }
    show("inner", 0);
}

int main(int argc, char **argv) {
    (void)argv;
    read_in_header(6);
    wrapping((size_t)argc - 1, (unsigned)argc - 1);
    starts(3);
    inner_loops(5);
    return 0;
}
