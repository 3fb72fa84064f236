/* Writes BMP files with four bytes a pixel, whose rows need no padding. This file has no directives. */
#include "picture.h"

#include <math.h>
#include <stdlib.h>

enum { FILE_HEADER = 14, INFO_HEADER = 40, PIXEL = 4 };

static void put_word(FILE *picture, unsigned long word) {
    for (int byte = 0; byte < 4; byte++)
        putc((int)(word >> 8 * byte & 255), picture);
}

FILE *picture_open(const char *path, int size) {
    FILE *picture = fopen(path, "wb");
    if (!picture) {
        perror(path);
        exit(1);
    }
    const unsigned long start = FILE_HEADER + INFO_HEADER, bytes = (unsigned long)size * size * PIXEL;
    const unsigned long planes_and_depth = 1 | 8 * PIXEL << 16;
    const unsigned long header[13] = {start + bytes,    0, start, INFO_HEADER, size, size,
                                      planes_and_depth, 0, bytes};
    fputs("BM", picture);
    for (int k = 0; k < 13; k++)
        put_word(picture, header[k]);
    return picture;
}

static unsigned long channel(double level) { return lround(255 * fmin(fmax(level, 0), 1)); }

void picture_put(FILE *picture, double level) {
    const unsigned long opaque = 255UL << 24;
    put_word(picture,
             opaque | channel(3 * level) << 16 | channel(3 * level - 1) << 8 | channel(3 * level - 2));
}

void picture_close(FILE *picture, const char *path) {
    if (ferror(picture) || fclose(picture) != 0) {
        perror(path);
        exit(1);
    }
}
