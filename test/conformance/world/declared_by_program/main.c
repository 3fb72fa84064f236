/* Functions that the program declares itself: the library's, and its own of the same names. */
#include <stdio.h>

long time();
int mkdir(const char *path, unsigned mode);
int kill(int row, int column);
double times(double a, double b);
int select(int n);
extern int killed;

enum { N = 24 };
static long values[N];
#pragma hpf distribute values[block]

/* Whether all processes have the same value. */
static int agree(long value) {
    int differences = 0;
#pragma hpf independent
    for (int i = 0; i < N; i++)
        values[i] = value;
    for (int i = 1; i < N; i++)
        differences += values[i] != values[0];
    return differences == 0;
}

int main(void) {
    extern int getpid(void), rmdir(const char *);
    printf("%d %d\n", agree(getpid()), agree(time((long *)0)));
    const int made = mkdir("folder", 0777), removed = rmdir("folder");
    printf("%d %d %d %d\n", made, agree(made), removed, agree(removed));
    kill(2, 3);
    printf("%d %d %g %d\n", killed, agree(killed), times(2, 4), select(5));
    return 0;
}
