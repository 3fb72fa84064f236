extern double scratch[2];
double last_scratch(void) { return scratch[0]; }
