// Two inner loops share an outer one, and the second reads the neighbors of what the first has just stored.
#include <stdio.h>
#include <stdlib.h>
int main(int argc, char **argv) {
    int n = argc > 1 ? atoi(argv[1]) : 1000, rounds = argc > 2 ? atoi(argv[2]) : 200;
    double(*flux)[n] = calloc(n, sizeof *flux), (*u)[n] = calloc(n, sizeof *u);
#pragma hpf distribute flux[*][block], u[*][block]
#pragma hpf independent
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++)
            u[i][j] = (3 * i + j * j) % 17;
    for (int r = 0; r < rounds; r++) {
#pragma hpf independent
        for (int i = 0; i < n; i++) {
            for (int j = 0; j < n - 1; j++)
                flux[i][j] = 0.25 * (u[i][j + 1] - u[i][j]);
            for (int j = 1; j < n - 1; j++)
                u[i][j] += flux[i][j] - flux[i][j - 1];
        }
    }
    double check = 0;
#pragma hpf independent reduction(check)
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++)
            check += u[i][j] * ((i + 3 * j) % 7 + 1);
    printf("%.9e\n", check);
}
