#include "shared.h"

double field[N], table[4] = {1, 2, 3, 4};
