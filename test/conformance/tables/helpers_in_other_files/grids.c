#include "grids.h"

long **filled_grid(int rows, int columns, long value) {
    long **grid = checked_malloc(rows * sizeof *grid);
    for (int i = 0; i < rows; i++) {
        grid[i] = checked_malloc(columns * sizeof **grid);
        for (int j = 0; j < columns; j++)
            grid[i][j] = value + j % 3;
    }
    return grid;
}

static const long *latest_end;

void make_ramp(long **result, long length) {
    long *ramp = checked_malloc(length * sizeof *ramp);
    for (long i = 0; i < length; i++)
        ramp[i] = i % 11;
    latest_end = ramp + length - 1;
    *result = ramp;
}

long end_of_latest_ramp(void) { return *latest_end; }
