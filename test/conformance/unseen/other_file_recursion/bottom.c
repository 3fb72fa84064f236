int descend(int n);

int deepest;

int bottom(int n) { return ++deepest % 5 + descend(n - 1); }
