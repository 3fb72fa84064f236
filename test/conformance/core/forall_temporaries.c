// Foralls that read what they store, in the forms that a temporary or its strips could get wrong.
#include <stdio.h>
#include <string.h>

// The plain build reads copies.
#ifdef __HPF__
#define OLD(array) array
#else
#define OLD(array) old_##array
#endif

enum { N = 40000, SIDE = 200 };
typedef struct {
    double x;
    int kind;
} cell;
double a[N], old_a[N], m[SIDE][SIDE], old_m[SIDE][SIDE];
cell cells[SIDE], old_cells[SIDE];
#pragma hpf distribute a[block], m[block][*]
int row, column;

static void show(const char *what) {
    double sum = 0;
    for (int i = 0; i < N; i++) {
        sum += (a[i] + m[i / SIDE][i % SIDE] + cells[i % SIDE].x) * (i % 101);
    }
    printf("%s %.1f\n", what, sum);
    for (int i = 0; i < N; i++) {
        a[i] = old_a[i] = i % 97;
        m[i / SIDE][i % SIDE] = old_m[i / SIDE][i % SIDE] = i % 89;
        cells[i % SIDE].x = old_cells[i % SIDE].x = i % SIDE;
    }
}

static void at_distance(int distance, int end) {
#pragma hpf forall
    for (int i = 5000; i < end; i++)
        a[i] += OLD(a)[i - distance] + OLD(a)[i + distance];
    show("distance");
}

static void wrapping_offset(unsigned offset) {
#pragma hpf forall
    for (unsigned i = 5000; i < 35000; i++)
        a[i] = OLD(a)[i + offset] + OLD(a)[i - 1];
    show("wrapping offset");
}

#pragma GCC diagnostic ignored "-Wsign-compare"
// C converts each start, so only the last two loops have trips.
static void converted_starts(int negative, long wide, unsigned end) {
#pragma hpf forall
    for (unsigned i = negative; i < end; i++)
        a[i + 100] = OLD(a)[i + 99] + OLD(a)[i + 101];
    show("unsigned index");
#pragma hpf forall
    for (unsigned long i = negative; i < end; i++)
        a[i + 100] = OLD(a)[i + 99] + OLD(a)[i + 101];
    show("wide unsigned index");
#pragma hpf forall
    for (int i = negative; i < end; i++)
        a[i + 100] = OLD(a)[i + 99] + OLD(a)[i + 101];
    show("unsigned comparison");
#pragma hpf forall
    for (int i = wide; i < 30000; i++)
        a[i + 100] = OLD(a)[i + 99] + OLD(a)[i + 101];
    show("narrowed start");
#pragma hpf forall
    for (int i = (int)wide; i < (int)(wide + 30000); i++)
        a[i + 100] = OLD(a)[i + 99] + OLD(a)[i + 101];
    show("casts");
}

static void hidden_start(int low) {
#pragma hpf forall
    for (int i = low; i < N; i++) {
        int low = 3;
        a[i] = OLD(a)[i - 1] + low;
    }
    show("hidden start");
}

static void start_from_inner_index(int j) {
#pragma hpf forall
    for (int i = j; i < SIDE; i++)
        for (j = 1; j < SIDE; j++)
            m[i][j] = OLD(m)[i - 1][j - 1] + 1;
    show("start from the inner index");
}

static void unevaluated_offsets(const int *offset, int divisor) {
#pragma hpf forall
    for (int i = 1; i < N; i++)
        a[i] = offset ? OLD(a)[i - *offset] : OLD(a)[i - 1];
    show("null");
#pragma hpf forall
    for (int i = 1; i < N; i++)
        a[i] = divisor ? OLD(a)[i - N / divisor] : OLD(a)[i - 1];
    show("zero");
}

static void global_indices(void) {
#pragma hpf forall
    for (row = 1; row < SIDE; row++)
        for (column = 1; column < SIDE; column++)
            m[row][column] = OLD(m)[row - 1][column - 1] + 1;
    printf("%d %d\n", row, column);
    show("global indices");
}

static void size_of_local(void) {
#pragma hpf forall
    for (int i = 0; i < N - 1; i++) {
        const char step = 1;
        a[i + sizeof step] = OLD(a)[i] + step;
    }
    show("size of a local");
}

static void hidden_type(cell *cell, const __typeof__(*cell) *old_cell) {
    (void)old_cell;
#pragma hpf forall
    for (int i = 1; i < SIDE; i++)
        cell[i] = OLD(cell)[i - 1];
    show("hidden type");
}

int main(void) {
    show("start");
    at_distance(3000, 35000);
    at_distance(-1, 35000);
    at_distance(1, 0);
    wrapping_offset(-3000U);
    converted_starts(-5, (1L << 32) + 5, 30000);
    hidden_start(1);
    start_from_inner_index(5);
    unevaluated_offsets(NULL, 0);
    global_indices();
    size_of_local();
    hidden_type(cells, old_cells);
    return 0;
}
