/* The life of a parallel region of ours, with threads on:
 *
 *     hpf_parallel_begin();
 *     #pragma omp parallel num_threads(hpf_thread_count())
 *     {
 *         hpf_parallel_enter();
 *         <the program's arithmetic>
 *         hpf_parallel_report();
 *     }
 *     hpf_parallel_collect();
 *     hpf_parallel_end();
 *
 * The main thread begins it, in step. */
#ifndef HPF_PROCESS_PARALLEL_H
#define HPF_PROCESS_PARALLEL_H

#include <stdbool.h>

/* The caller's number in the innermost region, and that region's size. */
#if HPF_THREADS
#include <omp.h>
static inline int hpf_omp_thread(void) { return omp_get_thread_num(); }
static inline int hpf_omp_threads(void) { return omp_get_num_threads(); }
#else
static inline int hpf_omp_thread(void) { return 0; }
static inline int hpf_omp_threads(void) { return 1; }
#endif

/* Once, at start-up. From then on, both sides of a `fork` can start regions. */
void hpf_parallel_start(void);

/* Between these, OpenMP gives a region all the threads that it asks for, whatever the program has set. */
void hpf_parallel_begin(void);
void hpf_parallel_end(void);
/* Whether the caller is one of several threads of such a region. */
bool hpf_parallel_has_caller(void);

/* Gives the thread the floating-point modes that the main thread had at the beginning. May be repeated. */
void hpf_parallel_enter(void);
/* Whether that could change anything since the last call of this. */
bool hpf_parallel_has_news(void);

/* If flags are watched: a thread hands in its own, and the main thread takes all that were handed in. */
void hpf_parallel_report(void);
void hpf_parallel_collect(void);

#endif
