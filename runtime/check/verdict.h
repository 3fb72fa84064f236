/* Putting what a check has found into words. */
#ifndef HPF_VERDICT_H
#define HPF_VERDICT_H

#include "check/overlap.h"

typedef struct {
    char chars[400];
} hpf_phrase;

/* A false claim. It can be sent to another process. */
typedef struct {
    int line; /* of the loop; 0 if nothing was found */
    hpf_phrase message;
    int side_count;
    struct {
        int process; /* in which `reference` is valid */
        const hpf_reference *reference;
        hpf_phrase action;
    } sides[2];
} hpf_verdict;

void hpf_verdict_of_overlap(hpf_verdict *verdict, const hpf_claim *claim, const hpf_overlap *overlap);
void hpf_verdict_of_stray(hpf_verdict *verdict, const hpf_claim *claim, const hpf_walk *stray, int processor);

/* Stops the run. With `is_shared` it is collective, and all processes have the same verdict. */
_Noreturn void hpf_verdict_announce(const hpf_verdict *verdict, const hpf_claim *claim, bool is_shared);

/* Adds "'a[2][3]'", if the address lies in a mapped array. */
bool hpf_phrase_add_element(hpf_phrase *phrase, uintptr_t address);

/* ", in iteration i = 3" if this thread runs one, or else nothing. */
hpf_phrase hpf_phrase_of_running_iteration(void);

#endif
