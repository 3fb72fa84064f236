// Symbolic integers, and what is invariant.
#include "analysis/Evaluator.h"

using namespace clang;

namespace hpf {

Evaluator::Evaluator(Nest &N) : N(N), U(N.U) {}

const Evaluator::Writes &Evaluator::writesOf(const Stmt *Within) const {
    auto [Entry, IsNew] = WritesByStatement.try_emplace(Within);
    Writes &W = Entry->second;
    if (!IsNew)
        return W;
    // Of the stores that `mayChange` cannot tell apart, one is enough.
    std::set<std::tuple<const VarDecl *, const ValueDecl *, const Type *, bool>> Kinds;
    forEachPart(Within, [&](const Stmt *S) {
        const Expr *Target = storedBy(S);
        const auto *Member = dyn_cast_or_null<MemberExpr>(Target);
        if (variableOf(Target))
            W.Variables.insert(variableOf(Target));
        else if (Target && Kinds
                               .emplace(leftmostVariable(Target), Member ? Member->getMemberDecl() : nullptr,
                                        Target->getType().getTypePtr(), isInUnion(Target))
                               .second)
            W.Memory.push_back(Target);
        if (const VarDecl *Addressed = variableOf(operandOf(S, UO_AddrOf));
            Addressed && Addressed->getType()->isScalarType())
            W.Addressed.insert(Addressed);
    });
    return W;
}

/// Whether a store may change what a load with an invariant address reads. Stores through other names cannot:
/// in a parallel loop, no iteration writes what the others read.
static bool mayChange(const Expr *Stored, const Expr *Loaded) {
    const auto *StoredMember = dyn_cast<MemberExpr>(Stored), *LoadedMember = dyn_cast<MemberExpr>(Loaded);
    if (isInUnion(Stored) && isInUnion(Loaded))
        return true;
    if (StoredMember && LoadedMember)
        return StoredMember->getMemberDecl() == LoadedMember->getMemberDecl();
    return leftmostVariable(Stored) == leftmostVariable(Loaded) &&
           (Stored->getType()->isRecordType() || (!StoredMember && !LoadedMember &&
                                                  Stored->getType()->getUnqualifiedDesugaredType() ==
                                                      Loaded->getType()->getUnqualifiedDesugaredType()));
}

const Stmt *Evaluator::varyingPart(const Expr *E, const Stmt *Within) const {
    const Writes &W = writesOf(Within);
    auto varies = [&](const Stmt *S) {
        if (const VarDecl *Variable = variableAt(S))
            return !U.isDeclaredWithin(Variable, E) &&
                   ((CallDepth > 0 && !U.isVisibleIn(Variable, N.Mark.Function)) ||
                    W.Variables.count(Variable) || W.Addressed.count(Variable) ||
                    U.isDeclaredWithin(Variable, Within) || (N.New.count(Variable) && Within == N.Scope) ||
                    N.isReduced(Variable) || Variable->getType().isVolatileQualified());
        if (const auto *Call = dyn_cast<CallExpr>(S))
            return CallDepth > 0 || Call->getType()->isPointerType() ||
                   !N.P.Calls.of(Call).changesNothing() || calleeName(Call) == "hpf_my_processor" ||
                   (N.P.Calls.of(Call).UnknownCall && !Call->getType()->isIntegerType());
        if (const auto *Size = dyn_cast<UnaryExprOrTypeTraitExpr>(S); Size && !Size->isArgumentType())
            return anyVariable(Size->getArgumentExpr(), [&](const VarDecl *V) {
                return CallDepth > 0 || U.isDeclaredWithin(V, Within);
            });
        const Expr *Loaded = loadedBy(S);
        if (Loaded && !isa<DeclRefExpr>(Loaded))
            return llvm::any_of(W.Memory, [&](const Expr *Stored) { return mayChange(Stored, Loaded); });
        if (const auto *Literal = dyn_cast<CompoundLiteralExpr>(S))
            return !Literal->getType().isConstant(U.Context) || E->getType()->isPointerType() ||
                   E->isLValue();
        return storedBy(S) || isa<VAArgExpr, OpaqueValueExpr>(S) || (HomeOf && homeIndex(dyn_cast<Expr>(S)));
    };
    return findPart(E, varies);
}

/// The least and the greatest entry of a constant table, such as the directions of a stencil.
static std::vector<Poly> boundsOfEntry(const Expr *E, const ASTContext &Context) {
    const VarDecl *Table =
        loadedBy(E) && isa<ArraySubscriptExpr>(loadedBy(E)) ? objectOf(loadedBy(E)) : nullptr;
    if (!Table || !Table->getType().isConstant(Context) || !Table->getAnyInitializer())
        return {};
    int64_t Least = 0, Greatest = 0;
    std::vector<const Expr *> Entries{Table->getAnyInitializer()};
    while (!Entries.empty()) {
        const Expr *Entry = Entries.back();
        Entries.pop_back();
        std::optional<int64_t> Value = constantOf(Entry, Context);
        if (const auto *List = dyn_cast<InitListExpr>(Entry))
            llvm::append_range(Entries, List->inits());
        else if (!Value && !isa<ImplicitValueInitExpr>(Entry))
            return {};
        Least = std::min(Least, Value.value_or(0));
        Greatest = std::max(Greatest, Value.value_or(0));
    }
    return {Least, Greatest};
}

Poly Evaluator::unknown(const Expr *E) const {
    return isInvariant(E) ? N.Pool.invariant(E->IgnoreParens())
                          : N.Pool.opaque(Current, boundsOfEntry(E, U.Context));
}

const FunctionDecl *Evaluator::definitionOf(const CallExpr *Call) const {
    constexpr unsigned Deepest = 3;
    const FunctionDecl *Callee = definitionCalledBy(Call);
    return Callee && CallDepth < Deepest && Callee->getNumParams() == Call->getNumArgs() ? Callee : nullptr;
}

Evaluator Evaluator::enter(const CallExpr *Call) const {
    Evaluator Inner(N);
    Inner.Current = Current;
    Inner.CallDepth = CallDepth + 1;
    const FunctionDecl *Callee = Call->getDirectCallee()->getDefinition();
    for (auto [Parameter, Argument] : llvm::zip(Callee->parameters(), Call->arguments()))
        if (!changes(Callee->getBody(), Parameter))
            Inner.Known.Integers[Parameter] = integer(Argument);
    return Inner;
}

/// The result of a function that only computes, as `wrap(i - 1, n)` does.
std::optional<Poly> Evaluator::called(const CallExpr *Call) const {
    const FunctionDecl *Callee = definitionOf(Call);
    if (!Callee ||
        anyPart(Callee->getBody(), [](const Stmt *S) { return storedBy(S) || operandOf(S, UO_AddrOf); }))
        return std::nullopt;
    return enter(Call).returned({Callee->getBody()});
}

std::optional<Poly> Evaluator::returned(ArrayRef<const Stmt *> Statements) {
    const Stmt *First = Statements.empty() ? nullptr : Statements.front();
    if (const auto *Return = dyn_cast_or_null<ReturnStmt>(First))
        return Return->getRetValue() ? std::optional(integer(Return->getRetValue())) : std::nullopt;
    if (const auto *Block = dyn_cast_or_null<CompoundStmt>(First))
        return returned(std::vector<const Stmt *>(Block->body_begin(), Block->body_end()));
    if (const auto *If = dyn_cast_or_null<IfStmt>(First)) {
        std::optional<Poly> Then = returned({If->getThen()});
        std::optional<Poly> Else =
            If->getElse() ? returned({If->getElse()}) : returned(Statements.drop_front());
        return Then && Else ? std::optional(bounded(choose(If->getCond(), *Then, *Else))) : std::nullopt;
    }
    if (!isa_and_nonnull<DeclStmt>(First))
        return std::nullopt;
    for (const VarDecl *Variable : variablesDeclaredBy(First))
        assign(Variable, Variable->getInit());
    return returned(Statements.drop_front());
}

std::optional<Poly> Evaluator::homeIndex(const Expr *E) const {
    auto StandIn = HomeOf->StandIns.find(E);
    const VarDecl *Variable = variableAt(E);
    if (!Variable && StandIn == HomeOf->StandIns.end())
        return std::nullopt;
    StringRef Text = Variable ? Variable->getName() : StringRef(StandIn->second.Text);
    for (const Loop &L : N.Loops)
        if (L.Head.Index && L.Head.Index->getName() == Text)
            return L.Index;
    if (!Variable)
        U.Report.error(E->getSourceRange(), "use of undeclared identifier " + quoted(Text));
    return std::nullopt;
}

bool cannotWrap(const Poly &Value, bool TrustsInvariants) {
    constexpr int64_t LargeFactor = 65536;
    Poly Least;
    for (const auto &[Product, Factor] : Value.Terms) {
        const Atom *A = Product.size() == 1 ? Product.front() : nullptr;
        const Loop *L = A && A->Kind == Atom::Index ? A->Of : nullptr;
        if (Product.empty()) {
            Least = Least + Factor;
            continue;
        }
        if (!A || Factor < 0 || Factor >= LargeFactor ||
            (!L && !(TrustsInvariants && A->Kind == Atom::Invariant)))
            return false;
        Poly Start = !L ? 0 : L->direction() > 0 ? L->First : L->limit();
        if (L && L->direction() != 0 && cannotWrap(Start, TrustsInvariants))
            Least = Least + Start.constantTerm() * Factor;
        else if (L && !L->Head.Index->getType()->isUnsignedIntegerType())
            return false;
    }
    return Least.constantTerm() >= 0;
}

Poly Evaluator::bounded(const Poly &Value) const {
    constexpr size_t Largest = 64;
    return Value.size() <= Largest ? Value : N.Pool.opaque(Current);
}

/// Whether an unsigned value is one of 2^62 or more, as `SIZE_MAX` and `SIZE_MAX - step` are.
static bool seemsHuge(const Poly &Value) {
    constexpr int64_t Huge = int64_t{1} << 62;
    return Value != 0 && (llvm::all_of(Value.Terms, [](const auto &Term) { return Term.second < 0; }) ||
                          llvm::any_of(Value.Terms, [](const auto &Term) {
                              return Term.second >= Huge || Term.second <= -Huge;
                          }));
}

/// Whether only the value modulo 2^64 matters to what uses it.
static bool isUsedModulo(const Unit &U, const Expr *E) {
    const Stmt *User = U.userOf(E);
    if (const auto *Binary = dyn_cast_or_null<BinaryOperator>(User))
        return !Binary->isRelationalOp() && !asBinary(Binary, BO_Assign, BO_Div, BO_Rem);
    return !User || isa<CastExpr, UnaryOperator, ArraySubscriptExpr>(User);
}

Poly Evaluator::integer(const Expr *E) const {
    E = E->IgnoreParens();
    const Poly Value = modular(E);
    // As a polynomial it would count as negative. As an invariant of its own, the run can test it.
    const bool IsHuge = isWide(E->getType()) && Value.isInvariant() && seemsHuge(Value) &&
                        !isUsedModulo(U, E) && isInvariant(E);
    return IsHuge ? N.Pool.invariant(E) : Value;
}

Poly Evaluator::modular(const Expr *E) const {
    if (std::optional<Poly> Index = HomeOf ? homeIndex(E) : std::nullopt)
        return *Index;
    if (!E->getType()->isIntegerType())
        return N.Pool.opaque(Current);
    if (std::optional<int64_t> Constant = HomeOf && !isInvariant(E) ? std::nullopt : constantOf(E, U.Context))
        return *Constant;
    if (const auto *Cast = dyn_cast<CastExpr>(E)) {
        const Expr *From = Cast->getSubExpr();
        bool Keeps = From->getType()->isIntegerType() &&
                     (U.Context.getIntWidth(E->getType()) >= 32 || Cast->getCastKind() != CK_IntegralCast) &&
                     Cast->getCastKind() != CK_IntegralToBoolean;
        // A load from memory is one atom with its cast, so that it is printed as a load.
        if (Keeps && (!loadedBy(Cast) || isa<DeclRefExpr, OpaqueValueExpr>(loadedBy(Cast)))) {
            Poly Value = integer(From);
            bool ShowsWrap = From->getType()->isUnsignedIntegerType() &&
                             U.Context.getIntWidth(From->getType()) == 32 &&
                             U.Context.getIntWidth(E->getType()) > 32;
            return ShowsWrap && (!Value.loneAtom() || Value.constantTerm() != 0) && !cannotWrap(Value, true)
                       ? unknown(E)
                       : Value;
        }
    }
    if (auto Value = Known.Integers.find(variableAt(E)); Value != Known.Integers.end())
        return Value->second;
    if (const auto *Unary = dyn_cast<UnaryOperator>(E);
        Unary && (Unary->getOpcode() == UO_Minus || Unary->getOpcode() == UO_Plus))
        return integer(Unary->getSubExpr()) * (Unary->getOpcode() == UO_Minus ? -1 : 1);
    const auto *Binary = dyn_cast<BinaryOperator>(E);
    if (Binary && Binary->getLHS()->getType()->isIntegerType() &&
        (Binary->isAdditiveOp() || Binary->getOpcode() == BO_Mul || !isInvariant(E)))
        return bounded(arithmetic(Binary));
    if (const auto *Choice = dyn_cast<ConditionalOperator>(E); Choice && !isInvariant(E))
        return bounded(
            choose(Choice->getCond(), integer(Choice->getTrueExpr()), integer(Choice->getFalseExpr())));
    if (std::optional<Poly> Result =
            isa<CallExpr>(E) && !isInvariant(E) ? called(cast<CallExpr>(E)) : std::nullopt)
        return bounded(*Result);
    return unknown(E);
}

Poly Evaluator::arithmetic(const BinaryOperator *E) const {
    Poly Left = integer(E->getLHS()), Right = integer(E->getRHS());
    bool MayWrap = E->getType()->isUnsignedIntegerType() && !cannotWrap(Left, true);
    int64_t Constant = Right.constant().value_or(-1);
    bool IsShift = Constant >= 0 && Constant < 31;
    switch (E->getOpcode()) {
    case BO_Add:
        // In 32 bits, adding -1u subtracts.
        return Left + (U.Context.getIntWidth(E->getType()) == 32 && Constant > INT32_MAX
                           ? Right - (int64_t{1} << 32)
                           : Right);
    case BO_Sub:
        return Left - Right;
    case BO_Mul:
        return Left * Right;
    case BO_Shl:
        return IsShift ? Left * (int64_t{1} << Constant) : unknown(E);
    case BO_Shr:
        return IsShift && cannotWrap(Left, false) ? N.Pool.divide(Left, int64_t{1} << Constant) : unknown(E);
    case BO_Div:
        return MayWrap ? unknown(E) : N.Pool.divide(Left, Right);
    case BO_Rem:
        return N.Pool.remainder(Left, Right, MayWrap ? Atom::Residue : Atom::Remainder);
    case BO_And:
        // The last bit of `a ^ b` is that of `a + b`.
        if (const BinaryOperator *Bits = asBinary(E->getLHS()->IgnoreParenImpCasts(), BO_Xor);
            Bits && Constant == 1)
            Left = integer(Bits->getLHS()) + integer(Bits->getRHS());
        if (Constant > 0 && llvm::isMask_64(Constant) && Constant < INT32_MAX)
            return N.Pool.remainder(Left + (Constant + 1), Constant + 1, Atom::Residue);
        return unknown(E);
    default:
        return unknown(E);
    }
}

Poly Evaluator::choose(const Expr *Condition, const Poly &Then, const Poly &Else) const {
    const Expr *Load = Condition;
    Condition = Condition->IgnoreParenImpCasts();
    // Only its load shows whether an element changes in the nest.
    if (Condition->isLValue() && !variableOf(Condition))
        return N.Pool.select(Atom::IfZero, integer(Load), Else, Then);
    if (const Expr *Negated = operandOf(Condition, UO_LNot))
        return choose(Negated, Else, Then);
    const auto *Compare = dyn_cast<BinaryOperator>(Condition);
    if (!Compare || !Compare->isComparisonOp() || !Compare->getLHS()->getType()->isIntegerType())
        return N.Pool.select(Atom::IfZero, integer(Condition), Else, Then);
    Poly Left = integer(Compare->getLHS()), Right = integer(Compare->getRHS());
    // An unsigned side that goes below zero compares as huge.
    bool MayWrap = Compare->getLHS()->getType()->isUnsignedIntegerType() &&
                   llvm::any_of(std::array{Left, Right}, [](const Poly &Side) {
                       // A size less one wraps only where there is no element to name.
                       return Side.isInvariant() ? !cannotWrap(Side + 1, true) : !cannotWrap(Side, false);
                   });
    Poly Difference = MayWrap ? N.Pool.opaque(Current) : Left - Right;
    // `a != b`, `a < b` and `a <= b` are the other three with the arms exchanged.
    const bool IsNegated = asBinary(Compare, BO_NE, BO_LT, BO_LE);
    return N.Pool.select(Compare->isEqualityOp() ? Atom::IfZero : Atom::IfPositive,
                         asBinary(Compare, BO_GT, BO_LE) ? Difference - 1 : Difference,
                         IsNegated ? Else : Then, IsNegated ? Then : Else);
}

Address Evaluator::unspelt(Address Place) {
    Place.Element = nullptr;
    for (Subscript &S : Place.Subscripts)
        S.Source = nullptr;
    return Place;
}

void Evaluator::assign(const VarDecl *Variable, const Expr *Value) {
    bool Follows = Value && !writesOf(N.Scope).Addressed.count(Variable) && !Variable->isStaticLocal() &&
                   !anyPart(Value, storedBy);
    if (Variable->getType()->isIntegerType() && Follows) {
        Poly New = integer(Value);
        Known.Integers[Variable] = New;
    } else if (Variable->getType()->isPointerType() && Follows) {
        (Known.Pointers[Variable] = unspelt(pointer(Value))).IsFlat = true;
    } else {
        Known.Integers.erase(Variable);
        Known.Pointers.erase(Variable);
    }
}

void Evaluator::forget(const Stmt *Within) {
    forEachPart(Within, [&](const Stmt *S) {
        const VarDecl *Variable = variableOf(storedBy(S));
        if (!Variable || writesOf(N.Scope).Addressed.count(Variable))
            return;
        if (Variable->getType()->isIntegerType())
            Known.Integers[Variable] = N.Pool.opaque(Current);
        auto Pointer = Known.Pointers.find(Variable);
        if (Pointer == Known.Pointers.end())
            return;
        // A pointer that only moves stays in its object.
        if (asBinary(S, BO_Assign))
            Known.Pointers.erase(Pointer);
        else
            Pointer->second = offset(Pointer->second, N.Pool.opaque(Current), nullptr);
    });
}

} // namespace hpf
