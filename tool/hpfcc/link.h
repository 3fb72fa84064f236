/* The last run of the real compiler, once the C sources are done with. */
#ifndef HPF_LINK_H
#define HPF_LINK_H

#include "request.h"

/* Stops with a message if an object or a library was compiled in another mode. */
void hpf_request_check_modes(const hpf_invocation *request);

/* Translates the inputs that are not C, and links if the request asks for it, with `more` after the user's
 * arguments. Returns an exit status. */
int hpf_request_finish(const hpf_invocation *request, const hpf_words *more);

/* Hands the whole request, C sources too, to the real compiler. For goals that produce no code. */
_Noreturn void hpf_request_delegate(const hpf_invocation *request);

#endif
