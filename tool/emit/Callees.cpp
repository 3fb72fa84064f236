// The copy takes a pointer for each element that it reads, and the strides along which its own loops move it.
#include "emit/Parts.h"
#include <clang/AST/TypeLoc.h>

using namespace clang;

namespace hpf {
namespace {

class CopyRewriter : public Rewriter {
public:
    CopyRewriter(Output &Out, const std::vector<PassedElement> &Passed) : Rewriter(Out), Passed(Passed) {}

    /// From the first parameter to the end of the body.
    std::string rest(const FunctionDecl *Function) {
        Replacements Edits;
        collect(Function->getBody(), Edits);
        return print({U.Log.position(Function->getFunctionTypeLoc().getLParenLoc()) + 1,
                      tokensOf(Function->getBody()).End},
                     std::move(Edits));
    }

private:
    bool needsAccessor(const Expr *) const override { return false; }

    std::optional<std::string> rewrite(const Stmt *S) override {
        auto Found = llvm::find_if(Passed, [&](const PassedElement &Each) { return Each.Element == S; });
        if (Found == Passed.end())
            return Rewriter::rewrite(S);
        const size_t Number = Found - Passed.begin();
        const char *Star = Found->Element->isLValue() ? "" : "*";
        std::string Pointer = format("(const HPF_VALUE_TYPE({0}({1})) *)hpf_element{2}", Star,
                                     verbatim(Found->Element), Number);
        for (auto [Dim, Subscript] : llvm::enumerate(Found->Rest))
            Pointer += format(Subscript.second.empty() ? " + {0}" : " + {0} * hpf_stride{1}_{2}",
                              "(hpf_index)" + grouped(text(Subscript.first)), Number, Dim);
        return format(Found->Element->isLValue() ? "(*({0}))" : "({0})", Pointer);
    }

    const std::vector<PassedElement> &Passed;
};

} // namespace

std::string callWithViews(Rewriter &Caller, const CallExpr *Call, const std::vector<PassedElement> &Passed) {
    Output &Out = Caller.Out;
    const FunctionDecl *Function = Call->getDirectCallee()->getDefinition();
    std::vector<std::string> Parameters, Arguments;
    for (auto [Number, Each] : llvm::enumerate(Passed)) {
        Parameters.push_back(format("const void *hpf_element{0}, ", Number));
        Arguments.push_back(Each.Pointer);
        for (auto [Dim, Subscript] : llvm::enumerate(Each.Rest))
            if (!Subscript.second.empty()) {
                Parameters.push_back(format("hpf_index hpf_stride{0}_{1}, ", Number, Dim));
                Arguments.push_back(Subscript.second);
            }
    }

    std::string Name = format("hpf_{0}_{1}_{2}", Function->getName(),
                              Caller.U.Log.position(Call->getBeginLoc()), Out.Ahead.size());
    std::string Rest = CopyRewriter(Out, Passed).rest(Function);
    Out.Ahead += format("{0}static __inline__ {1} {2}({3}{4}\n", marks::resume(Function->getLocation()),
                        Function->getReturnType().getAsString(Caller.U.Context.getPrintingPolicy()), Name,
                        llvm::join(Parameters, ""), Rest);
    return Caller.callOf(Call, Name, Arguments);
}

} // namespace hpf
