/* The addresses in doubt are computed in many ways, in old C. Each claim is true at first, and then false. */
// CFLAGS: -std=gnu89
#include <stdio.h>
#include <stdlib.h>

enum { N = 700, M = 4 };
#define AT(array, k) array[to[k]]
struct node {
    long weight;
    struct node *partner;
    int links[2];
};
struct state {
    long *now, *next;
    int *order;
};

static int to[N], pair[N][2];
static long a[N], b[N], rows[N][M], cube[N * M];
static struct node nodes[N];
static unsigned char bytes[N];
#pragma hpf distribute a[block], b[cyclic(3)], rows[block][*], cube[block], bytes[block]

static void show(void) {
    unsigned long sum = 0;
    int i;
    for (i = 0; i < N; i++)
        sum = sum * 31 +
              (unsigned long)(a[i] + b[i] + rows[i][i % M] + cube[i * M + 1] + nodes[i].weight + bytes[i]);
    printf("%lu\n", sum);
}

static int ends(int i, int found[2]) {
    found[0] = pair[i][0];
    found[1] = pair[i][1];
    return 1 + i % 2;
}

static long *slot(long *array, int key) { return array + key; }
static void halve(long *element, int more) { *element = *element / 2 + more; }

int main(void) {
    struct state s;
    int wrong, i, j, found[2];
    s.now = a, s.next = b, s.order = to;
    for (wrong = 0; wrong < 2; wrong++) {
        for (i = 0; i < N; i++) {
            to[i] = wrong ? i * 3 % (N / 2) : i * 3 % N;
            pair[i][0] = to[i], pair[i][1] = (i + N / 2) * 3 % N;
            nodes[i].partner = &nodes[to[i]];
        }
#pragma hpf independent
        for (i = 0; i < N; i++) {
#pragma GCC unroll 2
            for (j = 0; j < M; j++)
                rows[to[i]][j] = rows[to[i]][j] / 2 + i;
#pragma GCC ivdep
            for (j = 0; j < M; j++)
                cube[i * M + j] += j;
        }
        show();
#pragma hpf independent
        for (i = 0; i < N; i++) {
            long *p = cube + M * to[i];
            j = M;
            while (j-- > 0)
                *p++ = i + j;
        }
        show();
#pragma hpf independent
        for (i = 0; i < N; i++)
            switch (i % 3) {
            case 0:
                AT(a, i) = i;
                break;
            case 1:
                continue;
            default:
                i % 2 ? (AT(a, i) = -i) : (AT(b, i) = i);
            }
        show();
#pragma hpf independent new (found)
        for (i = 0; i < N / 2; i++) {
            const int count = ends(i, found);
            for (j = 0; j < count; j++)
                b[found[j]] = b[found[j]] / 2 + i;
        }
        show();
#pragma hpf independent
        for (i = 0; i < N; i++)
            nodes[i].partner->weight = nodes[i].partner->weight / 2 + i;
#pragma hpf independent
        for (i = 0; i < N; i++)
            halve(&a[to[i]], i);
#pragma hpf independent
        for (i = 0; i < N; i++)
            *slot(b, to[i]) = i;
#pragma hpf independent
        for (i = 0; i < N; i++)
            bytes[to[i]] = (unsigned char)(i % 251);
        show();
        for (j = 0; j < 3; j++) {
            long *const older = s.now;
#pragma hpf independent
            for (i = 0; i < N; i++)
                s.next[s.order[i]] = s.now[i] / 2 + i;
            s.now = s.next, s.next = older;
        }
        show();
    }
    return 0;
}
