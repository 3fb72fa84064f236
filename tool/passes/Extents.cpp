// Gives each reference through the pointer a box. Subscripts that take all their values are their own box.
// For the others, a section comes first, then what is declared, and last the range that the subscripts stay
// in.
#include "passes/Extents.h"
#include "analysis/Evaluator.h"
#include "analysis/Rules.h"
#include "dependence/Overlaps.h"
#include "passes/Views.h"
#include "program/LibraryCalls.h"
#include "program/LibraryTable.h"

using namespace clang;

namespace hpf {
namespace {

class Finder {
public:
    Finder(Nest &N, const Expr *Item, ArrayRef<Bracket> Section, Extent &Result)
        : N(N), U(N.U), Item(Item), Result(Result) {
        for (unsigned Level = 0; Level < Result.Depth; ++Level) {
            const bool IsGiven = Level < Section.size() && Section[Level].Count;
            Declared.push_back(IsGiven            ? given(Section[Level])
                               : variableOf(Item) ? declaredStretch(N, variableOf(Item), Level, Result.Depth)
                                                  : std::nullopt);
        }
    }

    /// Returns the box, which may be a copy of an earlier one.
    Box add(const Access &A) {
        const std::vector<std::optional<std::pair<Poly, Poly>>> Reached = bytesOf(A);
        Box New;
        for (const auto &Bytes : Reached) {
            New = {{}, true, A.Store != nullptr && Reached.size() == 1};
            for (unsigned Level = 0; Level < Result.Depth; ++Level)
                addLevel(A, Level, Bytes, New);
            add(New);
        }
        return Reached.empty() ? addDeclared() : New;
    }

    /// For a use that may touch anything.
    Box addDeclared() {
        Box New{{}, true};
        for (const std::optional<DeclaredStretch> &Each : Declared) {
            IsComplete &= Each.has_value();
            New.Levels.push_back(Each ? Each->Size : Stretch());
            New.Exists &= Each && Each->Exists;
        }
        add(New);
        return New;
    }

    void finish(SourceRange Where, StringRef Clause) const {
        if (IsComplete)
            return;
        std::string Section = describe(Item, U.Context);
        for (unsigned Level = 0; Level < Result.Depth; ++Level)
            Section += "[0:" + std::string(1, "nmlkjih"[Level]) + "]";
        U.Report.error(Where, "it is not known how much memory lies behind " + U.quote(Item) +
                                  "; give its length, as in '" + Clause + "(" + Section + ")'");
    }

private:
    std::optional<DeclaredStretch> given(const Bracket &Section) const {
        auto value = [&](const Operand *O) {
            const Poly Value = O && checkInteger(U, *O) ? Evaluator(N).integer(O->Value) : 0;
            if (!Value.isInvariant())
                U.Report.error(O->Value->getSourceRange(), "a section must not change while its loop runs");
            return Value;
        };
        const Poly First = value(Section.First), Count = value(Section.Count);
        if (Count.constant().value_or(0) < 0)
            U.Report.error(Section.Count->Value->getSourceRange(),
                           "the length of a section cannot be negative");
        return DeclaredStretch{{{{First, First + Count - 1}}}, true};
    }

    void add(const Box &New) {
        auto Same = llvm::find_if(Result.Boxes, [&](const Box &Each) { return Each.Levels == New.Levels; });
        if (Same == Result.Boxes.end())
            return Result.Boxes.push_back(New);
        Same->Exists |= New.Exists;
        Same->IsStored |= New.IsStored;
    }

