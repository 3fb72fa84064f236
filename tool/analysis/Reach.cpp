// The elements that a function touches behind a pointer become one access, whose subscripts span them:
//
//     solve(cell[i][1]), with a parameter `double m[5][5]`      -->      cell[i][1][0 .. 4][0 .. 4]
#include "analysis/Reach.h"
#include "analysis/Confinement.h"
#include "analysis/Tracer.h"
#include "dependence/Overlaps.h"
#include "program/LibraryTable.h"

using namespace clang;

namespace hpf {

static bool hasIndex(const Poly &Value) {
    return Value.any([](const Atom *A) { return A->Kind == Atom::Index; });
}

/// Whether it is made of the nest's indices and of invariants alone.
static bool isPlain(const Poly &Value) {
    return !Value.any([](const Atom *A) { return A->Kind != Atom::Index && A->varies(); });
}

static Poly plainPart(const Poly &Value) {
    Poly Result;
    for (const auto &[Product, Factor] : Value.Terms)
        if (const Poly Term(Product, Factor); isPlain(Term))
            Result = Result + Term;
    return Result;
}

namespace {

class Spanner {
public:
    Spanner(Nest &N, const Access &Passed)
        : N(N), Passed(Passed), Written(asWritten(Passed.Source)),
          BlockRank(arrayRank(subscripted(Written->getType(), 1))) {}

    bool areBounded(ArrayRef<TouchedElement> All) const {
        constexpr size_t Largest = 64;
        return llvm::all_of(All, [&](const TouchedElement &Each) {
            return Each.Offsets.size() == BlockRank + 1 &&
                   llvm::all_of(Each.Offsets, [&](const Poly &Offset) {
                       return Offset.size() <= Largest && extreme(N, Offset, false) &&
                              extreme(N, Offset, true);
                   });
        });
    }

    /// For subscripts that come from data, as a pivot's do: all of the argument, if that is one of many
    /// arrays and the parameter is declared with its size.
    std::optional<std::vector<TouchedElement>> declaredBlock(const CallExpr *Call, unsigned Number) const {
        const FunctionDecl *Callee = definitionCalledBy(Call);
        if (!Callee || Callee->getNumParams() != Call->getNumArgs() ||
            !Written->getType()->isConstantArrayType() || !Written->getType()->isConstantSizeType() ||
            Passed.Place.IsFlat || !Passed.Place.anySubscript(hasIndex))
            return std::nullopt;
        const ParmVarDecl *Parameter = Callee->getParamDecl(Number);
        if (!N.U.Context.hasSameUnqualifiedType(Parameter->getOriginalType(), Written->getType()) ||
            !staysInArray(N.U, Parameter))
            return std::nullopt;
        TouchedElement Whole{{}, Passed.Store != nullptr};
        for (QualType Type = Written->getType(); Type->isArrayType(); Type = subscripted(Type, 1))
            Whole.Offsets.push_back(between(0, N.U.Context.getAsConstantArrayType(Type)->getSExtSize() - 1));
        return std::vector{Whole};
    }

    Access spanning(ArrayRef<TouchedElement> All) const {
        Access Result = Passed;
        std::vector<Subscript> &Values = Result.Place.Subscripts;
        const size_t Own = Values.size() - 1;
        Values.resize(Values.size() + BlockRank);
        const std::vector<Subscript> Pointer = Values;
        for (size_t Dim = 0; Dim <= BlockRank && !All.empty(); ++Dim)
            Values[Own + Dim].Value = Values[Own + Dim].Value + hull(All, Dim);
        Result.Place.IsFlat = StartsFlat;
        for (size_t Dim = Values.size() - 1; Dim > 0; --Dim)
            if (Values[Dim].Value != Pointer[Dim].Value)
                Result.Place.IsFlat |= !keepInRow(Values, Dim);
        Result.BlockRank = BlockRank;
        Result.Reach.emplace();
        for (const auto &[Touched, Start] : llvm::zip(Values, Pointer))
            Result.Reach->push_back(Touched.Value - Start.Value);
        return Result;
    }

