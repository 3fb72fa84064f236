/* The library of HPF for C. Any compiler or editor can read this header; calls link only under hpfcc.
 *
 * int hpf_number_of_processors(void)  The processes times the threads of each.
 * int hpf_my_processor(void)          In a parallel loop, the processor that runs the iteration; in an
 *                                     extrinsic function, the first of its process; elsewhere 0.
 * double hpf_wtime(void)              Seconds on a monotonic clock. Outside parallel loops it waits for all
 *                                     processes, and gives them the same time.
 * long hpf_size(a, dim)               An extent of `a`. Dimensions count from 0.
 * int hpf_owner(a, i, ...)            The processor that owns a[i]..., or 0 if `a` is not mapped. In hybrid
 *                                     mode, the first thread of the owning process.
 *
 * `a` is an array, or a pointer to the start of a mapped array. Anything else stops the run.
 *
 * In an extrinsic(local) function, where `a` is an argument as it was received:
 *
 * long hpf_local_size(a, dim)          An extent of this process's section.
 * long hpf_global_index(a, dim, local) The index in the whole array of a position in the section.
 * MPI_Comm hpf_comm(void)              All processes, in the order of their numbers. Needs <mpi.h>.
 *
 * <hpf/routines.h> lists the routines on whole arrays, and <hpf/random.h> the random numbers, which any
 * compiler builds. */
#ifndef HPF_H
#define HPF_H

#include "hpf/random.h"
#include "hpf/routines.h"

#ifndef __HPF__
#define hpf_number_of_processors hpf_number_of_processors_needs_compiling_with_hpfcc
#define hpf_my_processor hpf_my_processor_needs_compiling_with_hpfcc
#define hpf_wtime hpf_wtime_needs_compiling_with_hpfcc
#define hpf_size hpf_size_needs_compiling_with_hpfcc
#define hpf_owner hpf_owner_needs_compiling_with_hpfcc
#define hpf_local_size hpf_local_size_needs_compiling_with_hpfcc
#define hpf_global_index hpf_global_index_needs_compiling_with_hpfcc
#define hpf_comm_handle hpf_comm_needs_compiling_with_hpfcc
#endif

int hpf_number_of_processors(void);
int hpf_my_processor(void);
double hpf_wtime(void);

/* The communicator in the form that needs no header. */
int hpf_comm_handle(void);
#define hpf_comm() MPI_Comm_f2c(hpf_comm_handle())

#ifndef __HPF__

long hpf_size(const volatile void *hpf_a, long hpf_dim);
int hpf_owner(const volatile void *hpf_a, long hpf_i, ...);
long hpf_local_size(const volatile void *hpf_a, long hpf_dim);
long hpf_global_index(const volatile void *hpf_a, long hpf_dim, long hpf_local);

#else

/* The rest serves the macros. It uses GNU C whatever the program's standard is. */
#if defined __GNUC__ && __INCLUDE_LEVEL__ > 0
#pragma GCC system_header
#endif

/* hpf_sizes[d] is the size of a[0]...[0] with d subscripts. The rank is 0 for a pointer. */
long hpf_inquire_size(const volatile void *hpf_a, long hpf_dim, int hpf_rank, const unsigned long hpf_sizes[],
                      const char *hpf_file, int hpf_line);
#define HPF_END_OF_INDICES (-__LONG_MAX__ - 1)
int hpf_inquire_owner(const volatile void *hpf_a, int hpf_is_array, unsigned long hpf_bytes,
                      const long hpf_indices[], const char *hpf_file, int hpf_line);

long hpf_inquire_local_size(const volatile void *hpf_a, long hpf_dim, const char *hpf_file, int hpf_line);
long hpf_inquire_global_index(const volatile void *hpf_a, long hpf_dim, long hpf_local, const char *hpf_file,
                              int hpf_line);
#define hpf_local_size(hpf_a, hpf_dim) hpf_inquire_local_size(hpf_a, (long)(hpf_dim), __FILE__, __LINE__)
#define hpf_global_index(hpf_a, hpf_dim, hpf_local)                                                          \
    hpf_inquire_global_index(hpf_a, (long)(hpf_dim), (long)(hpf_local), __FILE__, __LINE__)

#define HPF_IS_ARRAY(hpf_type)                                                                               \
    (!__builtin_types_compatible_p(hpf_type, __typeof__(((void)0, HPF_SOME(hpf_type)))))
/* The element type of an array type, and char for any other. */
#define HPF_ELEMENT_TYPE(hpf_type)                                                                           \
    __typeof__(*__builtin_choose_expr(HPF_IS_ARRAY(hpf_type), HPF_SOME(hpf_type), ""))

#define hpf_size(hpf_a, hpf_dim)                                                                             \
    (__extension__({                                                                                         \
        typedef __typeof__(hpf_a) hpf_t0;                                                                    \
        typedef HPF_ELEMENT_TYPE(hpf_t0) hpf_t1;                                                             \
        typedef HPF_ELEMENT_TYPE(hpf_t1) hpf_t2;                                                             \
        typedef HPF_ELEMENT_TYPE(hpf_t2) hpf_t3;                                                             \
        typedef HPF_ELEMENT_TYPE(hpf_t3) hpf_t4;                                                             \
        typedef HPF_ELEMENT_TYPE(hpf_t4) hpf_t5;                                                             \
        typedef HPF_ELEMENT_TYPE(hpf_t5) hpf_t6;                                                             \
        typedef HPF_ELEMENT_TYPE(hpf_t6) hpf_t7;                                                             \
        hpf_inquire_size(                                                                                    \
            hpf_a, (long)(hpf_dim),                                                                          \
            HPF_IS_ARRAY(hpf_t0) + HPF_IS_ARRAY(hpf_t1) + HPF_IS_ARRAY(hpf_t2) + HPF_IS_ARRAY(hpf_t3) +      \
                HPF_IS_ARRAY(hpf_t4) + HPF_IS_ARRAY(hpf_t5) + HPF_IS_ARRAY(hpf_t6),                          \
            (const unsigned long[]){sizeof(hpf_t0), sizeof(hpf_t1), sizeof(hpf_t2), sizeof(hpf_t3),          \
                                    sizeof(hpf_t4), sizeof(hpf_t5), sizeof(hpf_t6), sizeof(hpf_t7)},         \
            __FILE__, __LINE__);                                                                             \
    }))

#define hpf_owner(hpf_a, ...)                                                                                \
    (__extension__ hpf_inquire_owner(hpf_a, HPF_IS_ARRAY(__typeof__(hpf_a)), sizeof(__typeof__(hpf_a)),      \
                                     (const long[]){__VA_ARGS__, HPF_END_OF_INDICES}, __FILE__, __LINE__))

#endif
#endif
