// Follows a pointer from each place that names it to the loads, stores and calls that it ends in.
#include "program/LibraryTable.h"
#include "program/Program.h"

using namespace clang;

namespace hpf {
namespace {

// While a pointer is followed, a span is a closed range: of an integer's values, or of the pointer's offsets.

Span exactly(int64_t Value) { return {Span::Bounded, {Value, 0}, {Value, 0}}; }

bool isModest(const Span &S) {
    constexpr int64_t Largest = int64_t{1} << 30;
    return llvm::all_of(std::array{S.Low.Constant, S.Low.Scale, S.High.Constant, S.High.Scale},
                        [](int64_t Value) { return -Largest <= Value && Value <= Largest; });
}

/// The result of an operation that has no bounds.
Span unbounded(const Span &A, const Span &B = {}) { return {std::max({A.Kind, B.Kind, Span::Unbounded})}; }

/// From the low end of one to the high end of the other.
Span between(const Span &A, const Span &B) {
    const int Low = A.Low.Scale ? A.Parameter : -1, High = B.High.Scale ? B.Parameter : -1;
    if (A.Kind != Span::Bounded || B.Kind != Span::Bounded || (Low >= 0 && High >= 0 && Low != High))
        return unbounded(A, B);
    return {Span::Bounded, A.Low, B.High, std::max(Low, High)};
}

Span operator+(const Span &A, const Span &B) {
    if (A.Kind != Span::Bounded || B.Kind != Span::Bounded || !isModest(A) || !isModest(B) ||
        (A.Parameter >= 0 && B.Parameter >= 0 && A.Parameter != B.Parameter))
        return unbounded(A, B);
    return {Span::Bounded,
            {A.Low.Constant + B.Low.Constant, A.Low.Scale + B.Low.Scale},
            {A.High.Constant + B.High.Constant, A.High.Scale + B.High.Scale},
            std::max(A.Parameter, B.Parameter)};
}

Span operator*(const Span &A, const Span &B) {
    auto isNumber = [](const Span &S) { return S.isConstant() && S.Low == S.High; };
    if (isNumber(A) && !isNumber(B))
        return B * A;
    if (isNumber(B) && B.Low.Constant == 0)
        return B;
    if (!isNumber(B) || A.Kind != Span::Bounded || !isModest(A) || !isModest(B))
        return unbounded(A, B);
    const int64_t Factor = B.Low.Constant;
    const Bound One{A.Low.Constant * Factor, A.Low.Scale * Factor};
    const Bound Other{A.High.Constant * Factor, A.High.Scale * Factor};
    return {Span::Bounded, Factor > 0 ? One : Other, Factor > 0 ? Other : One, A.Parameter};
}

class Follower {
public:
    /// `Arguments` are the values of the function's integer parameters.
    Follower(const Program &P, const FunctionDecl *Function, std::vector<Span> Arguments, unsigned Depth,
             Spans &Result)
        : P(P), U(P.U), Function(Function), Body(Function->getBody()), Arguments(std::move(Arguments)),
          Depth(Depth), Result(Result) {}

    void followVariable(const VarDecl *Variable, const Span &Start) {
        const Span Offset =
            !Variable->getType()->isArrayType() && changes(Body, Variable) ? unbounded(Start) : Start;
        forEachUse(U, Variable, [&](const PointerUse &Use) { add(Use, Offset); }, Body);
        forEachPart(Variable->hasGlobalStorage() ? Body : nullptr, [&](const Stmt *S) {
            const auto *Call = dyn_cast<CallExpr>(S);
            if (!Call || !P.Calls.of(Call).Statics.count(Variable))
                return;
            if (std::optional<Follower> Inner = enter(Call))
                Inner->followVariable(Variable, Offset);
            else
                escape(Offset);
        });
    }

private:
    Span sizeOf(QualType Type) const {
        if (Type->isVoidType())
            return exactly(1);
        return Type->isIncompleteType() || Type->isFunctionType() || !Type->isConstantSizeType()
                   ? unbounded({})
                   : exactly(U.Context.getTypeSizeInChars(Type).getQuantity());
    }

    void touch(const Span &Offset, const Span &Size, bool Writes) {
        Span New = between(Offset, Offset + Size);
        New = isModest(New) ? New : unbounded(New);
        New.Writes = Writes;
        if (llvm::none_of(Result.All, [&](const Span &S) {
                return std::tie(S.Kind, S.Low, S.High, S.Parameter, S.Writes) ==
                       std::tie(New.Kind, New.Low, New.High, New.Parameter, New.Writes);
            }))
            Result.All.push_back(New);
    }