    /// One for all the stores, and one for the loads from each cell: from each place along the dimensions in
    /// which the nest's indices move.
    std::vector<Access> partsOf(ArrayRef<TouchedElement> All) const {
        constexpr size_t Most = 32;
        std::vector<std::vector<Poly>> Cells;
        std::vector<std::vector<TouchedElement>> Groups(1);
        for (const TouchedElement &Each : All) {
            const std::vector<Poly> Cell = cellOf(Each);
            const size_t Number = llvm::find(Cells, Cell) - Cells.begin();
            if (Number == Cells.size()) {
                Cells.push_back(Cell);
                Groups.emplace_back();
            }
            Groups[Each.Stores ? 0 : Number + 1].push_back(Each);
        }
        std::vector<Access> Parts;
        for (const std::vector<TouchedElement> &Group : Groups)
            if (!Group.empty() && Cells.size() > 1 && Cells.size() <= Most)
                Parts.emplace_back(spanning(Group)).Store = Group.front().Stores ? Passed.Store : nullptr;
        return Parts;
    }

    bool StartsFlat = true; ///< The pointer itself may have left its row.

private:
    Poly between(int64_t Low, int64_t High) const {
        return Low == High ? Low : N.Pool.opaque(Passed.In, {Low, High});
    }

    std::optional<std::pair<int64_t, int64_t>> constantRange(const Poly &Value) const {
        const std::optional<Poly> Low = extreme(N, Value, false), High = extreme(N, Value, true);
        if (!Low || !High || !Low->constant() || !High->constant())
            return std::nullopt;
        return std::pair(Low->constantTerm(), High->constantTerm());
    }

    std::vector<Poly> cellOf(const TouchedElement &Each) const {
        std::vector<Poly> Cell;
        for (const auto &[Dim, Offset] : llvm::enumerate(Each.Offsets))
            Cell.push_back(hasIndex(Offset) || (Dim == 0 && hasIndex(Passed.Place.Subscripts.back().Value))
                               ? plainPart(Offset)
                               : 0);
        return Cell;
    }

    /// The terms that all offsets of a dimension have in common. Those without an index stay with what the
    /// callee's loops add, unless that starts at a constant: `n - 1 - k` lies in a row, and `k - n` above it.
    Poly commonPart(ArrayRef<TouchedElement> All, size_t Dim) const {
        const Poly First = plainPart(All.front().Offsets[Dim]);
        Poly Moving, Fixed;
        for (const auto &Term : First.Terms)
            if (!Term.first.empty() && llvm::all_of(All, [&](const TouchedElement &Each) {
                    return llvm::is_contained(Each.Offsets[Dim].Terms, Term);
                })) {
                const Poly Own(Term.first, Term.second);
                (hasIndex(Own) ? Moving : Fixed) = (hasIndex(Own) ? Moving : Fixed) + Own;
            }
        const bool StartAtConstants = llvm::all_of(All, [&](const TouchedElement &Each) {
            const std::optional<Poly> Low = extreme(N, Each.Offsets[Dim] - Moving - Fixed, false);
            return Low && Low->constant();
        });
        return StartAtConstants ? Moving + Fixed : Moving;
    }

    /// The common part, and an opaque value for the rest.
    Poly hull(ArrayRef<TouchedElement> All, size_t Dim) const {
        const Poly Common = commonPart(All, Dim);
        std::vector<Poly> Ends;
        int64_t Low = INT64_MAX, High = INT64_MIN;
        for (const TouchedElement &Each : All) {
            const Poly Rest = Each.Offsets[Dim] - Common;
            if (const auto Range = hasIndex(Rest) ? std::nullopt : constantRange(Rest)) {
                Low = std::min({Low, Range->first, Range->second});
                High = std::max({High, Range->first, Range->second});
            } else if (!llvm::is_contained(Ends, Rest)) {
                Ends.insert(Ends.end(), {Rest, Rest});
            }
        }
        if (Ends.empty())
            return Common + between(Low, High);
        if (Low <= High)
            Ends.insert(Ends.end(), {Low, High});
        return Common + N.Pool.opaque(Passed.In, Ends);
    }