    /// What the access touches from its place on: none for one item, or else bytes. Empty if that is not
    /// known.
    std::vector<std::optional<std::pair<Poly, Poly>>> bytesOf(const Access &A) const {
        const RecordDecl *Record = elementTypeOf(Item)->getAsRecordDecl();
        if (A.Place.Subscripts.size() < Result.Depth || (Record && Record->hasFlexibleArrayMember()))
            return {};
        if (!A.Escapes || !A.Place.Path.empty())
            return {std::nullopt};
        const CallUse &Use = *llvm::find_if(N.Calls, [&](const CallUse &Each) {
            return llvm::is_contained(Each.Call->arguments(), A.Source);
        });
        const unsigned Number = llvm::find(Use.Call->arguments(), A.Source) - Use.Call->arg_begin();
        if (isMemoryFunction(calleeName(Use.Call)) && Use.Values.size() == 3)
            return {std::pair(Poly(), Use.Values[2])};
        const FunctionDecl *Callee = definitionCalledBy(Use.Call);
        if (const std::optional<int64_t> Size = Callee ? std::nullopt : constantExtent(Use.Call, Number))
            return {std::pair(Poly(), Poly(*Size))};
        if (!Callee || Callee->getNumParams() != Use.Values.size())
            return {};
        std::vector<std::optional<std::pair<Poly, Poly>>> All;
        for (const Span &S : spansOf(N.P, Callee, Callee->getParamDecl(Number)).All) {
            if (S.Kind != Span::Bounded)
                return {};
            const Poly Value = S.Parameter < 0 ? 0 : Use.Values[S.Parameter];
            All.emplace_back(
                std::pair(Value * S.Low.Scale + S.Low.Constant, Value * S.High.Scale + S.High.Constant));
        }
        return All;
    }

    std::optional<std::pair<Poly, Poly>> hullOf(const Access &A, const Poly &Low, const Poly &High) const {
        const std::optional<Poly> First = extreme(N, Low, false), Last = extreme(N, High, true);
        return First && Last && isAvailableEarly(N, A, *First) && isAvailableEarly(N, A, *Last)
                   ? std::optional(std::pair(*First, *Last))
                   : std::nullopt;
    }

    /// Whether every iteration makes the access at both ends of the value's range.
    static bool takesBothEnds(const Access &A, const Poly &Value) {
        for (const Loop *L = A.In; L->Parent; L = L->Parent)
            if (!L->Head.Index || !L->isRectangular() || L->Step * L->Step != 1 || L->IsLeftEarly)
                return false;
        return !A.IsConditional && !Value.any([](const Atom *Part) {
            return Part->varies() && (Part->Kind != Atom::Index || !Part->Of->Parent);
        });
    }

    void addLevel(const Access &A, unsigned Level, const std::optional<std::pair<Poly, Poly>> &Bytes,
                  Box &To) {
        const bool IsLast = Level + 1 == Result.Depth;
        const ArrayRef<Subscript> Rest = ArrayRef(A.Place.Subscripts).drop_front(Level);
        Stretch Own;
        bool IsBounded = true, IsExact = true;
        for (const Subscript &S : IsLast ? Rest : Rest.take_front()) {
            const auto Hull = hullOf(A, S.Value, S.Value);
            IsBounded &= Hull.has_value();
            IsExact &= takesBothEnds(A, S.Value);
            Own.Subscripts.push_back(Hull.value_or(std::pair(0, 0)));
        }
        if (IsLast && Bytes) {
            IsBounded &= (Own.Bytes = hullOf(A, Bytes->first, Bytes->second)).has_value();
            IsExact &= Bytes->second.isInvariant() && Bytes->first == 0 &&
                       llvm::any_of(N.Calls, [&](const CallUse &Use) {
                           return Use.Call == A.Store && isMemoryFunction(calleeName(Use.Call));
                       });
        }
        IsExact &= IsBounded;
        // A type may promise less than is used.
        const bool TakesDeclared = !IsExact && Declared[Level] && (Declared[Level]->Exists || !IsBounded);
        IsComplete &= IsBounded || TakesDeclared;
        To.Levels.push_back(TakesDeclared ? Declared[Level]->Size : Own);
        To.Exists &= IsExact || (TakesDeclared && Declared[Level]->Exists);
        To.IsStored &= IsExact;
    }

