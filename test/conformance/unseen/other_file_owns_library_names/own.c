double j0(double x) {
    static double last;
    const double step = x - last;
    last = x;
    return step;
}

int random(void) { return 4; }

double cblas_dasum(int n, const double *x, int step) { return x[0] + x[n + step + 2]; }

double *pool_alloc(void) {
    static double pool[1];
    return pool;
}
