/* Stores to plain memory in a loop that is divided among processes. Each process has its own copy of that
 * memory, so threads note which bytes they store, and afterwards all processes get them. */
#ifndef HPF_ACCESS_NOTES_H
#define HPF_ACCESS_NOTES_H

#include <hpf/loop.h>
#include <stddef.h>
#include <stdint.h>

/* The main thread brackets each divided loop with these. The end is collective if there can be notes. */
void hpf_notes_begin(const hpf_nest *nest);
void hpf_notes_end(void);

/* Sets hpf_thread_notes for a thread of the team. */
void hpf_notes_attach(int thread);

/* Notes a store by a thread whose hpf_thread_notes is set. */
void hpf_notes_add(int root, uintptr_t address, size_t size);

/* Each process has its own copy of an array on loan, too. Stores to one need no root, since its address is
 * the same everywhere. The first of these counts such arrays; the second notes a store by a thread of the
 * team. */
void hpf_notes_count_replicas(int change);
void hpf_notes_add_to_replica(uintptr_t address, size_t size);

#endif
