double sum_of(const double *x, int n) {
    double sum = 0;
    for (int k = 0; k < n; k++)
        sum += x[k];
    return sum;
}

double weigh(const double *x, int n) { return n ? *x + weigh(x + 1, n - 1) : 0; }
double around(const double *x) { return x[-1] + x[1]; }
double below(double **rows, int r) { return rows[r + 1][2]; }
void add_to(double *sum, double x) { *sum += x; }
double *middle_of(double *row) { return &row[4]; }
void find_end(double *row, int n, double **end) { *end = row + n; }

void scale(double *x, int n, double factor) {
    for (int k = n - 1; k >= 0; k--)
        x[k] *= factor;
}

double *largest_of(double *row, int n) {
    int best = 0;
    for (int k = 1; k < n; k++)
        best = row[k] > row[best] ? k : best;
    return &row[best];
}
