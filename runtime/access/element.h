/* Copying to and from mapped addresses through the caches, in step or in a loop. */
#ifndef HPF_ACCESS_ELEMENT_H
#define HPF_ACCESS_ELEMENT_H

#include "access/accessor.h"

void hpf_elements_read(hpf_accessor *accessor, uintptr_t address, void *to, size_t size);
void hpf_elements_write(hpf_accessor *accessor, uintptr_t address, const void *from, size_t size);

/* Room for `size` bytes in the buffer, aligned as they would be at `address`. */
char *hpf_buffer_like(hpf_buffer *buffer, uintptr_t address, size_t size);

#endif
