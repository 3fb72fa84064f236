int is_odd(int n), bottom(int n);

int is_even(int n) { return n == 0 || is_odd(n - 1); }

static int left(int n);
static int right(int n) { return n > 3 ? left(n - 1) : bottom(n); }
static int left(int n) { return n % 2 ? right(n - 1) : right(n); }

int descend(int n) { return n > 0 ? left(n) : 0; }
