// Polynomials, roots, guards and the headers of levels.
#include "emit/Parts.h"
#include "emit/Tables.h"

using namespace clang;

namespace hpf {
namespace {

/// Conditions that are evaluated in order.
using Tests = llvm::SetVector<std::string, std::vector<std::string>, std::set<std::string>>;

std::string conjunction(const Tests &All) { return All.empty() ? "1" : llvm::join(All, " && "); }

class InvariantWriter {
public:
    /// With `IsReached`, the loops around the values are known to have trips.
    InvariantWriter(Rewriter &R, const Nest &N, bool IsReached = false)
        : R(R), N(N), U(R.U), IsReached(IsReached || !N.Mark.Loop) {}

    std::string poly(const Poly &Value) const {
        std::string Text;
        for (const auto &[Product, Factor] : Value.Terms) {
            uint64_t Size = Factor < 0 ? 0 - static_cast<uint64_t>(Factor) : Factor;
            std::vector<std::string> Factors;
            if (Size != 1 || Product.empty())
                Factors.push_back(Size > INT64_MAX ? "HPF_INDEX_MAX"
                                                   : std::to_string(Size) + (Size > INT32_MAX ? "L" : ""));
            for (const Atom *A : Product)
                Factors.push_back(atom(*A));
            Text += (Text.empty() ? (Factor < 0 ? "-" : "") : (Factor < 0 ? " - " : " + ")) +
                    llvm::join(Factors, " * ");
        }
        return Text.empty() ? "0" : Text;
    }

    std::string root(const Root &Base, ArrayRef<Poly> Rows) const {
        Tests Before = testsFor(Base.Value);
        if (Base.TakesAddress)
            return guarded(Before, "&" + R.text(Base.Value));
        std::string Pointer = grouped(R.value(Base.Value));
        if (Rows.empty())
            return guarded(Before, Pointer);
        if (!R.IsInLoop) {
            addReach(Base.Value, Before);
            addNullTest(Base.Value, Before);
        }
        for (const Poly &Row : Rows)
            Pointer += "[" + poly(Row) + "]";
        return guarded(Before, Pointer);
    }

private:
    static std::string guarded(const Tests &Before, const std::string &Value) {
        return Before.empty() ? Value : format("({0} ? {1} : 0)", conjunction(Before), Value);
    }

    std::string atom(const Atom &A) const {
        auto operand = [&](size_t Number) { return grouped(poly(A.Operands[Number])); };
        switch (A.Kind) {
        case Atom::Invariant:
            if (A.Source == N.outermost().Head.First && !IsReached &&
                !N.outermost().Head.startsFromVariable())
                return "hpf_levels[0].hpf_first";
            return "(hpf_index)" + guarded(testsFor(A.Source), grouped(R.value(A.Source)));
        case Atom::Index:
            return "(hpf_index)" + A.Of->Head.Index->getName().str();
        case Atom::Divide:
        case Atom::Remainder:
        case Atom::Residue:
            if (A.Operands[1] == 0)
                return "0";
            return format(R.IsInLoop || A.Operands[1].constant() ? "({0} {2} {1})"
                                                                 : "({1} ? {0} {2} {1} : 0)",
                          operand(0), operand(1), A.Kind == Atom::Divide ? "/" : "%");
        case Atom::IfPositive:
        case Atom::IfZero:
            return format("({0} {1} 0 ? {2} : {3})", operand(0),
                          A.Kind == Atom::IfZero ? "==" : ">=", operand(1), operand(2));
        case Atom::Opaque:
            break;
        }
        llvm_unreachable("plans print no opaque value");
    }

    Tests testsFor(const Stmt *S) const {
        Tests Result;
        if (!R.IsInLoop)
            addTests(S, Result);
        return Result;
    }

    void addTests(const Stmt *S, Tests &To) const {
        const auto *Binary = dyn_cast<BinaryOperator>(S);
        if (const auto *Choice = dyn_cast<ConditionalOperator>(S))
            return addChoice(Choice->getCond(), Choice->getTrueExpr(), Choice->getFalseExpr(), To);
        if (const auto *Choice = dyn_cast<BinaryConditionalOperator>(S))
            return addChoice(Choice->getCommon(), nullptr, Choice->getFalseExpr(), To);
        if (Binary && Binary->getOpcode() == BO_LAnd)
            return addChoice(Binary->getLHS(), Binary->getRHS(), nullptr, To);
        if (Binary && Binary->getOpcode() == BO_LOr)
            return addChoice(Binary->getLHS(), nullptr, Binary->getRHS(), To);
        // Its parts name its own variables.
        if (isa<StmtExpr>(S))
            return addReach(cast<Expr>(S), To);
        for (const Stmt *Part : evaluatedChildren(S))
            addTests(Part, To);
        if (const Expr *Pointer = loadedBy(S) ? pointerOf(loadedBy(S)) : nullptr) {
            addReach(loadedBy(S), To);
            addNullTest(Pointer, To);
        } else if (const auto *Member = dyn_cast<MemberExpr>(S);
                   Member && Member->getType()->isArrayType() && pointerOf(Member)) {
            // The address of a mapped member is loaded from its struct.
            addReach(Member, To);
            addNullTest(pointerOf(Member), To);
        } else if (const auto *Call = dyn_cast<CallExpr>(S); Call && mayTrap(Call)) {
            addReach(Call, To);
        } else if (Binary && (Binary->getOpcode() == BO_Div || Binary->getOpcode() == BO_Rem) &&
                   Binary->getType()->isIntegerType()) {
            addDivision(Binary, To);
        }
    }

