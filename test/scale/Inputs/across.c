/* Reads a number of steps. Then shadows, reductions, a transposition, reads on demand and a file need
 * messages. */
#include <stdio.h>
#include <stdlib.h>

enum { ROWS = 40, COLUMNS = 1000, PRIME = 1000003 };
static long u[ROWS][COLUMNS], v[ROWS][COLUMNS], t[COLUMNS][ROWS];
#pragma hpf distribute u[block][*], v[block][*], t[block][*]

static void step(void) {
#pragma hpf independent
    for (int i = 1; i < ROWS - 1; i++)
        for (int j = 0; j < COLUMNS; j++)
            v[i][j] = u[i - 1][j] + 2 * u[i + 1][j];
#pragma hpf independent
    for (int i = 0; i < ROWS; i++)
        for (int j = 0; j < COLUMNS; j++)
            u[i][j] = (u[i][j] + v[i][j]) % PRIME;
}

int main(void) {
    char line[20];
    if (!fgets(line, sizeof line, stdin))
        return 1;
#pragma hpf independent
    for (int i = 0; i < ROWS; i++)
        for (int j = 0; j < COLUMNS; j++)
            u[i][j] = i * 31 + j * j;
    for (long steps = strtol(line, NULL, 10); steps > 0; steps--)
        step();
#pragma hpf independent
    for (int j = 0; j < COLUMNS; j++)
        for (int i = 0; i < ROWS; i++)
            t[j][i] = u[i][j];
    long sum = 0;
#pragma hpf independent reduction(sum)
    for (int j = 0; j < COLUMNS; j++)
        sum += t[j][j % ROWS] * u[t[j][0] % ROWS][j];
    printf("%ld %ld\n", sum, t[COLUMNS - 1][3]);
    FILE *file = fopen("field.bin", "wb");
    return !file || fwrite(u, sizeof u, 1, file) != 1 || fclose(file) != 0;
}
