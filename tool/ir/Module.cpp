// Finds the parts of a module.
#include "ir/Module.h"

using namespace clang;

namespace hpf {

const Region *Module::regionAt(const Stmt *Loop) const {
    const auto Found = Regions.find(Loop);
    return Found == Regions.end() ? nullptr : &Found->second;
}

const DeferredNest *Module::deferredAt(const Stmt *Loop) const {
    const auto Found = Tiled.DeferredNests.find(Loop);
    return Found == Tiled.DeferredNests.end() ? nullptr : &Found->second;
}

void Module::forEachKernel(llvm::function_ref<void(Kernel &)> Visit) {
    for (Construct &C : Constructs) {
        for (Version &V : C.Versions)
            llvm::for_each(V.Steps, Visit);
        if (const auto Deferred = Tiled.DeferredNests.find(C.N->Mark.Loop);
            Deferred != Tiled.DeferredNests.end())
            Visit(Deferred->second.Plan);
    }
}

} // namespace hpf
