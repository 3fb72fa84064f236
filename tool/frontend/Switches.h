// The options that may stand among a compiler's flags.
#ifndef HPF_FRONTEND_SWITCHES_H
#define HPF_FRONTEND_SWITCHES_H

#include "source/Options.h"
#include <llvm/Support/Error.h>

namespace hpf {

llvm::Error setMode(llvm::StringRef Name, Mode &Model);

/// Returns whether the word is one of them.
llvm::Expected<bool> parseOption(llvm::StringRef Word, Options &Opts);

} // namespace hpf

#endif
