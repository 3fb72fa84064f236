// Measures nesting without recursion.
#include "frontend/Limits.h"
#include "source/Syntax.h"
#include <clang/AST/ASTContext.h>

using namespace clang;

namespace hpf {

/// C asks for 127 nested blocks, and a loop is two.
constexpr unsigned MostLoops = 63, MostLevels = 4000;

static bool checkNesting(const Stmt *Root, Reporter &Report) {
    struct Place {
        const Stmt *S;
        unsigned Levels, Loops;
    };
    for (std::vector<Place> Work(Root ? 1 : 0, {Root, 1, 0}); !Work.empty();) {
        auto [S, Levels, Loops] = Work.back();
        Work.pop_back();
        Loops += isLoop(S);
        // The start of an expression is found by recursion, and its operator is not.
        if (Loops > MostLoops || Levels > MostLevels) {
            Report.error("hpf-unsupported", isa<Expr>(S) ? cast<Expr>(S)->getExprLoc() : S->getBeginLoc(),
                         Loops > MostLoops ? "loops are nested more than " + Twine(MostLoops) + " deep"
                                           : "statements and operators are nested more than " +
                                                 Twine(MostLevels) + " deep; split this into parts");
            return false;
        }
        for (const Stmt *Child : S->children())
            if (Child)
                Work.push_back({Child, Levels + 1, Loops});
    }
    return true;
}

bool checkLimits(const ASTContext &Context, Reporter &Report) {
    return llvm::all_of(Context.getTranslationUnitDecl()->decls(), [&](const Decl *D) {
        const auto *Function = dyn_cast<FunctionDecl>(D);
        if (Function && Function->doesThisDeclarationHaveABody())
            return checkNesting(Function->getBody(), Report);
        return !isa<VarDecl>(D) || checkNesting(cast<VarDecl>(D)->getInit(), Report);
    });
}

bool checkLimits(const Directives &All, Reporter &Report) {
    return llvm::all_of(All, [&](const Directive &D) {
        return llvm::all_of(D.Operands, [&](const Operand &O) { return checkNesting(O.Value, Report); });
    });
}

} // namespace hpf
