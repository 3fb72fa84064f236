/* The C library's random number generators, which must stay in step on all processes. */
#ifndef HPF_IO_GENERATORS_H
#define HPF_IO_GENERATORS_H

/* Collective. Gives every process the states that rand and drand48 have on process 0. */
void hpf_generators_share(void);

#endif
