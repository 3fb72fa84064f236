int width = 23, shift = 1;
static const int rows[] = {-1, 1, 0, 0}, columns[] = {0, 0, -1, 1};

double cross(int m, double u[][m], int i, int j) {
    double sum = 0;
    for (int k = 0; k < 4; k++)
        sum += u[i + rows[k]][j + columns[k]];
    return sum;
}

double shifted(const double *u, int i, int j) { return u[(i + shift) * width + j] - u[i * width + j]; }
