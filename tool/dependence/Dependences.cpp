// States questions about accesses as systems of constraints. Pairs that differ only in what cancels out give
// the same system, and so share its answer.
#include "dependence/Dependences.h"
#include "analysis/Conditions.h"
#include "dependence/Rows.h"

using namespace clang;

namespace hpf {

static bool isRestricted(const Address &Place) {
    const VarDecl *Pointer = Place.Base && !Place.Tables ? variableOf(Place.Base.Value) : nullptr;
    return isa_and_nonnull<ParmVarDecl>(Pointer) && Pointer->getType().isRestrictQualified();
}

/// C lets two lvalues name one object only if their types are alike, or through a union.
static bool typesDiffer(const Access &A, const Access &B) {
    QualType One = A.Source->getType(), Other = B.Source->getType();
    // Mapped arrays hold no pointers.
    auto avoidsPointer = [](const Access &Element, const Access &Pointer) {
        return Element.Hint.Mapped && (!Element.Escapes || Element.Reach) && !Pointer.Escapes &&
               Pointer.Source->getType()->isPointerType();
    };
    if (avoidsPointer(A, B) || avoidsPointer(B, A))
        return true;
    if (isInUnion(A.Source) || isInUnion(B.Source))
        return false;
    if (A.Escapes || B.Escapes || !One->isScalarType() || !Other->isScalarType() || One->isCharType() ||
        Other->isCharType() || One->isAnyComplexType() || Other->isAnyComplexType())
        return false;
    if (One->isRealFloatingType() && Other->isRealFloatingType())
        return One->getUnqualifiedDesugaredType() != Other->getUnqualifiedDesugaredType();
    return One->isPointerType() != Other->isPointerType() || One->isIntegerType() != Other->isIntegerType();
}

Aliasing aliasing(const Access &A, const Access &B) {
    const Address &One = A.Place, &Other = B.Place;
    if (One.Base && One.Base == Other.Base && One.Tables == Other.Tables)
        return Aliasing::Same;
    if ((One.Object && Other.Object && One.Object != Other.Object) || typesDiffer(A, B))
        return Aliasing::None;
    // What an iteration has for itself, no pointer from before the loop can reach.
    if (One.IsPrivate != Other.IsPrivate && (One.IsPrivate ? Other : One).Base)
        return Aliasing::None;
    if (!One.Base || !Other.Base || One.IsPrivate)
        return Aliasing::Unknown;
    bool Restricted =
        (isRestricted(One) && (isRestricted(Other) || Other.Object)) || (isRestricted(Other) && One.Object);
    return Restricted ? Aliasing::None : Aliasing::IfNotApart;
}

/// Whether the subscripts of each name its elements, and can be compared.
static bool areComparable(const Access &A, const Access &B) {
    auto isKnown = [](const Access &Side) {
        return !Side.Escapes || (Side.Reach && (!Side.Place.IsFlat || Side.Place.Subscripts.size() == 1));
    };
    return isKnown(A) && isKnown(B) && !A.Place.Subscripts.empty() &&
           A.Place.Subscripts.size() == B.Place.Subscripts.size();
}

bool differInConstants(const Access &A, const Access &B) {
    for (size_t Dim = areComparable(A, B) ? A.Place.Subscripts.size() : 0; Dim-- > 0;) {
        const std::optional<int64_t> One = A.Place.Subscripts[Dim].Value.constant();
        if (One && B.Place.Subscripts[Dim].Value.constant().value_or(*One) != *One)
            return true;
    }
    return false;
}

/// The common cases that need no system: different constants, or `a[i + 1]` twice for the carrier's `i`.
static bool plainlyStayApart(const Access &A, const Access &B, const Loop &Carrier) {
    auto pinsIndex = [&](const Subscript &X, const Subscript &Y) {
        const Atom *Lone = X.Value.loneAtom();
        return Lone && Lone == Carrier.Index.loneAtom() && X.Value == Y.Value;
    };
    return differInConstants(A, B) ||
           (areComparable(A, B) &&
            !llvm::equal(A.Place.Subscripts, B.Place.Subscripts, std::not_fn(pinsIndex)));
}

namespace {

/// A set of pairs of iterations, `a` and `b`. Loops above `SharedDepth` have one iteration.
class Question {
public:
    explicit Question(unsigned SharedDepth) : SharedDepth(SharedDepth) {}

