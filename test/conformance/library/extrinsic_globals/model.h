extern int cells;

void prepare(void);
int level_sum(void);

#pragma hpf extrinsic(serial)
void load(int seed);