    void addChoice(const Expr *Condition, const Expr *Then, const Expr *Else, Tests &To) const {
        addTests(Condition, To);
        const Tests One = Then ? testsFor(Then) : Tests(), Other = Else ? testsFor(Else) : Tests();
        if (!One.empty() || !Other.empty())
            To.insert(format("({0} ? {1} : {2})", grouped(R.value(Condition)), conjunction(One),
                             conjunction(Other)));
    }

    /// For the pointer that an address is computed from.
    void addNullTest(const Expr *Pointer, Tests &To) const {
        const Expr *E = Pointer->IgnoreParenCasts();
        const auto *Sum = dyn_cast<BinaryOperator>(E);
        if (E->getType()->isArrayType() && pointerOf(E))
            addNullTest(pointerOf(E), To);
        else if (Sum && Sum->isAdditiveOp() && Sum->getLHS()->getType()->isPointerType())
            addNullTest(Sum->getLHS(), To);
        else if (E->isLValue() && E->getType()->isPointerType())
            To.insert(grouped(R.value(E)));
    }

    /// The least number of a signed type has no quotient by -1.
    void addDivision(const BinaryOperator *E, Tests &To) const {
        if (constantOf(E->getRHS(), U.Context) > 0)
            return;
        const std::string Divisor = grouped(R.text(E->getRHS()));
        To.insert(Divisor + " != 0");
        if (E->getRHS()->IgnoreImpCasts()->getType()->isSignedIntegerType() &&
            E->getType()->isSignedIntegerType() && !constantOf(E->getLHS(), U.Context))
            To.insert(format("({0} != -1 || {1} >= -{2})", Divisor, grouped(R.text(E->getLHS())),
                             U.Context.getIntWidth(E->getType()) > 32 ? "HPF_INDEX_MAX" : "__INT_MAX__"));
    }

    /// The innermost loop of the nest that must have a trip for the part to be evaluated, or null.
    const Loop *loopAround(const Stmt *Part) const {
        for (; Part != N.Mark.Loop; Part = U.parentOf(Part))
            if (const Loop *L = N.loopAt(U.parentOf(Part));
                L && L->For && (Part == L->For->getBody() || Part == L->For->getInc()))
                return L;
        return nullptr;
    }

    Tests entering(const Loop *L) const {
        Tests Result = L ? entering(L->Parent) : Tests();
        const std::optional<Entry> Ends = L ? L->Entered : std::nullopt;
        if (!Ends || Ends->IsCertain)
            return Result;
        auto end = [&](const Poly &Value) {
            return (Ends->IsWide ? "(hpf_bytes)" : "") + grouped(InvariantWriter(R, N, true).poly(Value));
        };
        Result.insert(format("{0} {1} {2}", end(Ends->First), BinaryOperator::getOpcodeStr(Ends->Relation),
                             end(Ends->Bound)));
        return Result;
    }

    /// Equal expressions are one invariant, so it is needed if the loops around any of them have trips.
    void addReach(const Expr *E, Tests &To) const {
        if (IsReached || !U.isWithin(E, N.Mark.Loop))
            return;
        auto isSame = [&](const Stmt *S) { return isa<Expr>(S) && sameExpression(cast<Expr>(S), E); };
        auto holdsSame = [&](const FunctionDecl *F) { return anyPart(F->getBody(), isSame); };
        std::set<const Loop *> Loops;
        forEachPart(N.Mark.Loop, [&](const Stmt *S) {
            if (isSame(S) || (N.Callees.count(S) && llvm::any_of(N.Callees.at(S), holdsSame)))
                Loops.insert(loopAround(S));
        });
        std::set<std::string> Ways;
        for (const Loop *L : Loops)
            Ways.insert(conjunction(entering(L)));
        if (!Ways.empty() && !Ways.count("1"))
            To.insert("((" + llvm::join(Ways, ") || (") + "))");
    }