    Constraints System;
    bool IsExact = true;
    std::map<std::string, Poly> Parameters;

    void runs(char Side, const Loop *L) {
        for (; L; L = L->Parent) {
            IsExact &= L->Head.Index && L->direction() != 0;
            if (!L->Head.Index || L->direction() == 0)
                continue;
            const bool Rises = L->direction() > 0;
            require(Side, L->Index, Side, Rises ? L->First : L->limit(), SumIs::NotNegative);
            require(Side, Rises ? L->limit() : L->First, Side, L->Index, SumIs::NotNegative);
            const std::optional<int64_t> Step = L->Step.constant();
            IsExact &= Step.has_value();
            if (Step && (*Step > 1 || *Step < -1))
                require(Side, L->Index, Side, L->First, SumIs::Zero,
                        {{Side + ("t" + std::to_string(L->Depth)), *Step}});
        }
    }

    /// False if the two cannot be one location.
    bool coincide(const Access &A, const Access &B) {
        runs('a', A.In);
        runs('b', B.In);
        if (!areComparable(A, B)) {
            IsExact = false;
            return true;
        }
        for (auto [X, Y] : llvm::zip(A.Place.Subscripts, B.Place.Subscripts))
            require('a', X.Value, 'b', Y.Value, SumIs::Zero);
        // A function need not touch all that it may, and may move within a member.
        const bool IsPassed = A.Escapes || B.Escapes;
        IsExact &= !IsPassed;
        for (auto [X, Y] : llvm::zip(A.Place.Path, B.Place.Path)) {
            if (IsPassed && !X.Member)
                break;
            if (X.Member != Y.Member) {
                IsExact = false;
                return !X.Member || !Y.Member || cast<RecordDecl>(X.Member->getDeclContext())->isUnion() ||
                       (A.Store && B.Store && A.Source->refersToBitField() && B.Source->refersToBitField());
            }
            require('a', X.Index, 'b', Y.Index, SumIs::Zero);
        }
        return true;
    }

    /// That the tests of the `if` statements around the access have led to it.
    void passes(char Side, const Nest &N, const Access &A) {
        constexpr size_t MostUnequal = 4;
        for (const Condition &Each : A.IsConditional ? conditionsAt(N, A.Source) : std::vector<Condition>()) {
            const size_t Number = System.size();
            const LinearSum Start =
                Each.Modulus ? LinearSum{{Side + ("m" + std::to_string(Number)), Each.Modulus}} : LinearSum();
            require(Side, Each.Value, Side, 0,
                    Each.Is == Condition::NotNegative ? SumIs::NotNegative : SumIs::Zero, Start);
            if (Each.Is != Condition::NotZero || System.size() == Number)
                continue;
            // Remainders add constraints of their own before it.
            if (System.size() == Number + 1 && Unequal.size() < MostUnequal)
                Unequal.push_back(System.back().first);
            System.resize(Number);
        }
    }

    bool isEmpty(Solver &Solve) const { return isEmpty(Solve, System, Unequal); }

    /// For a declared array, that the access stays within its first dimension.
    void staysInside(char Side, const Access &A) {
        const auto *Type = A.Place.Object && !A.Place.IsFlat
                               ? dyn_cast_or_null<ConstantArrayType>(
                                     A.Place.Object->getMostRecentDecl()->getType()->getAsArrayTypeUnsafe())
                               : nullptr;
        if (!Type)
            return;
        require(Side, A.Place.Subscripts[0].Value, Side, 0, SumIs::NotNegative);
        require(Side, Type->getSExtSize() - 1, Side, A.Place.Subscripts[0].Value, SumIs::NotNegative);
    }

