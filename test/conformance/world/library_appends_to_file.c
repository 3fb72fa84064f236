/* A library that hpfcc did not compile appends to a file by name; the records must be there once. */
/* CFLAGS: -Wl,--no-as-needed -lz */
#include <stdio.h>
#include <time.h>
#include <zlib.h>

int main(void) {
    for (int step = 0; step < 3; step++) {
        gzFile journal = gzopen("journal.gz", "ab");
        gzprintf(journal, "step %d\n", step);
        gzclose(journal);
    }
    (void)time(NULL);
    gzFile journal = gzopen("journal.gz", "rb");
    char line[64];
    int records = 0;
    while (gzgets(journal, line, sizeof line))
        records++;
    gzclose(journal);
    printf("%d records\n", records);
    return 0;
}
