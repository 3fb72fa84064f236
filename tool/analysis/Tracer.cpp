// The program's functions are followed through their bodies, and the library's by the extents in its table.
#include "analysis/Tracer.h"
#include "analysis/Confinement.h"
#include "program/LibraryTable.h"
#include <llvm/ADT/StringExtras.h>

using namespace clang;

namespace hpf {

const Expr *asWritten(const Expr *Argument) {
    Argument = Argument->IgnoreParenImpCasts();
    const auto *Cast = dyn_cast<CStyleCastExpr>(Argument);
    return Cast && Cast->getType()->isVoidPointerType() ? asWritten(Cast->getSubExpr()) : Argument;
}

/// If the pointer's only change is one `++` in each iteration of a counted loop that runs once: that loop.
static Loop loopThatSteps(const Unit &U, ArrayRef<const Stmt *> Changes) {
    std::vector<const Stmt *> Loops;
    const auto *Step = Changes.size() == 1 ? dyn_cast<UnaryOperator>(Changes[0]) : nullptr;
    for (const Stmt *S = Step; S; S = U.parentOf(S))
        if (isLoop(S))
            Loops.push_back(S);
    const Loop L = countedLoop(U, Loops.size() == 1 ? Loops[0] : nullptr);
    return L.Head.Index && !L.Head.Step && Step->isIncrementOp() &&
                   (U.isWithin(Step, L.For->getBody()) || U.isWithin(Step, L.For->getInc()))
               ? L
               : Loop();
}

/// The most steps that the pointer has made when it is used.
static Poly stepsBefore(const Unit &U, const Evaluator &Values, Loop L, const Stmt *Step, const Stmt *Use) {
    L.Bound = Values.integer(L.Head.Bound);
    const Poly Trips = (L.limit() - Values.integer(L.Head.First)) * L.direction() + 1;
    const Stmt *Statement = Step;
    while (isa<Expr>(U.parentOf(Statement)))
        Statement = U.parentOf(Statement);
    const bool IsEarlier = U.isWithin(Use, Step) ||
                           (U.isWithin(Use, L.For->getBody()) &&
                            (Statement == L.For->getInc() ||
                             U.Log.position(Use->getBeginLoc()) < U.Log.position(Statement->getBeginLoc())));
    return IsEarlier ? Trips - 1 : Trips;
}

/// The polynomial divided by the number, if that divides all its terms.
static std::optional<Poly> dividedExactly(const Poly &Value, int64_t Divisor) {
    Poly Quotient;
    for (const auto &[Product, Factor] : Value.Terms) {
        if (Factor % Divisor != 0)
            return std::nullopt;
        Quotient = Quotient + Poly(Product, Factor / Divisor);
    }
    return Quotient;
}

namespace {

/// The offsets that lead to where a pointer points. It moves along the last.
using Position = std::vector<Poly>;

class Tracer {
public:
    explicit Tracer(Nest &N) : N(N), U(N.U) {}

    std::vector<TouchedElement> Found;

    bool passed(const Evaluator &Values, const CallExpr *Call, unsigned Number, const Position &Start) {
        const bool Stores = N.P.Calls.of(Call).WrittenParameters.count(Number);
        if (libraryFunction(Call->getDirectCallee()))
            return passedToLibrary(Values, Call, Number, {Start, Stores});
        const FunctionDecl *Callee = Values.definitionOf(Call);
        if (!Callee || Callee->isVariadic() || !Values.takesAsItIs(Call, Number))
            return false;
        const VarDecl *Parameter = Callee->getParamDecl(Number);
        if (!Parameter->getType()->getPointeeType()->isArrayType() && staysInElement(U, Parameter))
            return add({Start, Stores});
        Frame Own{Values.enter(Call), {}};
        const Stmt *Body = Callee->getBody();
        return !anyPart(Body, llvm::IsaPred<LabelStmt>) && follow(Own, Parameter, Start) &&
               Own.Values.visitCallee(Body, Body, [&](const Stmt *S) { return visit(Own, S); });
    }

private:
    struct Pointer {
        Position Start;
        Loop Steps; ///< Has an index if the pointer advances by `Step` in each of its iterations.
        const Stmt *Step;
    };
    /// One call of one function.
    struct Frame {
        Evaluator Values;
        std::map<const VarDecl *, Pointer> Pointers;
    };

    bool add(TouchedElement New) {
        if (llvm::none_of(Found, [&](const TouchedElement &Known) {
                return Known.Stores == New.Stores && Known.Offsets == New.Offsets;
            }))
            Found.push_back(std::move(New));
        return true;
    }

