// What hpfcc asks of the rewriter for the sake of the whole program.
#ifndef HPF_REWRITE_FORDRIVER_H
#define HPF_REWRITE_FORDRIVER_H

#include "frontend/Action.h"
#include "rewrite/Arguments.h"

namespace hpf {

/// Runs the job as the options `--carry`, `--draft`, `--facts` and `--again` say, or as usual without them.
llvm::Expected<Outcome> runAsAsked(Job Work, const Arguments &Args);

} // namespace hpf

#endif
