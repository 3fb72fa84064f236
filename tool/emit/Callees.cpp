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
    const PrintingPolicy &Policy = Caller.U.Context.getPrintingPolicy();
    auto head = [&](QualType Returned) {
        return format("static __inline__ {0} {1}({2}", Returned.getAsString(Policy), Name,
                      llvm::join(Parameters, ""));
    };
    auto definition = [&] {
        return marks::resume(Function->getLocation()) + head(Function->getReturnType()) +
               CopyRewriter(Out, Passed).rest(Function);
    };
    if (Caller.U.Log.position(Function->getLocation()) < Caller.U.Log.position(Call->getBeginLoc())) {
        const std::string Text = definition();
        Out.Ahead += Text + marks::resume(Caller.U.functionAround(Call)->getBeginLoc());
    } else { // The copy follows its function, which has declared all that it needs.
        const auto Before = std::pair(Out.Ahead, Out.Renamed);
        Out.Elsewhere.emplace_back(Function, " HPF_WARNINGS_OFF" + definition() + " HPF_WARNINGS_ON");
        std::tie(Out.Ahead, Out.Renamed) = Before;
        const auto *Type = Function->getType().getCanonicalType()->castAs<FunctionProtoType>();
        auto spell = [&](QualType Parameter) { return Parameter.getAsString(Policy); };
        Out.Ahead += "HPF_WARNINGS_OFF " + head(Type->getReturnType()) +
                     llvm::join(llvm::map_range(Type->param_types(), spell), ", ") + "); HPF_WARNINGS_ON ";
    }
    return Caller.callOf(Call, Name, Arguments);
}

} // namespace hpf
