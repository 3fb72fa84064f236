/* The last run of the real compiler, once the C sources are done with. */
#ifndef HPF_LINK_H
#define HPF_LINK_H

#include "request.h"

/* Translates the inputs that are not C, and links if the request asks for it. Returns an exit status. */
int hpf_request_finish(const hpf_invocation *request);

/* Hands the whole request, C sources too, to the real compiler. For goals that produce no code. */
_Noreturn void hpf_request_delegate(const hpf_invocation *request);

#endif
