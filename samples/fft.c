/* A 2-D FFT: transform the rows, transpose, and transform the rows again.
 *
 * A row lies on one processor, so an ordinary function can transform it. All communication is in the
 * transposition, which is an ordinary loop.
 */
#include <complex.h>
#include <math.h>
#include <stdio.h>

enum { N = 256, WAVE_I = 3, WAVE_J = 10 };

static double complex field[N][N], spectrum[N][N];
#pragma hpf distribute field[block][*], spectrum[block][*]

/* The point that lies a fraction k / n around the unit circle. */
static double complex turn(int k, int n) { return cexp(2 * acos(-1) * I * k / n); }

/* Radix 2, in place. */
static void transform(double complex x[N]) {
    for (int i = 1, reversed = 0; i < N; i++) {
        int bit = N / 2;
        for (; reversed & bit; bit /= 2)
            reversed ^= bit;
        reversed |= bit;
        if (i < reversed) {
            double complex t = x[i];
            x[i] = x[reversed];
            x[reversed] = t;
        }
    }
    for (int half = 1; half < N; half *= 2)
        for (int k = 0; k < half; k++) {
            double complex w = turn(-k, 2 * half);
            for (int i = k; i < N; i += 2 * half) {
                double complex t = w * x[i + half];
                x[i + half] = x[i] - t;
                x[i] += t;
            }
        }
}

int main(void) {
#pragma hpf independent
    for (int i = 0; i < N; i++)
        for (int j = 0; j < N; j++)
            field[i][j] = turn(WAVE_I * i + WAVE_J * j, N);

#pragma hpf independent
    for (int i = 0; i < N; i++)
        transform(field[i]);

#pragma hpf independent
    for (int j = 0; j < N; j++)
        for (int i = 0; i < N; i++)
            spectrum[j][i] = field[i][j];

#pragma hpf independent
    for (int j = 0; j < N; j++)
        transform(spectrum[j]);

    /* The spectrum of a plane wave is a single peak. */
    double error = 0;
#pragma hpf independent reduction(error)
    for (int j = 0; j < N; j++)
        for (int i = 0; i < N; i++)
            error += cabs(spectrum[j][i] / (N * N) - (i == WAVE_I && j == WAVE_J));
    const int right = error < 1e-9;
    printf("FFT of %d x %d points: %s\n", N, N, right ? "right" : "WRONG");
    return !right;
}
