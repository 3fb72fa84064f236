// All that the passes have decided about a file. The emitter and the reports read this.
#ifndef HPF_IR_MODULE_H
#define HPF_IR_MODULE_H

#include "ir/Chains.h"
#include "ir/Region.h"

namespace hpf {

struct Module {
    std::vector<Construct> Constructs;             ///< In the order of the source.
    std::map<const clang::Stmt *, Region> Regions; ///< By loop.
    Chains Tiled;

    const Region *regionAt(const clang::Stmt *Loop) const;
    const DeferredNest *deferredAt(const clang::Stmt *Loop) const;
    /// The kernels of all versions, and those of the deferred nests.
    void forEachKernel(llvm::function_ref<void(Kernel &)> Visit);
};

/// The text of `--dump-ir`.
std::string dump(const Unit &U, const Module &M);
/// What is wrong with the kernel or its trees, which only a faulty pass can cause; or null.
const char *verify(const Kernel &Plan);

} // namespace hpf

#endif