    Rewriter &R;
    const Nest &N;
    const Unit &U;
    bool IsReached;
};

} // namespace

std::string polyText(Rewriter &R, const Nest &N, const Poly &Value) {
    return InvariantWriter(R, N).poly(Value);
}

std::string rootText(Rewriter &R, const Nest &N, const Root &Base, ArrayRef<Poly> Rows) {
    return InvariantWriter(R, N).root(Base, Rows);
}

std::string arrayText(Rewriter &R, const Nest &N, const Access &A) {
    const std::vector<Poly> Rows = A.arrayRows();
    return firstRowText(rootText(R, N, A.Place.Base, Rows), A.Place.Tables - Rows.size());
}

/// Many guards go into one table, since their number grows with the square of the number of pointers.
std::string guardText(Rewriter &R, const Nest &N, const std::vector<Guard> &Guards) {
    constexpr size_t Few = 6;
    std::vector<std::string> Tests, Pointers, Rows;
    std::vector<Root> Roots;
    auto inward = [&](const Address &Place, const std::string &Text) {
        return !Place.Tables && llvm::is_contained(N.Inward, Place.Base) ? "HPF_INWARD(" + Text + ")" : Text;
    };
    auto numberOf = [&](const Address &Place) {
        const Root &Base = Place.Base;
        const size_t Number = llvm::find(Roots, Base) - Roots.begin();
        if (Number == Roots.size()) {
            Roots.push_back(Base);
            Pointers.push_back(inward(Place, rootText(R, N, Base)));
            Rows.emplace_back(Number, '.');
        }
        return Number;
    };
    for (const Guard &G : Guards) {
        const Address &One = G.One->Place, &Other = G.Other->Place;
        const bool AreAlike =
            llvm::is_contained(N.Inward, One.Base) == llvm::is_contained(N.Inward, Other.Base);
        if (Guards.size() > Few && !One.Tables && !Other.Tables && !(One.Base == Other.Base) &&
            (AreAlike || !G.MayBeEqual)) {
            const size_t First = numberOf(One), Second = numberOf(Other);
            char &Relation = Rows[std::max(First, Second)][std::min(First, Second)];
            Relation = G.MayBeEqual && Relation != '!' ? '=' : '!';
            continue;
        }
        const std::string Apart = format("hpf_distinct({0}, {1})", inward(One, arrayText(R, N, *G.One)),
                                         inward(Other, arrayText(R, N, *G.Other)));
        Tests.push_back(G.MayBeEqual ? format("({0} || (hpf_bytes){1} == (hpf_bytes){2})", Apart,
                                              rootText(R, N, One.Base), rootText(R, N, Other.Base))
                                     : Apart);
    }
    for (std::string &Row : Rows)
        Row = stringLiteral(Row);
    if (!Rows.empty())
        Tests.push_back(
            format("HPF_ALL_DISTINCT(({0}), {1})", llvm::join(Rows, ", "), llvm::join(Pointers, ", ")));
    return llvm::join(Tests, " && ");
}

std::string levelArguments(Rewriter &R, const Nest &N, const Level &Level) {
    const Loop &L = *Level.L;
    const std::string Traits =
        std::string(Level.IsDense ? " | HPF_DENSE" : "") + (Level.MovesInnermost ? " | HPF_INNERMOST" : "") +
        (Level.MayLeaveHome ? " | HPF_MOVABLE" : "") + (Level.IsUneven ? " | HPF_UNEVEN" : "");
    if (Level.Hull)
        return format("{0}, {1}, {2}, {3} | HPF_HULL{4}", polyText(R, N, Level.Hull->first),
                      polyText(R, N, Level.Hull->second), L.direction(),
                      L.direction() > 0 ? "HPF_LESS_EQUAL" : "HPF_GREATER_EQUAL", Traits);
    const bool Converts = !R.U.Context.hasSameUnqualifiedType(L.Head.First->IgnoreImpCasts()->getType(),
                                                              L.Head.Index->getType());
    const std::string First = L.Parent   ? polyText(R, N, L.First)
                              : Converts ? "(" + indexType(L) + ")" + grouped(R.value(L.Head.First))
                                         : R.value(L.Head.First);
    // A negative start is huge to an `unsigned` comparison.
    const bool Wraps = L.Head.Bound->getType()->isSpecificBuiltinType(BuiltinType::UInt) &&
                       L.Head.Index->getType()->isSignedIntegerType() && !(L.First.constant() >= 0);
    return format("{0}, {1}, {2}, {3}{4}", Wraps ? "(unsigned)" + grouped(First) : First,
                  L.Parent ? polyText(R, N, L.Bound) : R.text(L.Head.Bound), polyText(R, N, L.Step),
                  relationFlags(L), Traits);
}

std::string hugeText(Rewriter &R, const Nest &N, const WideValues &Values) {
    std::vector<std::string> Texts;
    for (const Atom *A : Values)
        Texts.push_back(polyText(R, N, Poly(A)));
    return format("(hpf_bytes)({0}) >> {1} != 0", llvm::join(Texts, " | "), HugeBit);
}

} // namespace hpf
