// What every pass needs: the IR, and the analyses of the whole file.
#ifndef HPF_PASSES_COMMON_H
#define HPF_PASSES_COMMON_H

#include "analysis/Nest.h"
#include "ir/Module.h"

#endif