    void escape(const Span &Offset, bool Writes = true) {
        touch(Offset, unbounded({}), Writes);
        Result.LoadsPointers = true;
    }

    /// The values of a counted loop's index in its body.
    std::optional<Span> indexAt(const Stmt *Use, const VarDecl *Variable, unsigned Level) const {
        for (const Stmt *S = Use; U.parentOf(S); S = U.parentOf(S)) {
            const auto *For = dyn_cast<ForStmt>(U.parentOf(S));
            if (!For || For->getBody() != S || parseHeader(For).Index != Variable)
                continue;
            const Loop L = countedLoop(U, For);
            if (!L.Head.Index || !U.addressesOf(Variable).empty() || !U.gotosIn(Function).empty())
                return std::nullopt;
            const bool IsStrict = L.Head.Relation == BO_LT || L.Head.Relation == BO_GT;
            const Span First = integer(L.Head.First, Level);
            const Span Last = integer(L.Head.Bound, Level) + exactly(IsStrict ? -L.direction() : 0);
            return L.direction() > 0 ? between(First, Last) : between(Last, First);
        }
        return std::nullopt;
    }

    Span variable(const Expr *Use, const VarDecl *Variable, unsigned Level) const {
        if (!Variable->hasLocalStorage())
            return unbounded({});
        if (std::optional<Span> Index = indexAt(Use, Variable, Level))
            return *Index;
        const auto *Parameter = dyn_cast<ParmVarDecl>(Variable);
        const Span First = Parameter             ? Arguments[Parameter->getFunctionScopeIndex()]
                           : Variable->getInit() ? integer(Variable->getInit(), Level)
                                                 : unbounded({});
        if (!changes(Body, Variable))
            return First;
        const bool TakesData = llvm::any_of(U.bindingsOf(Variable), [](const Binding &Each) {
            return storedBy(Each.At) && anyPart(Each.At, isData);
        });
        return TakesData ? Span{Span::FromData} : unbounded(First);
    }

    /// Members are taken for sizes, as `m` is in `grid->m`.
    static bool isData(const Stmt *S) {
        return isa<ArraySubscriptExpr>(S) || (isa<Expr>(S) && cast<Expr>(S)->getType()->isFloatingType()) ||
               (loadedBy(S) && isa<UnaryOperator>(loadedBy(S))) || (storedBy(S) && !variableOf(storedBy(S)));
    }

    Span integer(const Expr *E, unsigned Level = 0) const {
        constexpr unsigned Deepest = 8;
        E = E->IgnoreParens();
        if (std::optional<int64_t> Value = constantOf(E, U.Context))
            return exactly(*Value);
        if (isData(E) || Level > Deepest)
            return {Span::FromData};
        if (const VarDecl *Variable = variableOf(loadedBy(E)))
            return variable(E, Variable, Level + 1);
        if (const auto *Cast = dyn_cast<CastExpr>(E);
            Cast && Cast->getCastKind() == CK_IntegralCast && U.Context.getIntWidth(E->getType()) >= 32)
            return integer(Cast->getSubExpr(), Level);
        if (const auto *Binary = dyn_cast<BinaryOperator>(E); Binary && !Binary->isAssignmentOp()) {
            const Span Left = integer(Binary->getLHS(), Level), Right = integer(Binary->getRHS(), Level);
            if (Binary->isAdditiveOp() && Binary->getLHS()->getType()->isIntegerType())
                return Left + Right * exactly(Binary->getOpcode() == BO_Sub ? -1 : 1);
            // Iterations may meet at a remainder, as they may at an index from memory.
            if (Binary->getOpcode() == BO_Rem || Binary->getOpcode() == BO_And)
                return {Span::FromData};
            return Binary->getOpcode() == BO_Mul ? Left * Right : unbounded(Left, Right);
        }
        Span Value = unbounded({});
        for (const Stmt *Part : evaluatedChildren(E))
            Value = unbounded(Value, isa<Expr>(Part) ? integer(cast<Expr>(Part), Level) : Span());
        return Value;
    }

    std::optional<Follower> enter(const CallExpr *Call) const {
        constexpr unsigned Deepest = 4;
        const FunctionDecl *Callee = definitionCalledBy(Call);
        if (!Callee || Depth == Deepest || Callee == Function || Callee->getNumParams() != Call->getNumArgs())
            return std::nullopt;
        std::vector<Span> Values;
        for (const Expr *Argument : Call->arguments())
            Values.push_back(Argument->getType()->isIntegerType() ? integer(Argument) : unbounded({}));
        return Follower(P, Callee, std::move(Values), Depth + 1, Result);
    }

