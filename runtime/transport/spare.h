/* Message buffers. A gather in rounds drops one and asks for its like many times a loop, and fresh pages
 * would cost more than the messages, so the latest few are kept. Main thread only. */
#ifndef HPF_SPARE_H
#define HPF_SPARE_H

#include <stddef.h>

/* The contents are undefined. Returns NULL if there is no memory. */
void *hpf_spare_take(size_t size);
/* Accepts NULL. */
void hpf_spare_give(void *buffer, size_t size);

#endif