    bool follow(Frame &Own, const VarDecl *Variable, const Position &Start) const {
        std::vector<const Stmt *> Changes;
        for (const Stmt *Name : U.namesOf(Variable))
            if (!loadedBy(U.userOf(Name)))
                Changes.push_back(U.userOf(Name));
        const Loop Steps = loopThatSteps(U, Changes);
        return (Changes.empty() || Steps.Head.Index) &&
               Own.Pointers
                   .try_emplace(Variable, Pointer{Start, Steps, Changes.empty() ? nullptr : Changes[0]})
                   .second;
    }

    bool visit(Frame &Own, const Stmt *S) {
        const auto Known = Own.Pointers.find(variableAt(S));
        if (Known == Own.Pointers.end())
            return true;
        const auto *Value = cast<Expr>(U.userOf(S));
        Position At = Known->second.Start;
        At.back() = At.back() + (operandOf(Value, UO_PreInc) ? 1 : 0);
        if (const auto &[Start, Steps, Step] = Known->second; Step) {
            std::vector<Poly> Made{0, stepsBefore(U, Own.Values, Steps, Step, S)};
            // The loop may have no trips.
            Made.resize(U.isWithin(S, Steps.For->getBody()) ? 2 : 4);
            At.back() = At.back() + N.Pool.opaque(Own.Values.Current, Made);
        }
        bool IsFollowed = true;
        if (!storedBy(Value) || !U.isDiscarded(Value))
            forEachUse(U, Value, [&](const PointerUse &Use) { IsFollowed &= used(Own, Use, At); });
        return IsFollowed;
    }

    /// The pointer may be offset and subscripted. Then it is passed on or copied, or it leads to an element
    /// whose parts are only read or written.
    bool used(Frame &Own, const PointerUse &Use, Position At) {
        const bool Stores = Use.Kind == PointerUse::Stores;
        bool IsArray = false; // Then it decays, unless its address is taken.
        for (const auto &[Number, Step] : llvm::enumerate(Use.Path)) {
            if (IsArray && !operandOf(Step, UO_AddrOf))
                At.emplace_back();
            IsArray = Step->getType()->isArrayType();
            if (isa<MemberExpr>(Step))
                return Use.accesses() &&
                       llvm::all_of(Use.Path.drop_front(Number),
                                    llvm::IsaPred<MemberExpr, ArraySubscriptExpr>) &&
                       add({At, Stores});
            const BinaryOperator *Sum = asBinary(Step, BO_Add, BO_Sub);
            if (const auto *Element = dyn_cast<ArraySubscriptExpr>(Step))
                At.back() = At.back() + Own.Values.integer(Element->getIdx());
            else if (Sum && !Sum->getType()->isVoidPointerType())
                At.back() = At.back() + Own.Values.integer(Sum->getLHS()->getType()->isPointerType()
                                                               ? Sum->getRHS()
                                                               : Sum->getLHS()) *
                                            (Sum->getOpcode() == BO_Sub ? -1 : 1);
            else if (!operandOf(Step, UO_Deref) && !operandOf(Step, UO_AddrOf) &&
                     !(isa<CStyleCastExpr>(Step) && Step->getType()->isVoidPointerType()))
                return false;
        }
        if (IsArray)
            At.emplace_back();
        if (Use.Kind == PointerUse::Passes)
            return passed(Own.Values, cast<CallExpr>(Use.User), Use.Number, At);
        if (Use.Kind == PointerUse::Copies)
            return isa<DeclStmt>(Use.User) && keepsType(Use) && follow(Own, Use.Copy, At);
        return Use.accesses() && add({At, Stores});
    }

    bool keepsType(const PointerUse &Use) const {
        Qualifiers Ignored;
        auto pointee = [&](QualType Type) {
            return U.Context.getUnqualifiedArrayType(subscripted(Type, 1), Ignored);
        };
        return U.Context.typesAreCompatible(pointee(asWritten(Use.Operand)->getType()),
                                            pointee(Use.Copy->getType()));
    }

    /// Whether the length of a variable array still has its value, and its names their meaning.
    bool isStillValid(const Expr *Length) const {
        const FunctionDecl *Function = U.functionAround(Length);
        Function = Function ? Function : N.Mark.Function;
        return !anyPart(Length, [&](const Stmt *S) {
            const VarDecl *Variable = variableAt(S);
            if (!Variable)
                return isa<CallExpr>(S) || storedBy(S) || (loadedBy(S) && !variableOf(loadedBy(S)));
            auto hides = [&](const Decl *Other) {
                return Other != Variable && isa<NamedDecl>(Other) &&
                       cast<NamedDecl>(Other)->getDeclName() == Variable->getDeclName();
            };
            return !Variable->hasLocalStorage() || Variable->getDeclContext() != Function ||
                   llvm::any_of(Function->decls(), hides) || changes(Function->getBody(), Variable);
        });
    }

