// TRAP: stencil_in_place.c:11: error: the loop is not independent in this run: 'to\[i\]\[j\]' .* 'from\[i - 1\]\[j\]'
// MODES: openmp mpi hybrid
// USUAL: as written, the loop is right
enum { N = 300 };
static double u[N][N], v[N][N];
#pragma hpf distribute u[block][*], v[block][*]

static void smooth(double (*to)[N], double (*from)[N]) {
    // The claim holds for two arrays.
#pragma hpf independent
    for (int i = 1; i < N - 1; i++)
        for (int j = 0; j < N; j++)
            to[i][j] = (from[i - 1][j] + from[i + 1][j]) / 2 + 1;
}

int main(void) {
    smooth(u, v);
    smooth(v, v);
}
