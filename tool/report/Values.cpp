// Evaluates integer expressions by following variables to their definitions.
#include "report/Values.h"
#include <llvm/Support/CheckedArithmetic.h>
#include <llvm/Support/SaveAndRestore.h>

using namespace clang;

namespace hpf {

constexpr int64_t Largest = int64_t{1} << 40, SmallestSize = 16;
constexpr unsigned Deepest = 32;

static std::optional<int64_t> bounded(std::optional<int64_t> Value) {
    return Value && *Value >= -Largest && *Value <= Largest ? Value : std::nullopt;
}

static std::optional<int64_t> times(std::optional<int64_t> A, std::optional<int64_t> B) {
    return A && B ? bounded(llvm::checkedMul(*A, *B)) : std::nullopt;
}

const ValueDecl *declarationNamed(const Expr *E) {
    E = E->IgnoreParenCasts();
    return calleeOf(E) ? calleeOf(E)->getCanonicalDecl() : variableOrMemberOf(E);
}

Values::Values(const Program &P) : P(P) {
    for (const Directive &D : P.All) {
        const Expr *Bound = D.marksLoop() && D.Loop ? parseHeader(D.Loop).Bound : nullptr;
        if (int64_t Size = Bound ? bounded(constantOf(Bound, P.U.Context)).value_or(0) : 0;
            Size >= SmallestSize) {
            UnknownSize = Size;
            break;
        }
    }
    for (const FunctionDecl *Function : P.U.Functions)
        if (Function->isMain() && !Function->param_empty())
            Known[Function->getParamDecl(0)] = 1;
}

/// A zero usually stands in until the real value is read.
int64_t Values::usual(const ValueDecl *D) {
    if (auto [Entry, IsNew] = Known.try_emplace(D, Fallback); !IsNew)
        return Entry->second;
    llvm::SaveAndRestore Deeper(Depth, Depth + 1);
    for (const Binding &Each : Depth < Deepest ? P.U.bindingsOf(D) : ArrayRef<Binding>())
        if (std::optional<int64_t> Value = Each.Value ? evaluate(Each.Value) : 0; Value.value_or(0) != 0)
            return Known[D] = *Value;
    return Fallback;
}

std::optional<int64_t> Values::middle(const ValueDecl *Index, const Expr *Use) {
    llvm::SaveAndRestore Deeper(Depth, Depth + 1);
    for (const Stmt *Inner = Use; Inner && Depth < Deepest; Inner = P.U.parentOf(Inner)) {
        const auto *For = dyn_cast_or_null<ForStmt>(P.U.parentOf(Inner));
        Header Head = For && For->getBody() == Inner ? parseHeader(For) : Header();
        if (Head.Index != Index)
            continue;
        std::optional<int64_t> First = evaluate(Head.First), Bound = evaluate(Head.Bound),
                               Step = Head.Step ? evaluate(Head.Step) : 1;
        if (First && Bound && Step.value_or(0) != 0)
            return *First + (*Bound - *First) / 2 / *Step * *Step;
    }
    return std::nullopt;
}

std::optional<int64_t> Values::named(const ValueDecl *D, const Expr *Use) {
    if (!D || !D->getType()->isIntegerType())
        return std::nullopt;
    std::optional<int64_t> Middle = middle(D, Use);
    int64_t Value = Middle ? *Middle : usual(D);
    if (Depth == 0)
        Assumed[isa<OpaqueValueExpr>(Use) ? D->getName().str() : describe(Use, P.U.Context)] =
            std::to_string(Value);
    return Value;
}

std::optional<int64_t> Values::binary(const BinaryOperator *E) {
    std::optional<int64_t> Left = evaluate(E->getLHS()), Right = evaluate(E->getRHS());
    if (!Left || !Right)
        return std::nullopt;
    int64_t A = *Left, B = *Right;
    if (E->isComparisonOp())
        return A == B ? asBinary(E, BO_EQ, BO_LE, BO_GE) != nullptr
                      : asBinary(E, BO_NE, A < B ? BO_LT : BO_GT, A < B ? BO_LE : BO_GE) != nullptr;
    bool IsShift = B >= 0 && B < 63;
    switch (E->getOpcode()) {
    case BO_Add:
        return bounded(A + B);
    case BO_Sub:
        return bounded(A - B);
    case BO_Mul:
        return times(A, B);
    case BO_Div:
        return B ? std::optional(A / B) : std::nullopt;
    case BO_Rem:
        return B ? std::optional(A % B) : std::nullopt;
    case BO_Shl:
        return IsShift ? times(A, int64_t{1} << B) : std::nullopt;
    case BO_Shr:
        return IsShift ? std::optional(A >> B) : std::nullopt;
    case BO_And:
        return A & B;
    case BO_LAnd:
        return A && B;
    case BO_LOr:
        return A || B;
    default:
        return std::nullopt;
    }
}

std::optional<int64_t> Values::evaluate(const Expr *E) {
    E = E->IgnoreParenCasts();
    if (isa<OpaqueValueExpr>(E)) {
        if (!Current || !Current->StandIns.count(E))
            return std::nullopt;
        const NamedDecl *Sibling = Current->StandIns.at(E).Decl;
        return Sibling ? named(dyn_cast<ValueDecl>(Sibling), E) : DummyValue;
    }
    if (!E->getType()->isIntegerType())
        return std::nullopt;
    if (const auto *Binary = dyn_cast<BinaryOperator>(E))
        if (std::optional<int64_t> Value = binary(Binary))
            return Value;
    if (const Expr *Negated = operandOf(E, UO_Minus))
        return times(evaluate(Negated), -1);
    if (const auto *Choice = dyn_cast<ConditionalOperator>(E)) {
        std::optional<int64_t> Test = evaluate(Choice->getCond());
        return evaluate(Test.value_or(0) ? Choice->getTrueExpr() : Choice->getFalseExpr());
    }
    if (std::optional<int64_t> Constant = isa<BinaryOperator>(E) ? std::nullopt : constantOf(E, P.U.Context))
        return bounded(Constant);
    if (const auto *Size = dyn_cast<UnaryExprOrTypeTraitExpr>(E); Size && Size->getKind() == UETT_SizeOf)
        return sizeOf(Size->getTypeOfArgument());
    const ValueDecl *Named = declarationNamed(E);
    if (Named && Named->getName() == "hpf_number_of_processors")
        return P.U.Opts.Processors;
    return named(Named, E);
}

std::optional<int64_t> Values::of(const Expr *E, int64_t Unknown) {
    llvm::SaveAndRestore Guess(Fallback, Unknown);
    return evaluate(E);
}

std::optional<int64_t> Values::of(const Directive &D, const Operand &O, int64_t Unknown, int64_t Dummy) {
    llvm::SaveAndRestore Inside(Current, &D);
    DummyValue = Dummy;
    return of(O.Value, Unknown);
}

std::optional<int64_t> Values::atom(const Atom &A, int64_t Unknown) {
    if (A.Kind == Atom::Invariant)
        return of(A.Source, Unknown);
    if (A.Kind == Atom::Index || A.Kind == Atom::Opaque)
        return std::nullopt;
    std::optional<int64_t> First = of(A.Operands[0], Unknown);
    if (First && (A.Kind == Atom::IfZero || A.Kind == Atom::IfPositive))
        return of(A.Operands[(A.Kind == Atom::IfZero ? *First == 0 : *First >= 0) ? 1 : 2], Unknown);
    int64_t Divisor = First ? of(A.Operands[1], Unknown).value_or(0) : 0;
    if (Divisor == 0)
        return std::nullopt;
    return A.Kind == Atom::Divide ? *First / Divisor : *First % Divisor;
}

std::optional<int64_t> Values::of(const Poly &Value, int64_t Unknown) {
    std::optional<int64_t> Sum = 0;
    for (const auto &[Product, Factor] : Value.Terms) {
        std::optional<int64_t> Term = bounded(Factor);
        for (const Atom *A : Product)
            Term = times(Term, atom(*A, Unknown));
        Sum = Sum && Term ? bounded(*Sum + *Term) : std::nullopt;
    }
    return Sum;
}

std::optional<int64_t> Values::extentOf(QualType Type) {
    if (const ConstantArrayType *Fixed = P.U.Context.getAsConstantArrayType(Type))
        return bounded(Fixed->getSExtSize());
    const VariableArrayType *Varying = P.U.Context.getAsVariableArrayType(Type);
    return Varying && Varying->getSizeExpr() ? of(Varying->getSizeExpr(), UnknownSize) : std::nullopt;
}

std::optional<int64_t> Values::sizeOf(QualType Type) {
    if (const ArrayType *Array = P.U.Context.getAsArrayType(Type))
        return times(extentOf(Type), sizeOf(Array->getElementType()));
    if (Type->isIncompleteType() || Type->isFunctionType())
        return std::nullopt;
    return P.U.Context.getTypeSizeInChars(Type).getQuantity();
}

} // namespace hpf
