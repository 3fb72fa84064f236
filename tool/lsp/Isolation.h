// Work on text that is being typed, in a process of its own.
#ifndef HPF_LSP_ISOLATION_H
#define HPF_LSP_ISOLATION_H

#include <llvm/Support/JSON.h>

namespace hpf {

/// The result of `Work`, or an error if it crashes or takes too long. The server survives either, and its
/// memory does not grow over a day's work.
llvm::Expected<llvm::json::Value> isolated(llvm::function_ref<llvm::json::Value()> Work);

} // namespace hpf

#endif
