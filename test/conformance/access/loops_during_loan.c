// A callback runs a parallel loop over the array that its caller has on loan; another leaves by longjmp.
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>

enum { N = 23 };
static int a[N];
#pragma hpf distribute a[cyclic(2)]
static jmp_buf out;

static void add_indices(void) {
#pragma hpf independent
    for (int i = 0; i < N; i++)
        a[i] += i;
}

static int match_at_once(const void *key, const void *element) {
    add_indices();
    return key == element;
}

static int leave(const void *key, const void *element) { longjmp(out, key == element); }

static void show(void) {
    for (int i = 0; i < N; i++)
        printf(" %d", a[i]);
    putchar('\n');
}

int main(void) {
    const int key = 0;
    add_indices();
    printf("%d\n", (int)((int *)bsearch(&key, a, N, sizeof *a, match_at_once) - a));
    show();
    if (!setjmp(out))
        qsort(a, N, sizeof *a, leave);
    add_indices();
    show();
    return 0;
}
