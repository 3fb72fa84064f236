#include "field.h"

long counts[50];
static long *kept;

long count_of(int k) { return counts[k]; }
long in_view(const struct view *v, int k) { return v->data[k]; }
void attach(long *array) { kept = array; }
long attached(int k) { return kept[k]; }

void swap(long *a, long *b) {
    const long first = *a;
    *a = *b;
    *b = first;
}
