// States questions about accesses as integer sets.
#include "dependence/Dependences.h"
#include "dependence/Condition.h"
#include <isl/ctx.h>
#include <isl/options.h>
#include <isl/set.h>

using namespace clang;

namespace hpf {

static bool isRestricted(const Address &Place) {
    const VarDecl *Pointer = Place.Base && !Place.IsTable ? variableOf(Place.Base.Value) : nullptr;
    return isa_and_nonnull<ParmVarDecl>(Pointer) && Pointer->getType().isRestrictQualified();
}

/// C lets two lvalues name one object only if their types are alike, or through a union.
static bool typesDiffer(const Access &A, const Access &B) {
    QualType One = A.Source->getType(), Other = B.Source->getType();
    // Mapped arrays hold no pointers.
    if (!A.Escapes && !B.Escapes &&
        ((A.Hint.Mapped && Other->isPointerType()) || (B.Hint.Mapped && One->isPointerType())))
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
    if (One.Base && One.Base == Other.Base && One.IsTable == Other.IsTable)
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

namespace {

/// A set of pairs of iterations, `a` and `b`, in isl's notation. Loops above `SharedDepth` have one
/// iteration.
class Question {
public:
    explicit Question(unsigned SharedDepth) : SharedDepth(SharedDepth) {}

    bool IsExact = true;
    std::map<std::string, Poly> Parameters;

    std::string index(char Side, const Loop &L) {
        std::string Name = (L.Depth < SharedDepth ? 'a' : Side) + std::to_string(L.Depth);
        Variables.insert(Name);
        return Name;
    }

    void require(const std::string &Constraint) { Constraints.push_back(Constraint); }

    void runs(char Side, const Loop *L) {
        for (; L; L = L->Parent) {
            IsExact &= L->Head.Index && L->direction() != 0;
            if (!L->Head.Index || L->direction() == 0)
                continue;
            const char *Relation = L->direction() > 0 ? " >= " : " <= ";
            relate(Side, L->Index, Relation, Side, L->First);
            relate(Side, L->limit(), Relation, Side, L->Index);
            std::optional<int64_t> Step = L->Step.constant();
            std::optional<std::string> Distance = affine(Side, L->Index - L->First);
            IsExact &= Step.has_value();
            if (Step && Distance && std::abs(*Step) > 1)
                require("(" + *Distance + ") mod " + std::to_string(std::abs(*Step)) + " = 0");
        }
    }

    /// False if the two cannot be one location.
    bool meet(const Access &A, const Access &B) {
        runs('a', A.In);
        runs('b', B.In);
        const Address &One = A.Place, &Other = B.Place;
        if (A.Escapes || B.Escapes || One.Subscripts.empty() ||
            One.Subscripts.size() != Other.Subscripts.size()) {
            IsExact = false;
            return true;
        }
        for (auto [X, Y] : llvm::zip(One.Subscripts, Other.Subscripts))
            relate('a', X.Value, " = ", 'b', Y.Value);
        for (auto [X, Y] : llvm::zip(One.Path, Other.Path)) {
            if (X.Member != Y.Member) {
                IsExact = false;
                return !X.Member || !Y.Member || cast<RecordDecl>(X.Member->getDeclContext())->isUnion() ||
                       (A.Store && B.Store && A.Source->refersToBitField() && B.Source->refersToBitField());
            }
            relate('a', X.Index, " = ", 'b', Y.Index);
        }
        return true;
    }

    /// For a declared array, that the access stays within its first dimension.
    void staysInside(char Side, const Access &A) {
        const auto *Type = A.Place.Object && !A.Place.IsFlat
                               ? dyn_cast_or_null<ConstantArrayType>(
                                     A.Place.Object->getMostRecentDecl()->getType()->getAsArrayTypeUnsafe())
                               : nullptr;
        if (!Type)
            return;
        relate(Side, 0, " <= ", Side, A.Place.Subscripts[0].Value);
        relate(Side, A.Place.Subscripts[0].Value, " < ", Side, Type->getSize().getSExtValue());
    }

    void differ(const Loop &Carrier, bool Ordered) {
        std::string A = index('a', Carrier), B = index('b', Carrier);
        int Direction = Ordered ? Carrier.direction() : 0;
        require(Direction == 0 ? A + " != " + B : A + (Direction > 0 ? " < " : " > ") + B);
    }

    std::string text() const {
        const auto Names = llvm::to_vector(llvm::make_first_range(Parameters));
        return "[" + llvm::join(Names, ", ") + "] -> { [" + llvm::join(Variables, ", ") +
               "] : " + llvm::join(Constraints, " and ") + " }";
    }

private:
    void relate(char LeftSide, const Poly &Left, const char *Relation, char RightSide, const Poly &Right) {
        std::optional<std::string> One = affine(LeftSide, Left), Other = affine(RightSide, Right);
        IsExact &= One && Other;
        if (One && Other)
            require(*One + Relation + *Other);
    }

    /// Whatever has one value for both iterations is a parameter, however it is computed.
    std::optional<std::string> affine(char Side, const Poly &P) {
        std::string Text = "0";
        for (const auto &[Product, Factor] : P.Terms) {
            Text += (Factor < 0 ? " - " : " + ") + std::to_string(Factor).substr(Factor < 0 ? 1 : 0);
            if (Product.empty())
                continue;
            if (Product.size() == 1 && Product[0]->Kind == Atom::Index) {
                Text += " * " + index(Side, *Product[0]->Of);
                continue;
            }
            if (std::optional<std::string> Name =
                    Product.size() == 1 ? remainder(Side, *Product[0]) : std::nullopt) {
                Text += " * " + *Name;
                continue;
            }
            if (Poly(Product, 1).any([&](const Atom *A) { return A->Of && A->Of->Depth >= SharedDepth; }))
                return std::nullopt;
            std::string Name = "p";
            for (const Atom *A : Product)
                Name += "_" + std::to_string(A->Number);
            Parameters.try_emplace(Name, Product, 1);
            Text += " * " + Name;
        }
        return Text;
    }

    /// A remainder by a constant, which gives the points of a red-black sweep their color. Its sign is left
    /// open. A residue's dividend may have wrapped around, which keeps it only modulo a power of two.
    std::optional<std::string> remainder(char Side, const Atom &A) {
        bool Wraps = A.Kind == Atom::Remainder || A.Kind == Atom::Residue;
        int64_t Modulus = Wraps ? A.Operands[1].constant().value_or(0) : 0;
        if (Modulus < 2 || Modulus > 4 || (A.Kind == Atom::Residue && Modulus == 3) ||
            !A.Operands[0].any([&](const Atom *Part) { return Part->Of && Part->Of->Depth >= SharedDepth; }))
            return std::nullopt;
        std::optional<std::string> Dividend = affine(Side, A.Operands[0]);
        if (!Dividend)
            return std::nullopt;
        std::string Name = Side + ("r" + std::to_string(A.Number)), Top = std::to_string(Modulus);
        Variables.insert(Name);
        IsExact = false;
        require("(" + *Dividend + " - " + Name + ") mod " + Top + " = 0");
        require("-" + Top + " < " + Name + " < " + Top);
        return Name;
    }

    unsigned SharedDepth;
    std::set<std::string> Variables;
    std::vector<std::string> Constraints{"0 = 0"};
};

using Set = std::unique_ptr<isl_set, decltype(&isl_set_free)>;

} // namespace

Dependences::Dependences(const Nest &N) : N(N), Context(isl_ctx_alloc()) {
    constexpr unsigned long Budget = 200000;
    isl_options_set_on_error(Context, ISL_ON_ERROR_CONTINUE);
    isl_ctx_set_max_operations(Context, Budget);
}

Dependences::~Dependences() { isl_ctx_free(Context); }

static Set parse(isl_ctx *Context, const std::string &Text) {
    isl_ctx_reset_operations(Context);
    return {isl_set_read_from_str(Context, Text.c_str()), isl_set_free};
}

bool Dependences::isEmpty(const std::string &Text) const {
    auto [Answer, IsNew] = Answers.try_emplace(Text);
    if (IsNew)
        Answer->second = isl_set_is_empty(parse(Context, Text).get()) == isl_bool_true;
    return Answer->second;
}

bool Dependences::mayConflict(const Access &A, const Access &B, const Loop &Carrier, bool Ordered) const {
    Question Q(N.HasLabels ? 0 : Carrier.Depth);
    if (!Q.meet(A, B))
        return false;
    Q.differ(Carrier, Ordered);
    return !isEmpty(Q.text());
}

bool Dependences::mayOverlap(const Access &A, const Access &B, const Loop *Shared) const {
    Question Q(Shared && !N.HasLabels ? Shared->Depth + 1 : 0);
    return Q.meet(A, B) && !isEmpty(Q.text());
}

constexpr int64_t Long = 16;

/// Whether the array is declared or allocated with a size that names a variable of the loop's bound.
static bool growsWith(const Access &A, const Loop &L) {
    const VarDecl *Array = A.Place.Subscripts.size() == 1 ? variableOf(A.Place.Base.Value) : nullptr;
    const auto *Type = Array ? Array->getASTContext().getAsVariableArrayType(Array->getType()) : nullptr;
    const Expr *Size = Type ? Type->getSizeExpr() : Array ? Array->getInit() : nullptr;
    return Size && (Type || isa<CallExpr>(Size->IgnoreParenCasts())) && anyPart(Size, [&](const Stmt *S) {
               const VarDecl *Variable = isa<DeclRefExpr>(S) ? variableOf(cast<Expr>(S)) : nullptr;
               return Variable && mentions(L.Head.Bound, Variable);
           });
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
    if (A.IsConditional || B.IsConditional || aliasing(A, B) != Aliasing::Same || !Q.meet(A, B) || !Q.IsExact)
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
    if (isEmpty(Inside.text()))
        return false;

    // The values of the parameters for which the carrier is long and the other loops repeat, if they can.
    auto parameters = [&](const Question &Of) {
        return Set(isl_set_params(parse(Context, Of.text()).release()), isl_set_free);
    };
    Set Usual = parameters(Question(0));
    for (const Access *Side : {&A, &B}) {
        for (const Loop *L = Side->In; L; L = L->Parent) {
            Question Runs(std::min(L->Depth, Carrier.Depth));
            Runs.runs('a', Side->In);
            Runs.runs('b', Side->In);
            for (int64_t Length : L == &Carrier ? std::vector{reachableLength(A, B, Carrier), Long}
                                                : std::vector<int64_t>{1}) {
                Question Longer = Runs;
                Longer.require(Longer.index('a', *L) + " + " + std::to_string(Length) +
                               " <= " + Longer.index('b', *L));
                if (!isEmpty(Longer.text())) {
                    Runs = Longer;
                    break;
                }
            }
            Set Both(isl_set_intersect(isl_set_copy(Usual.get()), parameters(Runs).release()), isl_set_free);
            if (isl_set_is_empty(Both.get()) == isl_bool_false)
                Usual = std::move(Both);
        }
    }
    return isl_set_is_subset(Usual.get(), parameters(Q).get()) == isl_bool_true;
}

std::optional<Poly> Dependences::whenConflict(const Access &A, const Access &B, const Loop &Carrier) const {
    Question Q(Carrier.Depth);
    if (A.IsConditional || B.IsConditional || !Q.meet(A, B) || !Q.IsExact)
        return std::nullopt;
    Q.differ(Carrier, false);
    return conditionOf(isl_set_params(parse(Context, Q.text()).release()), Q.Parameters, N.Pool);
}

} // namespace hpf
