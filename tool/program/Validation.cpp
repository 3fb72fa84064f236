// Checks the ranks, types and constants in mapping directives.
#include "program/Mappings.h"

using namespace clang;

namespace hpf {

static int dimensionOfDummy(Clause C, const Stmt *S) {
    auto StandIn = C.D->StandIns.find(dyn_cast<Expr>(S));
    if (StandIn == C.D->StandIns.end() || StandIn->second.Decl)
        return -1;
    auto Dim = llvm::find_if(C.E->Dims, [&](const Dimension &D) { return D.Dummy == StandIn->second.Text; });
    return Dim == C.E->Dims.end() ? -1 : static_cast<int>(Dim - C.E->Dims.begin());
}

int dummyIn(Clause C, const Dimension &Subscript) {
    int Found = -1;
    if (Subscript.Value)
        forEachPart(Subscript.Value->Value,
                    [&](const Stmt *S) { Found = std::max(Found, dimensionOfDummy(C, S)); });
    return Found;
}

bool checkInteger(const Unit &U, const Operand &O) {
    if (!O.Value->getType()->isIntegerType())
        U.Report.error(O.Value->getSourceRange(),
                       "expected an integer, but this has type " + quoted(O.Value->getType().getAsString()));
    else if (anyPart(O.Value, storedBy))
        U.Report.error(O.Value->getSourceRange(), "an expression in a directive cannot change a variable");
    else
        return true;
    return false;
}

void reportName(const Unit &U, const Name &Id, StringRef IsNot) {
    if (Id.Decl)
        return U.Report.error(Id.Loc, quoted(Id.Text) + " is not " + IsNot);
    std::string Text = "use of undeclared identifier " + quoted(Id.Text);
    if (Id.Nearest.empty())
        return U.Report.error(Id.Loc, Text);
    U.Report.error(Id.Loc, Text + "; did you mean " + quoted(Id.Nearest) + "?",
                   FixItHint::CreateReplacement(Id.Loc, Id.Nearest));
}

namespace {

class Validator {
public:
    Validator(const Unit &U, const Mappings &Maps) : U(U), Maps(Maps) {}

    void check(const Mapping &M) {
        if (M.Shape && hasRank(M.Shape, M.Rank))
            for (const Dimension &Dim : M.Shape.E->Dims)
                atLeast(Dim.Value, M.Form == Mapping::Processors ? 1 : 0, "an extent");
        if (M.Shadow && !M.isMapped())
            U.Report.error(M.Shadow.E->Id.Loc,
                           quoted(M.Name) + " has shadows, but is not distributed or aligned");
        else if (M.Shadow && hasRank(M.Shadow, M.Rank))
            for (const Dimension &Dim : M.Shadow.E->Dims)
                for (const Operand *Width : {Dim.Value, Dim.High})
                    atLeast(Width, 0, "a shadow width");
        if (M.Layout && hasRank(M.Layout, M.Rank))
            checkLayout(M.Layout, &M);
        if (M.Layout && M.Layout.aligns())
            checkCycle(M);
    }

    void checkRemap(Clause C) {
        const Mapping *M = mappingNamed(*C.D, C.E->Id);
        const auto *Decl = dyn_cast_or_null<ValueDecl>(C.E->Id.Decl);
        if (!M && Decl->getType()->isArrayType())
            U.Report.error(C.E->Id.Loc,
                           quoted(C.E->Id.Text) + " has no mapping to change; distribute it first");
        else if (!M || M->Inherits || hasRank(C, M->Rank))
            checkLayout(C, M);
    }

private:
    const Mapping *mappingNamed(const Directive &D, const Name &Id) const {
        const Mapping *Template = Maps.named(D, Id.Text, Mapping::Template);
        return Template ? Template : Maps.of(dyn_cast_or_null<ValueDecl>(Id.Decl));
    }

    bool hasRank(Clause C, unsigned Rank) const { return hasRank(*C.E, Rank); }

