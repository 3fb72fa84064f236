// TRAP: one_plane_for_two.c:13: error: the loop is not independent in this run: 'u\[next\]\[i\]'
// MODES: openmp mpi hybrid
// USUAL: as written, the loop is right
enum { N = 100000 };
static double u[2][N];
#pragma hpf distribute u[*][block]

int main(int argc, char **argv) {
    (void)argv;
    for (int step = 0; step < 9; step++) {
        const int now = step % 2, next = step < 5 * argc ? 1 - now : now;
#pragma hpf independent
        for (int i = 1; i < N; i++)
            u[next][i] = u[now][i - 1] + 1;
    }
}
