// Whether sequential code could notice that nests are waiting. Those store only to mapped arrays that hold no
// pointers, and read no pointer once they wait.
#include "directive/Placement.h"
#include "passes/Chains.h"
#include "program/LibraryTable.h"
#include <clang/AST/Attr.h>

using namespace clang;

namespace hpf {

bool TouchAnalysis::isAddressTaken(const VarDecl *Variable) const {
    return !Variable->hasLocalStorage() || holdsArray(Variable->getType()) ||
           !P.U.addressesOf(Variable).empty();
}

Touch TouchAnalysis::ofLvalue(const Expr *Lvalue, bool Stores) const {
    QualType Type = Lvalue->getType();
    if (Type.isVolatileQualified() || Type->isAtomicType() || holdsArray(Type))
        return Touch::Elements;
    if (Type->isPointerType())
        return Touch::Nothing;
    bool Mapped = P.Pointers.mayBeMapped(Lvalue);
    if (const VarDecl *Object = Mapped ? nullptr : objectOf(Lvalue))
        return Stores && isAddressTaken(Object) ? Touch::Scalars : Touch::Nothing;
    // A struct may lie over elements of any type, unless it holds a pointer.
    const Expr *Pointer = pointerOf(Lvalue);
    const bool IsRecord = isa<MemberExpr>(Lvalue) || Type->isRecordType();
    const bool IsElement = Mapped && !holdsPointer(Pointer->getType()->getPointeeType());
    return IsRecord && !IsElement ? Touch::Scalars : Touch::Elements;
}

Touch TouchAnalysis::ofCall(const CallExpr *Call) const {
    const FunctionDecl *Callee = Call->getDirectCallee();
    if (StringRef Name = libraryName(Callee); !Name.empty()) {
        const bool Computes = P.Calls.of(Call).onlyComputes() && !asksRuntime(Callee) &&
                              !Name.starts_with("fe") && !Name.contains("csr") &&
                              Call->getType()->isArithmeticType();
        return Computes ? Touch::Nothing : Touch::Elements;
    }
    const FunctionDecl *Definition = Callee ? Callee->getDefinition() : nullptr;
    if (!Definition || Definition->isWeak() || P.hasDirectives(Definition))
        return Touch::Elements;
    // A recursive call finds the entry that stands here meanwhile.
    auto [Known, IsNew] = Functions.try_emplace(Definition, Touch::Elements);
    if (IsNew)
        Known->second = of(Definition->getBody());
    return Known->second;
}

bool TouchAnalysis::actsItself(const CompoundStmt *Block) const {
    auto ends = [&](const VarDecl *V) { return V->hasAttr<CleanupAttr>() || P.Maps.arrayOf(V); };
    auto acts = [&](const Directive &D) {
        auto hasTable = [](const Dimension &Dim) {
            return Dim.Kind == Format::GenBlock || Dim.Kind == Format::Indirect;
        };
        // The runtime flushes before it changes a mapping, but not before it reads a table.
        return D.Block == Block && !D.Loop &&
               (D.Kind == DirectiveKind::Template ||
                llvm::any_of(D.Entities, [&](const Entity &E) { return llvm::any_of(E.Dims, hasTable); }) ||
                llvm::any_of(D.Operands, [&](const Operand &O) { return of(O.Value) == Touch::Elements; }));
    };
    return llvm::any_of(P.All, acts) || llvm::any_of(Block->body(), [&](const Stmt *S) {
               return llvm::any_of(variablesDeclaredBy(S), ends);
           });
}

Touch TouchAnalysis::ofNode(const Stmt *S) const {
    if (const Expr *Lvalue = accessedBy(S))
        return ofLvalue(Lvalue, storedBy(S));
    if (const auto *Call = dyn_cast<CallExpr>(S))
        return ofCall(Call);
    const auto *Block = dyn_cast<CompoundStmt>(S);
    return isa<AsmStmt, AtomicExpr>(S) || (Block && actsItself(Block)) ? Touch::Elements : Touch::Nothing;
}

Touch TouchAnalysis::of(const Stmt *S) const {
    if (!S || isFiller(S))
        return Touch::Nothing;
    Touch Most = ofNode(S);
    for (const Stmt *Part : evaluatedChildren(S))
        if (Most != Touch::Elements)
            Most = std::max(Most, of(Part));
    return Most;
}

} // namespace hpf
