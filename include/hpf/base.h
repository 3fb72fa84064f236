/* The types that all runtime headers share, and start-up. */
#ifndef HPF_BASE_H
#define HPF_BASE_H

typedef __PTRDIFF_TYPE__ hpf_index;
typedef __SIZE_TYPE__ hpf_bytes;

#define HPF_INDEX_MAX __PTRDIFF_MAX__
#define HPF_INDEX_MIN (-HPF_INDEX_MAX - 1)
#define HPF_MAX_RANK 7
#define HPF_INLINE static __inline__ __attribute__((__always_inline__, __unused__))

/* A statement in the form of a declaration, for where C89 allows no other. */
#define HPF_DO(hpf_tag, ...)                                                                                 \
    const int hpf_did_##hpf_tag __attribute__((__unused__)) = ((void)(__VA_ARGS__), 0)

/* Around a declaration that follows a statement. */
#define HPF_BEGIN_DECLARATION                                                                                \
    _Pragma("GCC diagnostic push") _Pragma("GCC diagnostic ignored \"-Wdeclaration-after-statement\"")
#define HPF_END_DECLARATION _Pragma("GCC diagnostic pop")

/* Stands in the conditional branches that the rewriter did not see. */
#define HPF_NOT_REWRITTEN                                                                                    \
    _Pragma("GCC error \"hpf-c-rewrite skipped this code; give it the same flags as the compiler\"")

/* A place in the program's source, for messages. */
typedef struct {
    const char *hpf_file;
    int hpf_line;
} hpf_site;

/* Why a loop is not divided, and what the user can do about it. Both texts last for the whole run. */
typedef struct {
    const char *hpf_cause, *hpf_remedy;
} hpf_obstacle;

/* Each rewritten file calls one of these from a constructor; the first call starts the runtime. A library
 * defines only its own mode's, so the linker's complaint about mixed modes says what is wrong. */
void hpf_this_object_must_be_linked_with_mode_serial(void);
void hpf_this_object_must_be_linked_with_mode_openmp(void);
void hpf_this_object_must_be_linked_with_mode_mpi(void);
void hpf_this_object_must_be_linked_with_mode_hybrid(void);

#endif
