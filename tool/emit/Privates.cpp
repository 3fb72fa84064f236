// Declares copies on the stack or the heap, and gives them their first values.
#include "emit/Parts.h"

using namespace clang;

namespace hpf {

std::string privateCopy(const Nest &N, const VarDecl *Variable) {
    return format(N.isOnHeap(Variable) ? "(*hpf_new_{0})" : "{0}", Variable->getName());
}

void declarePrivate(const Nest &N, const VarDecl *Variable, Code &Out) {
    auto line = [&](const char *Pattern) { Out.line(format(Pattern, Variable->getName())); };
    const bool HasValue = N.Initialized.count(Variable);
    if (N.isOnHeap(Variable)) {
        line(HasValue ? "__typeof__({0}) *const hpf_new_{0} = hpf_scratch_create(sizeof {0}, &{0});"
                      : "__typeof__({0}) *const hpf_new_{0} = hpf_scratch_create(sizeof {0}, 0);");
    } else if (!HasValue) {
        line("__typeof__({0}) {0};");
    } else if (!Variable->getType()->isArrayType()) {
        line("const __typeof__({0}) hpf_outer_{0} = {0};");
        line("__typeof__({0}) {0} = hpf_outer_{0};");
    } else {
        line("const void *const hpf_outer_{0} = (const void *)&{0};");
        line("__typeof__({0}) {0};");
        line("void *const hpf_filled_{0} = __builtin_memcpy((void *)&{0}, hpf_outer_{0}, sizeof {0});");
    }
}

void releasePrivate(const Nest &N, const VarDecl *Variable, Code &Out) {
    if (N.isOnHeap(Variable))
        Out.line("hpf_free(hpf_new_" + Variable->getName() + ");");
}

} // namespace hpf
