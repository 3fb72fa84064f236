// TRAP: rows_overlap.c:9: error: the loop is not independent in this run: 'u\[i \* width \+ j\]'
// MODES: openmp mpi hybrid
// USUAL: as written, the loop is right
static int u[200000];
#pragma hpf distribute u[block]

static void number(int rows, int columns, int width) {
#pragma hpf independent
    for (int i = 0; i < rows; i++)
        for (int j = 0; j < columns; j++)
            u[i * width + j] = i;
}

int main(void) { number(400, 401, 400); }
