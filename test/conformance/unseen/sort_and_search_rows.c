// qsort and bsearch call the program back, and bsearch returns a pointer into the mapped array.
#include <stdio.h>
#include <stdlib.h>

#define N 41
#define M 13

static int key[N][M], order[N][M], table[N * M], place[N], weight[M];
#pragma hpf distribute key[*][block], order[block][*], table[block], place[block], weight[cyclic]

static int by_value(const void *a, const void *b) { return *(const int *)a - *(const int *)b; }
static int by_weight(const void *a, const void *b) {
    return weight[*(const int *)a] - weight[*(const int *)b];
}

static long counts[1];
static int counting(const void *a, const void *b) {
    counts[0]++;
    return by_value(b, a);
}

int main(void) {
    for (int i = 0; i < N; i++)
        for (int j = 0; j < M; j++) {
            key[i][j] = (i * 31 + j * j * 57) % 101;
            order[i][j] = (i + j) % M;
            table[i * M + j] = 3 * (N * M - i * M - j);
            weight[j] = j * 5 % M;
        }
    qsort(table, N * M, sizeof *table, by_value);
#pragma hpf independent
    for (int i = 0; i < N; i++) {
        qsort(key[i], M, sizeof(int), by_value);
        qsort(order[i], M, sizeof(int), by_weight);
    }
#pragma hpf independent
    for (int i = 0; i < N; i++) {
        const int wanted = 37 * i;
        const int *found = bsearch(&wanted, table, N * M, sizeof *table, by_value);
        place[i] = found ? (int)(found - table) + *found : -1;
    }
#pragma hpf independent
    for (int i = 0; i < N; i++)
        qsort(&table[i * M], M, sizeof *table, counting);
    int *smallest = bsearch(&key[7][0], key[7], M, sizeof(int), by_value);
    *smallest = 1000;
    long sum = 0;
    for (int i = 0; i < N; i++)
        for (int j = 0; j < M; j++)
            sum += (long)(key[i][j] + order[i][j] + table[i * M + j] + place[i]) * (1 + (i + j * j) % 11);
    printf("%ld %ld %d\n", sum, counts[0], (int)(smallest - key[7]));
    return 0;
}
