/* The record that an object carries, from which a link can translate its source again. */
#ifndef HPF_CARRY_H
#define HPF_CARRY_H

#include "request.h"
#include "source.h"

/* Whether the object that the request asks for, at this path, is to carry one. */
bool hpf_carry_is_wanted(const hpf_invocation *request, const char *object);

/* Writes down how the source is compiled, and returns the file, which the rewriter then turns into the
 * record. `object` is NULL if there will be none. */
const char *hpf_carry_describe(const hpf_invocation *request, const hpf_source *source, const char *object);

/* Adds the record to an ELF object, as a section that the linker leaves out. */
void hpf_carry_attach(const char *object, const char *record);

#endif
