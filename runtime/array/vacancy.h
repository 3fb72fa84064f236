/* Finding addresses that no process uses. */
#ifndef HPF_ARRAY_VACANCY_H
#define HPF_ARRAY_VACANCY_H

#include <stddef.h>
#include <stdint.h>

/* Both are multiples of 4 GiB. */
typedef struct {
    uintptr_t begin;
    size_t size;
} hpf_vacancy;

/* Collective. The longest range that exists and is free in every process. Stops the run if there is none. */
hpf_vacancy hpf_vacancy_find(void);

#endif
