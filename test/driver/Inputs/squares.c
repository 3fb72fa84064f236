/* A library for call_squares.c. */
long squares(int n) {
    long sum = 0;
#pragma hpf independent reduction(sum)
    for (int i = 0; i < n; i++)
        sum += (long)i * i;
    return sum;
}
