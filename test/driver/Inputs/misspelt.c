/* Valid C, which the rewriter refuses. */
double a[10];
#pragma hpf distrbute a[block]

int main(void) { return 0; }