    /// That the loop's index in `b` lies at least so far in this direction from that in `a`.
    void separate(const Loop &L, int Direction, int64_t Distance) {
        System.push_back(
            {{{index('a', L), -Direction}, {index('b', L), Direction}, {"", -Distance}}, SumIs::NotNegative});
    }

    void differ(const Loop &Carrier, bool Ordered) {
        if (Ordered && Carrier.direction() != 0)
            separate(Carrier, Carrier.direction(), 1);
        else
            System.push_back({{{index('a', Carrier), 1}, {index('b', Carrier), -1}}, SumIs::NotZero});
    }

private:
    /// Tries both signs of each sum that is not zero.
    static bool isEmpty(Solver &Solve, const Constraints &Known, ArrayRef<LinearSum> Open) {
        auto isEmptyFor = [&](int64_t Sign) {
            Constraints More = Known;
            LinearSum &Sum = More.emplace_back(Open.front(), SumIs::NotNegative).first;
            for (auto &[Name, Factor] : Sum)
                Factor *= Sign;
            Sum[""] -= 1;
            return isEmpty(Solve, More, Open.drop_front());
        };
        return Solve.isEmpty(Known) || (!Open.empty() && isEmptyFor(1) && isEmptyFor(-1));
    }

    std::string index(char Side, const Loop &L) const {
        return (L.Depth < SharedDepth ? 'a' : Side) + std::to_string(L.Depth);
    }
    bool varies(const Poly &Value) const {
        return Value.any([&](const Atom *A) { return A->Of && A->Of->Depth >= SharedDepth; });
    }

    /// Of `Sum + Left - Right`. It is left out, and the result is false, if that is not affine.
    bool require(char LeftSide, const Poly &Left, char RightSide, const Poly &Right, SumIs Is,
                 LinearSum Sum = {}) {
        const bool IsAffine = add(LeftSide, Left, 1, Sum) && add(RightSide, Right, -1, Sum);
        IsExact &= IsAffine;
        if (IsAffine && !Sum.empty())
            System.emplace_back(std::move(Sum), Is);
        return IsAffine;
    }

    bool add(char Side, const Poly &Value, int64_t Sign, LinearSum &Sum) {
        for (const auto &[Product, Factor] : Value.Terms) {
            const std::optional<std::string> Name = nameOf(Side, Product);
            int64_t Signed = 0;
            if (!Name || llvm::MulOverflow(Factor, Sign, Signed) ||
                llvm::AddOverflow(Sum[*Name], Signed, Sum[*Name]))
                return false;
            if (Sum[*Name] == 0)
                Sum.erase(*Name);
        }
        return true;
    }

    /// Whatever has one value for both iterations is a parameter, however it is computed.
    std::optional<std::string> nameOf(char Side, const Poly::Monomial &Product) {
        if (Product.empty())
            return "";
        if (Product.size() == 1 && Product[0]->Kind == Atom::Index)
            return index(Side, *Product[0]->Of);
        const Poly Value(Product, 1);
        if (varies(Value) && Product.size() > 1)
            return std::nullopt;
        if (varies(Value))
            return Product[0]->Kind == Atom::Opaque ? ranging(Side, *Product[0])
                                                    : remainder(Side, *Product[0]);
        std::string Name = "p";
        for (const Atom *A : Product)
            Name += "_" + std::to_string(A->Number);
        Parameters.try_emplace(Name, Value);
        return Name;
    }

    /// A value between two constants, as the offsets that a function adds to a pointer are.
    std::optional<std::string> ranging(char Side, const Atom &A) {
        if (A.Operands.size() != 2 || !A.Operands[0].constant() || !A.Operands[1].constant())
            return std::nullopt;
        const int64_t One = A.Operands[0].constantTerm(), Other = A.Operands[1].constantTerm();
        std::string Name = Side + ("o" + std::to_string(A.Number));
        IsExact = false;
        require(Side, 0, Side, std::min(One, Other), SumIs::NotNegative, {{Name, 1}});
        require(Side, std::max(One, Other), Side, 0, SumIs::NotNegative, {{Name, -1}});
        return Name;
    }

