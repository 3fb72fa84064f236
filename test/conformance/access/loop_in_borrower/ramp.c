void add_ramp(int *values, int count) {
#pragma hpf independent
    for (int i = 0; i < count; i++)
        values[i] += 3 * i + 1;
}
