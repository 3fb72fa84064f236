/* The end of a shared library that a host unloads. */
#ifndef HPF_UNLOAD_H
#define HPF_UNLOAD_H

/* Ends the static arrays of the library that holds this function, and forgets its code and data. Does nothing
 * for the main program. */
void hpf_unload(void (*hpf_inside)(void));

/* Its priority is a reserved one, so that it comes after all of the program's destructors. */
#if defined __PIC__ && !defined __PIE__ && !defined HPF_PROCESSES
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wpragmas"
#pragma GCC diagnostic ignored "-Wunknown-warning-option"
#pragma GCC diagnostic ignored "-Wprio-ctor-dtor"
static __attribute__((__destructor__(100))) void hpf_end_file(void) { hpf_unload(hpf_end_file); }
#pragma GCC diagnostic pop
#endif

#endif