    Poly sizeOf(const Evaluator &Values, QualType Type) const {
        if (Type->isConstantSizeType())
            return U.Context.getTypeSizeInChars(Type).getQuantity();
        return lengthOf(Values, Type) * sizeOf(Values, subscripted(Type, 1));
    }

    Poly lengthOf(const Evaluator &Values, QualType Array) const {
        if (const ConstantArrayType *Fixed = U.Context.getAsConstantArrayType(Array))
            return Fixed->getSExtSize();
        const VariableArrayType *Variable = U.Context.getAsVariableArrayType(Array);
        const Expr *Length = Variable ? Variable->getSizeExpr() : nullptr;
        return Length && isStillValid(Length) ? Values.integer(Length) : N.Pool.opaque(Values.Current);
    }

    /// Unlike the evaluator, it takes the size of a variable array apart.
    Poly numberOf(const Evaluator &Values, const Expr *E) const {
        const Expr *Bare = E->IgnoreParenImpCasts();
        if (const BinaryOperator *Product = asBinary(Bare, BO_Mul);
            Product && Bare->getType()->isIntegerType())
            return numberOf(Values, Product->getLHS()) * numberOf(Values, Product->getRHS());
        const auto *Size = dyn_cast<UnaryExprOrTypeTraitExpr>(Bare);
        if (!Size || Size->getKind() != UETT_SizeOf || !Size->getTypeOfArgument()->isVariableArrayType())
            return Values.integer(E);
        const Poly Bytes = sizeOf(Values, Size->getTypeOfArgument());
        return Bytes.hasOpaque() ? Values.integer(E) : Bytes;
    }

    /// For an extent that is a constant, or a product of arguments.
    std::optional<Poly> bytesBehind(const Evaluator &Values, const CallExpr *Call, unsigned Number) const {
        if (const std::optional<int64_t> Bytes = constantExtent(Call, Number))
            return *Bytes;
        const LibraryFunction &Entry = *libraryFunction(Call->getDirectCallee());
        Poly Bytes = 1;
        for (const StringRef Name : llvm::split(Entry.parameter(Number).Extent, " * ")) {
            const size_t Factor =
                llvm::find_if(Entry.Parameters,
                              [&](const LibraryParameter &Each) { return Each.Name == Name; }) -
                Entry.Parameters.begin();
            if (Factor >= std::min<size_t>(Entry.Parameters.size(), Call->getNumArgs()) ||
                !Call->getArg(Factor)->getType()->isIntegerType() || anyPart(Call, storedBy))
                return std::nullopt;
            Bytes = Bytes * numberOf(Values, Call->getArg(Factor));
        }
        return Bytes;
    }

    /// Bytes that do not fill whole rows go to the last subscript, which may then leave its row.
    bool passedToLibrary(const Evaluator &Values, const CallExpr *Call, unsigned Number, TouchedElement New) {
        const FunctionDecl *Callee = Call->getDirectCallee();
        QualType Item = subscripted(asWritten(Call->getArg(Number))->getType(), 1);
        if (!hasEffect(Callee, LibraryFunction::Computes) || !isFromSystem(Callee) ||
            Item->isIncompleteType() || (Call->getType()->isPointerType() && !U.isDiscarded(Call)))
            return false;
        const std::optional<Poly> Bytes = bytesBehind(Values, Call, Number);
        if (!Bytes || Bytes->constant().value_or(1) <= 0)
            return false;
        auto below = [&](const Poly &Count) {
            return Count == 1 ? Poly() : N.Pool.opaque(Values.Current, {0, Count - 1});
        };
        for (std::optional<Poly> Count; !Count; Item = subscripted(Item, 1)) {
            const int64_t Size = sizeOf(Values, Item).constant().value_or(0);
            Count = Size > 0 ? dividedExactly(*Bytes, Size) : std::nullopt;
            if (!Count && !Item->isArrayType()) {
                if (Size <= 0)
                    return false;
                Count = N.Pool.divide(*Bytes + (Size - 1), Size);
            }
            if (!Count) {
                New.Offsets.emplace_back();
                continue;
            }
            New.Offsets.back() = New.Offsets.back() + below(*Count);
            for (QualType Row = Item; Row->isArrayType(); Row = subscripted(Row, 1))
                New.Offsets.push_back(below(lengthOf(Values, Row)));
        }
        return add(std::move(New));
    }

    Nest &N;
    const Unit &U;
};

} // namespace

std::optional<std::vector<TouchedElement>> touchesOf(Nest &N, const Evaluator &Values, const CallExpr *Call,
                                                     unsigned Number) {
    Tracer Trace(N);
    if (!Trace.passed(Values, Call, Number, Position(1)))
        return std::nullopt;
    return std::move(Trace.Found);
}

} // namespace hpf
