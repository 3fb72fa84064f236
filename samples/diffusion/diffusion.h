#ifndef DIFFUSION_H
#define DIFFUSION_H

/* field.c: a cube of zeros, used as field[x][y][z]. */
double ***field_create(int size);
void field_destroy(double ***field, int size);

/* terms.c */
double laplacian(double ***field, int x, int y, int z);

/* solver.c */
void set_wave(double ***field, int size);
void diffuse(double ***next, double ***now, int size, double rate);
double norm(double ***field, int size);

#endif
