// Extremes in many spellings, over data with NaNs, infinities and zeros of both signs at different places.
#include <math.h>
#include <stdio.h>
#include <sys/param.h>

#define LARGER(a, b)                                                                                         \
    ({                                                                                                       \
        __typeof__(a) x_ = (a);                                                                              \
        __typeof__(b) y_ = (b);                                                                              \
        x_ >= y_ ? x_ : y_;                                                                                  \
    })

enum { ROWS = 7, COLUMNS = 19, PATTERNS = 9 };
static double u[ROWS][COLUMNS], v[ROWS][COLUMNS];
#pragma hpf distribute u[cyclic][block], v[cyclic][block]

static double lesser(double a, double b) {
    if (a < b)
        return a;
    return b;
}

static double sample(int pattern, int k) {
    const int last = ROWS * COLUMNS - 1;
    switch (pattern) {
    case 0:
        return k * 37 % 101 - 50;
    case 1:
        return k == last ? NAN : k;
    case 2:
        return k == 70 ? NAN : last - k;
    case 3:
        return k == 0 ? NAN : -k;
    case 4:
        return k % 11 == 3 ? -0.0 : k % 13 == 5 ? 0.0 : -1;
    case 5:
        return k % 17 == 2 ? 0.0 : k % 7 == 5 ? -0.0 : 1;
    case 6:
        return -INFINITY;
    case 7:
        return -0.0;
    default:
        return NAN;
    }
}

static void show(double x) { isnan(x) ? printf(" nan") : printf(" %g", x); }

static void fill(int pattern) {
    for (int i = 0; i < ROWS; i++)
        for (int j = 0; j < COLUMNS; j++)
            u[i][j] = sample(pattern, i * COLUMNS + j);
}

static void without_overwriting(double start) {
    double held = start, offered = start, block = start, called = start, guarded = start, column[COLUMNS];
    float narrow = (float)start;
    long count = 5;
    for (int j = 0; j < COLUMNS; j++)
        column[j] = 2;
#pragma hpf independent reduction(held, offered, block, called, guarded, narrow, count, column)
    for (int i = 0; i < ROWS; i++)
        for (int j = 0; j < COLUMNS; j++) {
            v[i][j] = u[i][j];
            held = MAX(held, v[i][j]);
            offered = MAX(u[i][j], offered);
            block = LARGER(block, u[i][j]);
            called = lesser(called, u[i][j]);
            if (u[i][j] <= guarded)
                guarded = u[i][j];
            narrow = MIN(narrow, u[i][j]);
            column[j] = MAX(column[j], u[i][j]);
            count++;
        }
    const double results[] = {held,  offered,          block,           called, guarded, narrow,
                              count, column[13] + 0.0, column[18] + 0.0};
    for (int k = 0; k < 9; k++)
        show(results[k]);
}

static void vectorized(double start) {
    double held = start, low = start, top = start, bottom = start, sum = -0.0;
#pragma hpf independent reduction(held, low)
    for (int i = 0; i < ROWS; i++)
        for (int j = 0; j < COLUMNS; j++) {
            held = MAX(held, u[i][j]);
            if (u[i][j] < low)
                low = u[i][j];
        }
#pragma hpf independent reduction(top, bottom, sum)
    for (int i = 0; i < ROWS; i++)
        for (int j = 0; j < COLUMNS; j++) {
            top = fmax(fmax(top, u[i][j] - 7), u[i][j] - 9);
            bottom = fmin(7 - u[i][j], bottom);
            sum += u[i][j];
        }
    const double results[] = {held, low, top, bottom, sum};
    for (int k = 0; k < 5; k++)
        show(results[k]);
}

// This loop cannot run twice. What a NaN in the middle wipes out is not compared.
static void in_place(int pattern, double start) {
    double held = start, first = start, latest = start;
#pragma hpf independent reduction(held, first, latest)
    for (int i = 0; i < ROWS; i++)
        for (int j = 0; j < COLUMNS; j++) {
            held = MAX(held, u[i][j]);
            first = MIN(u[i][j], first);
            if (u[i][j] >= latest)
                latest = u[i][j];
            u[i][j] = 1;
        }
    show(pattern == 2 || pattern == 3 ? isnan(held) : held);
    show(first);
    show(latest);
}

int main(void) {
    const double starts[] = {0.0, -0.0, NAN, -INFINITY, 1000};
    for (int pattern = 0; pattern < PATTERNS; pattern++)
        for (int s = 0; s < 5; s++) {
            fill(pattern);
            printf("%d %d:", pattern, s);
            without_overwriting(starts[s]);
            vectorized(starts[s]);
            in_place(pattern, starts[s]);
            puts("");
        }
}