    /// Whether the subscript stays in its dimension. If it is known to run through whole rows, as behind
    /// `&m[i][0][0]`, it hands those to the subscript before it.
    bool keepInRow(std::vector<Subscript> &Values, size_t Dim) const {
        const Address &Place = Passed.Place;
        const ConstantArrayType *Row =
            Place.Base && !Place.Base.TakesAddress && Dim > Place.Tables
                ? N.U.Context.getAsConstantArrayType(subscripted(Place.Base.Value->getType(), Dim))
                : nullptr;
        const auto Range = constantRange(Values[Dim].Value);
        const int64_t Length = Row ? Row->getSExtSize() : 0;
        if (Length <= 0 || !Range || Range->first < 0)
            return false;
        if (Range->second < Length)
            return true;
        if (hasIndex(Values[Dim].Value))
            return false;
        Values[Dim].Value = between(0, Length - 1);
        Values[Dim - 1].Value =
            Values[Dim - 1].Value + between(Range->first / Length, Range->second / Length);
        return true;
    }

    Nest &N;
    const Access &Passed;
    const Expr *const Written;
    const unsigned BlockRank;
};

} // namespace

/// For `f(&p[i].seed)` and `f(p[i].state)`: a function that stays in the member needs only `p[i]`.
static void keepInMember(const Nest &N, const Evaluator &Values, ArrayRef<TouchedElement> All,
                         Access &Passed) {
    const Expr *Element = Values.pointer(Passed.Source).Element;
    auto staysPut = [](const TouchedElement &Each) { return Each.Offsets.front() == 0; };
    if (!Element || !N.U.isWithin(Element, Passed.Source) ||
        (Passed.Place.Path.back().Member && !llvm::all_of(All, staysPut)))
        return;
    Passed.Reach.emplace(Passed.Place.Subscripts.size());
    Passed.Place.Element = Element;
}

void addReach(Nest &N, const Evaluator &Values, const CallExpr *Call, unsigned Number, Access &Passed) {
    const Expr *Written = asWritten(Passed.Source);
    if (Passed.Place.Subscripts.empty() || leadsFurther(Written))
        return;
    std::optional<std::vector<TouchedElement>> Touched = touchesOf(N, Values, Call, Number);
    if (!Passed.Place.Path.empty()) {
        // A count of bytes may run on into the next element.
        const QualType Member = Written->getType();
        const bool Fits =
            !Passed.Source->getType()->isVoidPointerType() || !Member->isArrayType() ||
            (Member->isConstantArrayType() && constantExtent(Call, Number).value_or(INT64_MAX) <=
                                                  N.U.Context.getTypeSizeInChars(Member).getQuantity());
        if (Touched && Fits)
            keepInMember(N, Values, *Touched, Passed);
        return;
    }
    Spanner Hull(N, Passed);
    if (const Expr *Object = Written->getType()->isArrayType() ? Written : operandOf(Written, UO_AddrOf))
        Hull.StartsFlat = Values.lvalue(Object).IsFlat;
    if (!Touched || !Hull.areBounded(*Touched))
        Touched = Hull.declaredBlock(Call, Number);
    if (!Touched)
        return;
    Access Whole = Hull.spanning(*Touched);
    Whole.Parts = Hull.partsOf(*Touched);
    Passed = std::move(Whole);
}

bool mayLeadFurther(const Expr *Argument) {
    const Expr *Written = asWritten(Argument);
    const QualType Taken = subscripted(Argument->getType(), 1);
    return !Argument->getType()->isFunctionPointerType() &&
           (leadsFurther(Written) || holdsPointer(Taken) ||
            (Taken->isVoidType() && Written->getType()->isVoidPointerType()));
}

bool reachesBeyondArguments(const Program &P, const CallExpr *Call, const Effects &Does) {
    return llvm::any_of(Call->arguments(), mayLeadFurther) ||
           llvm::any_of(Does.Statics,
                        [&](const VarDecl *V) { return P.Maps.arrayOf(V) || holdsPointer(V->getType()); }) ||
           llvm::any_of(Does.Members, [&](const ValueDecl *Member) {
               const Mapping *M = P.Maps.of(Member);
               return M && M->Form == Mapping::Array;
           });
}

} // namespace hpf
