// TRAP: overlapping_vectors.c:10: error: the loop is not independent in this run: 'y\[i\]' .* 'x\[i\]'
// MODES: openmp mpi hybrid
// USUAL: as written, the loop is right
enum { N = 100000 };
static double a[2 * N];
#pragma hpf distribute a[block]

static void add(double *y, const double *x) {
#pragma hpf independent
    for (int i = 0; i < N; i++)
        y[i] += x[i] + 1;
}

int main(void) { add(a + N - 1, a); }