    /// A remainder by a constant, which gives the points of a red-black sweep their color. Its sign is left
    /// open. A residue's dividend may have wrapped around, which keeps it only modulo a power of two.
    std::optional<std::string> remainder(char Side, const Atom &A) {
        const int64_t Modulus = A.wraps() ? A.Operands[1].constant().value_or(0) : 0;
        std::string Name = Side + ("r" + std::to_string(A.Number));
        if (Modulus < 2 || Modulus > 4 || (A.Kind == Atom::Residue && Modulus == 3) ||
            !require(Side, A.Operands[0], Side, 0, SumIs::Zero, {{Name, -1}, {"q" + Name, Modulus}}))
            return std::nullopt;
        IsExact = false;
        for (int64_t Sign : {1, -1})
            System.push_back({{{Name, Sign}, {"", Modulus - 1}}, SumIs::NotNegative});
        return Name;
    }

    unsigned SharedDepth;
    std::vector<LinearSum> Unequal; ///< None of these is zero.
};

} // namespace

const Dependences &dependencesOf(const Nest &N) {
    if (!N.Graph)
        N.Graph = std::make_shared<Dependences>(N);
    return *N.Graph;
}

/// Constants do not keep the rows of a table apart, since those may overlap.
ArrayRef<const Access *> Dependences::partnersOf(const Access &Writer) const {
    auto [Known, IsNew] = Partners.try_emplace(&Writer);
    for (const Access &Other : IsNew ? ArrayRef(N.Accesses) : ArrayRef<Access>())
        if (const Aliasing Relation = aliasing(Writer, Other);
            Relation == Aliasing::Same ? Writer.Place.Tables || !differInConstants(Writer, Other)
                                       : Relation != Aliasing::None)
            Known->second.push_back(&Other);
    return Known->second;
}

bool Dependences::mayConflict(const Access &A, const Access &B, const Loop &Carrier, bool Ordered) const {
    Question Q(N.HasLabels ? 0 : Carrier.Depth);
    if (plainlyStayApart(A, B, Carrier) || !Q.coincide(A, B))
        return false;
    Q.differ(Carrier, Ordered);
    Q.passes('a', N, A);
    Q.passes('b', N, B);
    if (Q.isEmpty(Solve))
        return false;
    const std::optional<std::pair<Access, Access>> Rows = splitAlike(N, A, B);
    return !Rows || mayConflict(Rows->first, Rows->second, Carrier, Ordered);
}

bool Dependences::mayOverlap(const Access &A, const Access &B, const Loop *Shared) const {
    Question Q(Shared && !N.HasLabels ? Shared->Depth + 1 : 0);
    if (differInConstants(A, B) || !Q.coincide(A, B))
        return false;
    Q.passes('a', N, A);
    Q.passes('b', N, B);
    return !Q.isEmpty(Solve);
}

/// With the iteration `a` among the parameters.
static Constraints forGivenIteration(Constraints System) {
    for (auto &[Sum, Is] : System) {
        LinearSum Renamed;
        for (const auto &[Name, Factor] : Sum)
            Renamed[Name[0] == 'a' ? "p" + Name : Name] = Factor;
        Sum = std::move(Renamed);
    }
    return System;
}

bool Dependences::isCovered(const Access &Read, ArrayRef<Precedent> Stores, const Loop &Scope) const {
    std::vector<Constraints> Parts;
    for (const auto &[Store, Around, IsEarlierTrip] : Stores) {
        Question Q(Around->Depth + (IsEarlierTrip ? 0 : 1));
        if (differInConstants(Read, *Store) || Store->Place.Path.size() > Read.Place.Path.size() ||
            !Q.coincide(Read, *Store) || !Q.IsExact)
            continue;
        if (IsEarlierTrip)
            Q.separate(*Around, -Around->direction(), 1);
        Parts.push_back(forGivenIteration(std::move(Q.System)));
    }
    Question Reads(Scope.Depth + 1);
    Reads.runs('a', Read.In);
    return !Parts.empty() && Solve.covers(Parts, forGivenIteration(std::move(Reads.System)));
}

constexpr int64_t Long = 16;

/// Whether the array is declared or allocated with a size that names a variable of the loop's bound.
static bool growsWith(const Access &A, const Loop &L) {
    const VarDecl *Array = A.Place.Subscripts.size() == 1 ? variableOf(A.Place.Base.Value) : nullptr;
    const auto *Type = Array ? Array->getASTContext().getAsVariableArrayType(Array->getType()) : nullptr;
    const Expr *Size = Type ? Type->getSizeExpr() : Array ? Array->getInit() : nullptr;
    return Size && (Type || isa<CallExpr>(Size->IgnoreParenCasts())) &&
           anyVariable(Size, [&](const VarDecl *V) { return mentions(L.Head.Bound, V); });
}

/// A length that the loop is meant to reach. A constant distance counts if the bounds leave room for it, as
/// `i = 100` does for `a[i - 100]`, or if the array grows with the loop. Otherwise it may be the size of a
/// section, as in `work[MAX + i]`, and the run decides.
static int64_t reachableLength(const Access &A, const Access &B, const Loop &Carrier) {
    const Poly &Place = A.Place.Subscripts[0].Value;
    const std::optional<int64_t> Distance = (Place - B.Place.Subscripts[0].Value).constant();
    const bool IsAlone = !Place.any([&](const Atom *Part) { return Part->Of && Part->Of != &Carrier; });
    return std::max({Long, (Carrier.First - Carrier.limit()).constantTerm() * Carrier.direction(),
                     Distance && IsAlone && growsWith(A, Carrier) ? std::abs(*Distance) : 0});
}

bool Dependences::mustConflict(const Access &A, const Access &B, const Loop &Carrier) const {
    Question Q(Carrier.Depth);
    if (A.IsConditional || B.IsConditional || aliasing(A, B) != Aliasing::Same ||
        plainlyStayApart(A, B, Carrier) || !Q.coincide(A, B) || !Q.IsExact)
        return false;
    // A distance that is a variable may be 0, and the run tests it.
    for (auto [X, Y] : llvm::zip(A.Place.Subscripts, B.Place.Subscripts))
        if (const Poly Distance = X.Value - Y.Value; Distance.isInvariant() && !Distance.constant())
            return false;
    Q.differ(Carrier, false);
    Question Inside = Q;
    for (const auto &[Side, Own] : {std::pair('a', &A), std::pair('b', &B)})
        for (const Access *Made : {&A, &B})
            if (Own->In->isWithin(Made->In))
                Inside.staysInside(Side, *Made);
    if (Solve.isEmpty(Inside.System))
        return false;

    // The values of the parameters for which the carrier is long and the other loops repeat, if they can.
    std::vector<Constraints> Usual;
    for (const Access *Side : {&A, &B}) {
        for (const Loop *L = Side->In; L; L = L->Parent) {
            Question Runs(std::min(L->Depth, Carrier.Depth));
            Runs.runs('a', Side->In);
            Runs.runs('b', Side->In);
            for (int64_t Length : L == &Carrier ? std::vector{reachableLength(A, B, Carrier), Long}
                                                : std::vector<int64_t>{1}) {
                Question Longer = Runs;
                Longer.separate(*L, 1, Length);
                if (!Solve.isEmpty(Longer.System)) {
                    Runs = Longer;
                    break;
                }
            }
            Usual.push_back(Runs.System);
        }
    }
    return Solve.follows(Q.System, Usual);
}

std::optional<Poly> Dependences::whenConflict(const Access &A, const Access &B, const Loop &Carrier) const {
    Question Q(Carrier.Depth);
    if (A.IsConditional || B.IsConditional || !Q.coincide(A, B) || !Q.IsExact)
        return std::nullopt;
    Q.differ(Carrier, false);
    return Solve.conditionOf(Q.System, Q.Parameters, N.Pool);
}

} // namespace hpf