    bool hasRank(const Entity &E, unsigned Rank) const {
        if (E.Dims.size() != Rank)
            U.Report.error(E.Id.Loc, quoted(E.Id.Text) + " has " + Twine(Rank) +
                                         (Rank == 1 ? " dimension" : " dimensions") +
                                         ", but the directive gives " + Twine(E.Dims.size()));
        return E.Dims.size() == Rank;
    }

    void atLeast(const Operand *O, int64_t Least, StringRef What) const {
        if (O && checkInteger(U, *O) && constantOf(O->Value, U.Context).value_or(Least) < Least)
            U.Report.error(O->Value->getSourceRange(), What + " must be at least " + Twine(Least));
    }

    void checkLayout(Clause C, const Mapping *M) const {
        if (C.aligns())
            return checkAlignment(C, M);
        unsigned Distributed = 0;
        for (const Dimension &Dim : C.E->Dims) {
            Distributed += Dim.Kind == Format::Whole ? 0 : 1;
            if (Dim.Kind == Format::Block || Dim.Kind == Format::Cyclic)
                atLeast(Dim.Value, 1, "the length of a block");
            else if (Dim.Value)
                checkTable(Dim.Value->Value);
        }
        if (!C.D->Target)
            return;
        const Name &Onto = C.D->Target->Id;
        const Mapping *Grid = Maps.named(*C.D, Onto.Text, Mapping::Processors);
        if (!Grid)
            U.Report.error(Onto.Loc, quoted(Onto.Text) + " is not declared by a 'processors' directive");
        else if (Grid->Rank != Distributed)
            U.Report.error(Onto.Loc, quoted(Onto.Text) + " has rank " + Twine(Grid->Rank) + ", but " +
                                         quoted(C.E->Id.Text) + " is distributed in " + Twine(Distributed) +
                                         " of its dimensions");
    }

    void checkTable(const Expr *Table) const {
        const ArrayType *Array = U.Context.getAsArrayType(Table->getType());
        if (!Array || Array->isIncompleteType() || !Array->getElementType()->isIntegerType())
            U.Report.error(Table->getSourceRange(), "a table must be an integer array of known length");
    }

    void checkAlignment(Clause C, const Mapping *M) const {
        const Entity &Target = *C.D->Target;
        const Mapping *With = mappingNamed(*C.D, Target.Id);
        const auto *Decl = dyn_cast_or_null<ValueDecl>(Target.Id.Decl);
        if (!With && !(isa_and_nonnull<VarDecl, FieldDecl>(Decl) && Decl->getType()->isPointerType()))
            return reportName(U, Target.Id, "a mapped array or a template");
        if (With && With == M)
            return U.Report.error(Target.Id.Loc, quoted(M->Name) + " cannot be aligned with itself");
        if (With && !With->Inherits && !hasRank(Target, With->Rank))
            return;
        std::set<StringRef> Dummies;
        for (const Dimension &Dim : C.E->Dims)
            if (!Dim.Dummy.empty() && !Dummies.insert(Dim.Dummy).second)
                return U.Report.error(Dim.Loc, "the index " + quoted(Dim.Dummy) + " names two dimensions");

        std::set<int> Used;
        for (auto [Number, Subscript] : llvm::enumerate(Target.Dims)) {
            if (!Subscript.Value || !checkInteger(U, *Subscript.Value))
                continue;
            const Expr *E = Subscript.Value->Value;
            int Dim = dummyIn(C, Subscript);
            if (!isAffine(C, E, Dim))
                U.Report.error(E->getSourceRange(), "an 'align' subscript must be affine in one index");
            else if (Dim >= 0 && !Used.insert(Dim).second)
                U.Report.error(E->getSourceRange(),
                               "the index " + quoted(C.E->Dims[Dim].Dummy) + " is used twice");
            else
                checkFit(C, E, Dim < 0 ? 1 : extent(M, Dim), extent(With, Number));
        }
    }