    void pass(const CallExpr *Call, unsigned Number, const Span &Offset) {
        if (std::optional<Follower> Inner = enter(Call))
            return Inner->followVariable(Inner->Function->getParamDecl(Number), Offset);
        const bool Writes = P.Calls.of(Call).WrittenParameters.count(Number);
        std::optional<int64_t> Size = constantExtent(Call, Number);
        if (!Size || !isFromSystem(Call->getDirectCallee()))
            return escape(Offset, Writes);
        touch(Offset, exactly(*Size), Writes);
        if (Call->getType()->isPointerType())
            forEachUse(U, Call, [&](const PointerUse &Use) { add(Use, unbounded({})); });
    }

    /// A subscript stays in an array that is part of something larger, unless that is a struct's open end.
    Span subscript(const ArraySubscriptExpr *Element, const Span &Offset) const {
        const Span Size = sizeOf(Element->getType());
        const Span Moved = Offset + integer(Element->getIdx()) * Size;
        const Expr *Base = Element->getBase()->IgnoreParenImpCasts();
        const ConstantArrayType *Array = U.Context.getAsConstantArrayType(Base->getType());
        if (Moved.Kind == Span::Bounded || !Array || isa<DeclRefExpr>(Base) || Array->getSize().ule(1))
            return Moved;
        return between(Offset, Offset + sizeOf(Base->getType()) + Size * exactly(-1));
    }

    void add(const PointerUse &Use, Span Offset) {
        for (const Expr *Step : Use.Path) {
            const auto *Member = dyn_cast<MemberExpr>(Step);
            if (const auto *Element = dyn_cast<ArraySubscriptExpr>(Step)) {
                Offset = subscript(Element, Offset);
            } else if (const BinaryOperator *Sum = asBinary(Step, BO_Add, BO_Sub)) {
                const Span Amount =
                    integer(Sum->getLHS()->getType()->isPointerType() ? Sum->getRHS() : Sum->getLHS());
                Offset = Offset + Amount * sizeOf(Sum->getType()->getPointeeType()) *
                                      exactly(Sum->getOpcode() == BO_Sub ? -1 : 1);
            } else if (Member && Member->refersToBitField()) {
                const QualType Record = Member->getBase()->getType();
                return touch(Offset, sizeOf(Member->isArrow() ? Record->getPointeeType() : Record),
                             Use.Kind != PointerUse::Loads);
            } else if (Member) {
                const auto Bits = static_cast<int64_t>(U.Context.getFieldOffset(Member->getMemberDecl()));
                Offset = Offset + exactly(U.Context.toCharUnitsFromBits(Bits).getQuantity());
            }
        }
        if (Use.accesses()) {
            Result.LoadsPointers |= holdsPointer(Use.Operand->getType());
            touch(Offset, sizeOf(Use.Operand->getType()), Use.Kind == PointerUse::Stores);
        } else if (Use.Kind == PointerUse::Passes) {
            pass(cast<CallExpr>(Use.User), Use.Number, Offset);
        } else if (Use.Kind == PointerUse::Copies && isa<DeclStmt>(Use.User) &&
                   !mentions(Use.Copy->getInit(), Use.Copy)) {
            followVariable(Use.Copy, Offset);
        } else if (Use.Kind == PointerUse::Returns && Depth == 0) {
            touch(Offset, exactly(1), false);
        } else if (Use.Kind != PointerUse::Tests) {
            escape(Offset);
        }
    }

    const Program &P;
    const Unit &U;
    const FunctionDecl *Function;
    const Stmt *Body;
    std::vector<Span> Arguments;
    unsigned Depth;
    Spans &Result;
};

} // namespace

Loop countedLoop(const Unit &U, const Stmt *S) {
    Loop L;
    L.For = dyn_cast_or_null<ForStmt>(S);
    const Header &Head = L.Head = L.For ? parseHeader(L.For) : Header();
    if (!Head.Index || Head.Relation == BO_NE || !Head.Index->hasLocalStorage() ||
        mentions(Head.First, Head.Index) || changes(L.For->getBody(), Head.Index))
        return {};
    const int64_t Step = Head.Step ? constantOf(Head.Step, U.Context).value_or(0) : 1;
    return (Head.Subtracts ? -Step : Step) * L.direction() > 0 ? L : Loop();
}

Spans spansOf(const Program &P, const FunctionDecl *Function, const VarDecl *Root) {
    std::vector<Span> Arguments;
    for (unsigned Number = 0; Number < Function->getNumParams(); ++Number)
        Arguments.push_back({Span::Bounded, {0, 1}, {0, 1}, static_cast<int>(Number)});
    Spans Result;
    Follower(P, Function, std::move(Arguments), 0, Result).followVariable(Root, exactly(0));
    return Result;
}

} // namespace hpf
