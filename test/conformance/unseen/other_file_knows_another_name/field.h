enum { N = 3001 };
struct view {
    long *data;
};
extern long counts[50];

long count_of(int k), in_view(const struct view *v, int k), attached(int k);
void attach(long *array), swap(long *a, long *b);