    static bool isAffine(Clause C, const Expr *E, int Dim) {
        auto varies = [&](const Expr *Part) {
            return anyPart(Part, [&](const Stmt *S) { return dimensionOfDummy(C, S) >= 0; });
        };
        E = E->IgnoreParenCasts();
        if (!varies(E) || dimensionOfDummy(C, E) == Dim)
            return true;
        if (const Expr *Operand = operandOf(E, UO_Minus) ? operandOf(E, UO_Minus) : operandOf(E, UO_Plus))
            return isAffine(C, Operand, Dim);
        const BinaryOperator *Binary = asBinary(E, BO_Add, BO_Sub, BO_Mul);
        return Binary && !(asBinary(E, BO_Mul) && varies(Binary->getLHS()) && varies(Binary->getRHS())) &&
               isAffine(C, Binary->getLHS(), Dim) && isAffine(C, Binary->getRHS(), Dim);
    }

    std::optional<int64_t> extent(const Mapping *M, size_t Dim) const {
        if (M && M->Form == Mapping::Template)
            return constantOf(M->Shape.E->Dims[Dim].Value->Value, U.Context);
        if (!M || M->Form != Mapping::Array)
            return std::nullopt;
        QualType Type = M->Decl->getType();
        for (; Dim > 0; --Dim)
            Type = U.Context.getAsArrayType(Type)->getElementType();
        const ConstantArrayType *Array = U.Context.getAsConstantArrayType(Type);
        return Array ? std::optional(Array->getSExtSize()) : std::nullopt;
    }

    /// The value of an affine subscript at this index, if its coefficients are constants.
    std::optional<int64_t> valueAt(Clause C, const Expr *E, int64_t Index) const {
        E = E->IgnoreParenCasts();
        if (dimensionOfDummy(C, E) >= 0)
            return Index;
        const BinaryOperator *Binary = asBinary(E, BO_Add, BO_Sub, BO_Mul);
        if (!Binary)
            return constantOf(E, U.Context);
        auto Left = valueAt(C, Binary->getLHS(), Index), Right = valueAt(C, Binary->getRHS(), Index);
        if (!Left || !Right)
            return std::nullopt;
        if (Binary->getOpcode() == BO_Mul)
            return *Left * *Right;
        return Binary->getOpcode() == BO_Add ? *Left + *Right : *Left - *Right;
    }

    void checkFit(Clause C, const Expr *E, std::optional<int64_t> Count, std::optional<int64_t> Room) const {
        for (int64_t Index : {int64_t{0}, std::max<int64_t>(Count.value_or(1) - 1, 0)})
            if (std::optional<int64_t> Value = valueAt(C, E, Index);
                Value && (*Value < 0 || (Room && *Value >= *Room)))
                return U.Report.error(E->getSourceRange(),
                                      "aligning " + quoted(C.E->Id.Text) + " needs index " + Twine(*Value) +
                                          ", which is outside " + quoted(C.D->Target->Id.Text));
    }

    /// Reported at the directive that closes the circle.
    void checkCycle(const Mapping &M) const {
        const Mapping *At = &M;
        for (size_t Steps = 0; Steps < Maps.all().size(); ++Steps) {
            At = mappingNamed(*At->Layout.D, At->Layout.D->Target->Id);
            if (At == &M && Steps > 0)
                return U.Report.error(M.Layout.E->Id.Loc,
                                      quoted(M.Name) + " is aligned with itself, in a circle");
            if (!At || !At->Layout || !At->Layout.aligns() ||
                At->Layout.D->Tokens.Begin > M.Layout.D->Tokens.Begin)
                return;
        }
    }

    const Unit &U;
    const Mappings &Maps;
};

} // namespace

void validateMappings(const Unit &U, const Mappings &Maps) {
    Validator Check(U, Maps);
    for (const Mapping &M : Maps.all())
        Check.check(M);
    for (Clause C : Maps.remaps())
        Check.checkRemap(C);
}

} // namespace hpf
