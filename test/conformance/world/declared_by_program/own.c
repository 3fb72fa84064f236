int killed;

int kill(int row, int column) { return killed += row * column; }
double times(double a, double b) { return a * b; }
int select(int n) { return n + 1; }
