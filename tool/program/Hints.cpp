// Guesses how the arrays behind a pointer lie, from every directive that may apply to them.
#include "program/Flow.h"

using namespace clang;

namespace hpf {

bool LayoutHint::add(const LayoutHint &Other) {
    LayoutHint Before = *this;
    Mapped |= Other.Mapped;
    Strides.insert(Other.Strides.begin(), Other.Strides.end());
    Distributed |= Other.Distributed;
    Scattered |= Other.Scattered;
    Rank = std::max(Rank, Other.Rank);
    return Before.Mapped != Mapped || Before.Distributed != Distributed || Before.Scattered != Scattered;
}

/// What an inherited array is taken for: blocks in any dimension.
static LayoutHint unknownLayout() { return {true, ~0U, 0, 0}; }

std::set<const Mapping *> Flow::arraysNamed(const Directive &D, const Name &Id) const {
    if (const Mapping *Template = Maps.named(D, Id.Text, Mapping::Template))
        return {Template};
    if (const Mapping *Array = Maps.of(cast<ValueDecl>(Id.Decl)); Array && Array->Form == Mapping::Array)
        return {Array};
    const QualType Type = cast<ValueDecl>(Id.Decl)->getType();
    const unsigned Tables = tableDepth(Type);
    return Nodes[behind(Cells.lookup(Id.Decl->getCanonicalDecl()),
                        Tables - (Tables > 0 && Type->isArrayType()))]
        .Arrays;
}

LayoutHint Flow::hintOf(Clause C) const {
    unsigned Rank = C.E->Dims.size();
    LayoutHint Result{true, 0, 0, Rank};
    if (!C.aligns()) {
        for (auto [Bit, Dim] : llvm::enumerate(llvm::reverse(C.E->Dims))) {
            Result.Distributed |= static_cast<unsigned>(Dim.Kind != Format::Whole) << Bit;
            Result.Scattered |=
                static_cast<unsigned>(Dim.Kind == Format::Cyclic || Dim.Kind == Format::Indirect) << Bit;
        }
        return Result;
    }
    std::set<const Mapping *> Targets = arraysNamed(*C.D, C.D->Target->Id);
    LayoutHint Target = Targets.empty() ? unknownLayout() : LayoutHint();
    for (const Mapping *M : Targets)
        Target.add(Hints.lookup(M));
    for (auto [Bit, Subscript] : llvm::enumerate(llvm::reverse(C.D->Target->Dims))) {
        if (int Dim = dummyIn(C, Subscript); Dim >= 0) {
            Result.Distributed |= (Target.Distributed >> Bit & 1) << (Rank - 1 - Dim);
            Result.Scattered |= (Target.Scattered >> Bit & 1) << (Rank - 1 - Dim);
        }
    }
    return Result;
}

void Flow::computeHints() {
    for (const Mapping &M : Maps.all()) {
        int64_t Stride = 1;
        for (unsigned Dim = M.Rank - 1; M.Form == Mapping::Flat && Dim > 0; --Dim)
            if ((Stride *= constantOf(M.Shape.E->Dims[Dim].Value->Value, U.Context).value_or(0)) > 1)
                Hints[&M].Strides.insert(Stride);
    }
    for (bool Changed = true; Changed;) {
        Changed = false;
        auto add = [&](const Mapping *M, const LayoutHint &Hint) { Changed |= Hints[M].add(Hint); };
        for (const Mapping &M : Maps.all())
            if (M.isMapped())
                add(&M, M.Layout ? hintOf(M.Layout) : unknownLayout());
        for (Clause C : Maps.remaps())
            for (const Mapping *M : arraysNamed(*C.D, C.E->Id))
                add(M, hintOf(C));
    }
}

LayoutHint Flow::hintOf(Node N) const {
    LayoutHint Result;
    for (const Mapping *M : Nodes[find(N)].Arrays)
        Result.add(Hints.lookup(M));
    return Result;
}

/// The node of a pointer that no statement evaluates, as in `on home`, follows from its name.
static const Decl *lastNameIn(const Expr *E) {
    E = E->IgnoreParenImpCasts();
    if (const auto *Member = dyn_cast<MemberExpr>(E))
        return Member->getMemberDecl();
    const Expr *Pointer = pointerOf(E);
    return Pointer ? lastNameIn(Pointer) : variableOf(E);
}

LayoutHint Flow::hint(const Expr *Pointer) const {
    if (Node N = Values.lookup(Pointer->IgnoreParens()))
        return hintOf(N);
    const Decl *Named = lastNameIn(Pointer);
    if (const Mapping *Array = Maps.of(dyn_cast_or_null<ValueDecl>(Named));
        Array && Array->Form == Mapping::Array)
        return Hints.lookup(Array);
    return hintOf(Cells.lookup(Named));
}

LayoutHint Flow::rowHint(const Expr *Table) const {
    const unsigned Tables = std::max(tableDepth(Table->getType()), 1U);
    if (const Node N = Values.lookup(Table->IgnoreParens()))
        return hintOf(behind(N, Tables));
    const auto *Named = dyn_cast_or_null<ValueDecl>(lastNameIn(Table));
    return hintOf(behind(Cells.lookup(Named),
                         Named ? std::max(tableDepth(Named->getType()), 1U) - Named->getType()->isArrayType()
                               : Tables));
}

} // namespace hpf
