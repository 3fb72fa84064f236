// Lists all that an inspector reads, so that the runtime can tell when to run it again.
#include "passes/Planner.h"
#include "passes/Views.h"
#include <clang/AST/RecordLayout.h>

using namespace clang;

namespace hpf {

static bool neverChanges(const Unit &U, const VarDecl *Variable) {
    return Variable && Variable->hasGlobalStorage() && Variable->getType().isConstant(U.Context) &&
           !holdsPointer(Variable->getType());
}

/// Whether equal values have equal bytes.
static bool canBeSetting(const Unit &U, const VarDecl *Variable) {
    QualType Type = Variable->getType();
    return Type->isRealType() && !Type.isVolatileQualified() && U.Context.getTypeSize(Type) <= 64;
}

static bool hasRoot(const Nest &N, const Access &A) {
    return !A.Place.Tables && isAvailableEarly(N, A, A.Place.Base);
}

/// Whether a name is the struct or the array of a load, or leads to it.
static bool isInRootOfLoad(const Nest &N, const Slice &Code, const Expr *Part) {
    return llvm::any_of(Code.Loads, [&](const Access *A) {
        return hasRoot(N, *A) && N.U.isWithin(Part, A->Place.Base.Value);
    });
}

const char *problemWithInputs(const Kernel &Plan, const Slice &Code) {
    const Nest &N = *Plan.N;
    const Unit &U = N.U;
    for (const Access *A : Code.Loads)
        if (U.Opts.Model.Processes && A->Hint.Mapped && !hasRoot(N, *A))
            return "the array that its subscripts come from is not known before the loop";
    for (const DeclRefExpr *Name : Code.Names) {
        const VarDecl *Variable = variableOf(Name);
        if (!neverChanges(U, Variable) && !isInRootOfLoad(N, Code, Name) &&
            (U.isDeclaredWithin(Variable, N.Mark.Loop) ||
             !(canBeSetting(U, Variable) || Variable->getType()->isObjectPointerType() ||
               Variable->getType()->isArrayType())))
            return "it depends on a variable whose changes cannot be followed";
    }
    for (const VarDecl *Variable : Code.Statics)
        if (!neverChanges(U, Variable) &&
            !(canBeSetting(U, Variable) && U.isVisibleIn(Variable, N.Mark.Function)))
            return "it depends on a function that reads static variables";
    return nullptr;
}

/// Only the member that is loaded counts, so that the loop may change the others.
static Input inputFor(const Nest &N, const Access &A) {
    const ASTContext &Context = N.U.Context;
    Input Result{{}, 0, 0, Context.getTypeSizeInChars(A.Source->getType()).getQuantity()};
    if (!hasRoot(N, A))
        return Result;
    Result.Base = A.Place.Base;
    const auto *Field = A.Place.Path.empty() ? nullptr : dyn_cast_or_null<FieldDecl>(A.Place.Path[0].Member);
    if (!Field)
        return Result;
    // An array at the end may be longer than it says.
    const RecordDecl *Record = Field->getParent();
    bool IsLast = Record->isUnion() ||
                  Field->getFieldIndex() + 1 == std::distance(Record->field_begin(), Record->field_end());
    if (Record->hasFlexibleArrayMember() || (IsLast && !Field->getType()->isScalarType() && !A.Hint.Mapped))
        return Result;
    return {A.Place.Base, Context.getASTRecordLayout(Record).getSize().getQuantity(),
            Context.toCharUnitsFromBits(static_cast<int64_t>(Context.getFieldOffset(Field))).getQuantity(),
            Context.getTypeSizeInChars(Field->getType()).getQuantity()};
}

static unsigned addInput(Inspection &To, const Input &New) {
    auto Same = llvm::find_if(To.Inputs, [&](const Input &I) {
        return New.Base && I.Base == New.Base &&
               (New.Width == 0 ||
                std::tie(I.Stride, I.Offset, I.Width) == std::tie(New.Stride, New.Offset, New.Width));
    });
    if (Same == To.Inputs.end())
        Same = To.Inputs.insert(Same, New);
    return Same - To.Inputs.begin();
}

/// A lookup's own array is left out, so that another which lies alike can take its place.
static bool isInRootOfLookup(const Unit &U, const Inspection &I, const Expr *Part) {
    return llvm::any_of(I.Lookups, [&](const Lookup &L) {
        if (L.Tables || !(L.Flags & rt::HPF_ACCUMULATES))
            return !L.Tables && U.isWithin(Part, L.Base.Value);
        return llvm::any_of(L.Units, [&](const Expr *Unit) {
            return U.isWithin(Part, Unit) && anyPart(Unit, [&](const Stmt *S) {
                       return isa<Expr>(S) && sameExpression(cast<Expr>(S), L.Base.Value) &&
                              U.isWithin(Part, S);
                   });
        });
    });
}

void describeInputs(const Kernel &Plan, const Slice &Code, Inspection &To) {
    const Nest &N = *Plan.N;
    const Unit &U = N.U;
    auto isCovered = [&](const Expr *Part) {
        return isInRootOfLoad(N, Code, Part) || isInRootOfLookup(U, To, Part);
    };
    auto addSetting = [&](const VarDecl *Variable) {
        if (!neverChanges(U, Variable) && !llvm::is_contained(To.Settings, Variable))
            To.Settings.push_back(Variable);
    };
    for (const Access *A : Code.Loads)
        if (!neverChanges(U, A->Place.Object) && !isCovered(A->Source))
            To.InputOfLoad[A->Source] = addInput(To, inputFor(N, *A));
    for (const DeclRefExpr *Name : Code.Names) {
        if (neverChanges(U, variableOf(Name)) || isCovered(Name))
            continue;
        if (canBeSetting(U, variableOf(Name)))
            addSetting(variableOf(Name));
        else
            addInput(To, {{Name}});
    }
    llvm::for_each(Code.Statics, addSetting);
    // A static or unset variable may differ between processes; a plain input makes them compare notes.
    if (llvm::any_of(To.Settings, [](const VarDecl *Variable) {
            return Variable->hasGlobalStorage() || (Variable->isLocalVarDecl() && !Variable->hasInit());
        }))
        addInput(To, {});
}

} // namespace hpf