    Nest &N;
    const Unit &U;
    const Expr *Item;
    Extent &Result;
    std::vector<std::optional<DeclaredStretch>> Declared; ///< For each level.
    bool IsComplete = true;
};

/// Whether a store stays among elements that every iteration sets in any case.
bool isCovered(const Nest &N, const Access &A, const Extent &Size) {
    return !A.Escapes && llvm::any_of(Size.Boxes, [&](const Box &Set) {
        std::vector<std::pair<Poly, Poly>> Ends;
        for (const Stretch &Level : Set.Levels)
            llvm::append_range(Ends, Level.Subscripts);
        return Set.IsStored && !Set.Levels.back().Bytes &&
               llvm::equal(Ends, A.Place.Subscripts, [&](const auto &Range, const Subscript &S) {
                   const std::optional<Poly> Low = extreme(N, S.Value, false),
                                             High = extreme(N, S.Value, true);
                   return Low && High && (*Low - Range.first).constant() >= 0 &&
                          (Range.second - *High).constant() >= 0;
               });
    });
}

/// Whether the loop may reach the memory by accesses that do not show it.
bool isLost(const Nest &N, const VarDecl *Variable) {
    bool Escapes = false, IsCopied = tableDepth(Variable->getType()) > 0;
    auto visit = [&](const PointerUse &Use) {
        Escapes |= Use.Kind == PointerUse::Escapes;
        IsCopied |= Use.Kind == PointerUse::Copies ||
                    (Use.Kind == PointerUse::Passes && !N.U.isDiscarded(cast<Expr>(Use.User)) &&
                     holdsPointer(cast<Expr>(Use.User)->getType()));
    };
    forEachUse(N.U, Variable, visit, N.Mark.Loop);
    return Escapes || (IsCopied && llvm::any_of(N.Accesses, [](const Access &A) {
                           return !A.Place.Base && !isa<StringLiteral>(A.Source->IgnoreParenCasts());
                       }));
}

void findExtent(Nest &N, const VarDecl *Variable, Scratch &Own) {
    ArrayRef<Bracket> Section;
    for (const Directive *D : directivesOf(N))
        for (const hpf::Section &Each : D->Sections)
            if (!Each.Item && Each.Of == Variable->getName())
                Section = Each.Brackets;
    Finder Boxes(N, cast<Expr>(N.U.namesOf(Variable).front()), Section, Own.Size);
    Own.IsSteady = !N.HasLabels && !isLost(N, Variable);
    if (!Own.IsSteady)
        Boxes.addDeclared();
    // The pointer to a row is covered by the accesses to that row.
    auto leadsOn = [&](const Access &A) {
        return !A.Escapes && A.Place.Subscripts.size() < Own.Size.Depth &&
               llvm::any_of(
                   N.Accesses,
                   [&](const Access &Next) {
                       const ArrayRef<Subscript> All = Next.Place.Subscripts;
                       return Next.Place.Object == Variable && All.size() >= Own.Size.Depth &&
                              llvm::equal(All.take_front(A.Place.Subscripts.size()), A.Place.Subscripts,
                                          [&](const Subscript &X, const Subscript &Y) {
                                              return X.Value == Y.Value ||
                                                     N.U.isWithin(A.Source, Next.Source);
                                          });
                   });
    };
    std::vector<const Access *> Others;
    for (const Access &A : N.Accesses)
        if (A.Place.Object == Variable && (A.Place.Subscripts.empty() || !leadsOn(A)) &&
            !Boxes.add(A).IsStored && A.Store)
            Others.push_back(&A);
    if (Own.Size.Boxes.empty())
        Boxes.addDeclared();
    Own.IsSteady &= llvm::all_of(Others, [&](const Access *A) { return isCovered(N, *A, Own.Size); });
    // An address means nothing to another process, nor outside its copy.
    if (holdsPointer(subscripted(Variable->getType(), Own.Size.Depth)))
        Own.IsSteady = Own.MayBeRead = false;
    Boxes.finish(Own.Where, "new");
}

void findExtent(Nest &N, Reduction &R) {
    const auto Section = llvm::find_if(N.Mark.Sections, [&](const hpf::Section &Each) {
        return Each.Item && sameExpression(Each.Item->Value, R.Item);
    });
    Finder Boxes(N, R.Item,
                 Section == N.Mark.Sections.end() ? ArrayRef<Bracket>() : ArrayRef(Section->Brackets),
                 R.Size);
    for (const Access &A : N.Updates)
        if (!llvm::is_contained(R.Uses, A.Source) && llvm::is_contained(R.Uses, useBehind(A.Source, R.Uses)))
            Boxes.add(A);
    Boxes.finish(R.Item->getSourceRange(), "reduction");
}

} // namespace

bool findExtents(Nest &N) {
    const unsigned Errors = N.U.Report.errorCount();
    for (auto &[Variable, Own] : N.Scratches)
        findExtent(N, Variable, Own);
    for (Reduction &R : N.Reductions)
        if (R.Storage == Reduction::Table)
            findExtent(N, R);
    return N.U.Report.errorCount() == Errors;
}

} // namespace hpf
