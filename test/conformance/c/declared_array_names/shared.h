enum { N = 24 };

extern double field[N], table[4];
#pragma hpf distribute field[block]
#pragma hpf distribute table[block]

enum { FIELD_BYTES = sizeof field };
