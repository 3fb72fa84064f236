/* Writes a square picture in the BMP format, pixel by pixel from the bottom left. Exits on errors. */
#ifndef PICTURE_H
#define PICTURE_H

#include <stdio.h>

FILE *picture_open(const char *path, int size);
/* `level` runs from 0 (black) through red and yellow to 1 (white). */
void picture_put(FILE *picture, double level);
void picture_close(FILE *picture, const char *path);

#endif
