// Reads the extents behind a pointer from its shape, its allocation or its type.
#include "analysis/Evaluator.h"
#include "passes/Extents.h"
#include "program/LibraryCalls.h"

using namespace clang;

namespace hpf {
namespace {

class Reader {
public:
    Reader(Nest &N, const VarDecl *Pointer) : N(N), U(N.U), Pointer(Pointer), Values(N) {}

    /// Each gives bytes.
    std::optional<Poly> byShape(unsigned Level, unsigned Depth) {
        const Mapping *M = N.P.Maps.find(Pointer);
        if (!M || !M->Shape || M->Shape.E->Dims.size() < Depth)
            return std::nullopt;
        const ArrayRef<Dimension> Dims = ArrayRef(M->Shape.E->Dims).drop_front(Level);
        Poly Bytes = sizeOf(U.Context.getBaseElementType(subscripted(Pointer->getType(), Level + 1)));
        for (const Dimension &Dim : Level + 1 < Depth ? Dims.take_front() : Dims)
            Bytes = Bytes * Values.integer(Dim.Value->Value);
        return ifItHolds(Bytes, M->Shape.D->Tokens.Begin);
    }

    std::optional<Poly> byAllocation(unsigned Level) {
        Earliest = UINT_MAX;
        const std::optional<Poly> Bytes = ofVariable(Pointer, Level, Values, 0);
        return Bytes ? ifItHolds(*Bytes, Earliest) : std::nullopt;
    }

    std::optional<Stretch> byType() {
        const auto *Parameter = dyn_cast<ParmVarDecl>(Pointer);
        const ArrayType *Array =
            U.Context.getAsArrayType(Parameter ? Parameter->getOriginalType() : Pointer->getType());
        const auto *Varying = dyn_cast_or_null<VariableArrayType>(Array);
        const auto *Fixed = dyn_cast_or_null<ConstantArrayType>(Array);
        std::optional<Poly> Count;
        if (Varying && Varying->getSizeExpr())
            Count = ifItHolds(Values.integer(Varying->getSizeExpr()), U.Log.position(Pointer->getLocation()));
        else if (Fixed && Fixed->getZExtSize() > 1)
            Count = static_cast<int64_t>(Fixed->getZExtSize());
        return Count && !changes(N.Mark.Function->getBody(), Pointer)
                   ? std::optional(Stretch{{{0, *Count - 1}}})
                   : std::nullopt;
    }

    /// Whether it is null, or as malloc has returned it.
    bool startsHeapBlock(const Expr *E, unsigned Nesting = 0) const {
        const Objects Behind = pointsTo(U, E, Through::File);
        return Nesting < Deepest && Behind.AreAll && Behind.IsAtStart && Behind.Variables.empty() &&
               llvm::all_of(
                   Behind.Calls,
                   [&](const CallExpr *Call) {
                       const FunctionDecl *Helper = definitionCalledBy(Call);
                       return isHeapCall(Call) ||
                              (Helper && llvm::all_of(U.bindingsOf(Helper), [&](const Binding &B) {
                                   return startsHeapBlock(B.Value, Nesting + 1);
                               }));
                   });
    }

private:
    static constexpr unsigned Deepest = 6;

    Poly sizeOf(QualType Type) const {
        return Type->isIncompleteType() || !Type->isConstantSizeType()
                   ? N.Pool.opaque(nullptr)
                   : U.Context.getTypeSizeInChars(Type).getQuantity();
    }

    /// What all values but null pointers agree on.
    std::optional<Poly> agreed(ArrayRef<Binding> All,
                               llvm::function_ref<std::optional<Poly>(const Binding &)> Size) {
        std::optional<Poly> Result;
        for (const Binding &Each : All) {
            if (Each.Value && U.isNull(Each.Value))
                continue;
            const std::optional<Poly> Own = Each.Value ? Size(Each) : std::nullopt;
            if (!Own || (Result && *Own != *Result))
                return std::nullopt;
            Result = Own;
        }
        return Result;
    }

    std::optional<Poly> ofValue(const Expr *E, unsigned Level, const Evaluator &In, unsigned Nesting) {
        E = E->IgnoreParenCasts();
        const auto *Call = dyn_cast<CallExpr>(E);
        if (Nesting == Deepest)
            return std::nullopt;
        if (const VarDecl *Variable = variableOf(E))
            return ofVariable(Variable, Level, In, Nesting + 1);
        if (isHeapCall(E) && Level == 0 && Call->getNumArgs() > 0) {
            const Poly Last = In.integer(Call->getArg(Call->getNumArgs() - 1));
            return calleeName(E) == "calloc" ? Last * In.integer(Call->getArg(0)) : Last;
        }
        const FunctionDecl *Helper = definitionCalledBy(E);
        if (!Helper)
            return std::nullopt;
        const Evaluator Inner = In.enter(Call);
        return agreed(U.bindingsOf(Helper), [&](const Binding &Result) {
            return ofValue(Result.Value, Level, Inner, Nesting + 1);
        });
    }

    std::optional<Poly> ofVariable(const VarDecl *Variable, unsigned Level, const Evaluator &In,
                                   unsigned Nesting) {
        const auto *Function =
            isa<ParmVarDecl>(Variable) ? cast<FunctionDecl>(Variable->getDeclContext()) : nullptr;
        if (Variable->getType()->isArrayType() && Level == 0)
            return sizeOf(Variable->getType());
        if (Variable->isExternallyVisible() || !U.addressesOf(Variable).empty() ||
            (Function && (&In != &Values || Function->isExternallyVisible() || U.isAddressTaken(Function))))
            return std::nullopt;
        // Another call may have allocated it, with other values in its variables.
        IsFromAfar |= &In == &Values && (Function || Variable->hasGlobalStorage());
        std::vector<Binding> Rows;
        llvm::copy_if(U.Bindings, std::back_inserter(Rows), [&](const Binding &Each) {
            return Level > 0 && !Each.To && storedBy(Each.At) && isEntry(storedBy(Each.At), Variable, Level);
        });
        auto noted = [&](const Binding &Each) {
            if (&In == &Values)
                Earliest = std::min(Earliest, U.Log.position(Each.Value->getBeginLoc()));
            return Each.Value;
        };
        if (Rows.empty())
            return agreed(U.bindingsOf(Variable),
                          [&](const Binding &Each) { return ofValue(noted(Each), Level, In, Nesting); });
        // Where the rows lie in one block, the first is that block.
        auto isStrided = [&](const Binding &Each) { return Each.Value && strideOf(Each, In); };
        if (llvm::any_of(Rows, isStrided))
            llvm::erase_if(Rows, [&](const Binding &Each) {
                const auto *Entry = dyn_cast<ArraySubscriptExpr>(storedBy(Each.At));
                return !Entry || constantOf(Entry->getIdx(), U.Context) == 0;
            });
        return agreed(Rows, [&](const Binding &Each) {
            const Expr *Value = noted(Each);
            return isStrided(Each) ? strideOf(Each, In) : ofValue(Value, 0, In, Nesting);
        });
    }

    static bool isEntry(const Expr *E, const VarDecl *Table, unsigned Level) {
        E = E->IgnoreParenImpCasts();
        return Level == 0 ? variableOf(E) == Table
                          : !isa<MemberExpr>(E) && pointerOf(E) && isEntry(pointerOf(E), Table, Level - 1);
    }

    /// The bytes of `m` in `t[i] = t[i - 1] + m`, `t[i] = block + i * m` or `t[i] = &block[i * m]`.
    std::optional<Poly> strideOf(const Binding &Row, const Evaluator &Outer) const {
        const auto *Entry = dyn_cast<ArraySubscriptExpr>(storedBy(Row.At));
        const Expr *Value = Row.Value->IgnoreParenImpCasts();
        const auto *Element = dyn_cast_or_null<ArraySubscriptExpr>(operandOf(Value, UO_AddrOf));
        const BinaryOperator *Sum = asBinary(Value, BO_Add);
        const VarDecl *Index = Entry ? variableOf(Entry->getIdx()) : nullptr;
        if (!Index || (!Element && !(Sum && Sum->getLHS()->getType()->isPointerType())))
            return std::nullopt;
        const Expr *Base = (Element ? Element->getBase() : Sum->getLHS())->IgnoreParenImpCasts();
        Evaluator In = Outer;
        const Poly Unknown = In.Known.Integers[Index] = N.Pool.opaque(nullptr);
        const Poly Offset = In.integer(Element ? Element->getIdx() : Sum->getRHS());
        std::optional<Poly> Count = Offset.coefficient(Unknown.loneAtom());
        if (const auto *Before = dyn_cast<ArraySubscriptExpr>(Base); mentions(Base, Index))
            Count = Before && sameExpression(Before->getBase(), Entry->getBase()) &&
                            In.integer(Before->getIdx()) == Unknown - 1
                        ? std::optional(Offset)
                        : std::nullopt;
        // Rows that start at 1 lie elsewhere than their pointers say.
        else if (Count && (Offset.constantTerm() != 0 || Count->constant().value_or(1) <= 0))
            Count.reset();
        return Count ? std::optional(*Count * sizeOf(Value->getType()->getPointeeType())) : std::nullopt;
    }

    bool isInScope(const VarDecl *Variable) const {
        const DeclStmt *Declaration = U.declarationOf(Variable);
        if (!Declaration)
            return isa<ParmVarDecl>(Variable) && llvm::is_contained(N.Mark.Function->parameters(), Variable);
        return U.isWithin(N.Mark.Loop, U.parentOf(Declaration)) &&
               U.Log.position(Variable->getLocation()) < U.Log.position(N.Mark.Loop->getForLoc());
    }

    bool isVisible(const VarDecl *Variable) const {
        if (Variable->isFileVarDecl())
            return U.isVisibleIn(Variable, N.Mark.Function);
        return isInScope(Variable) && llvm::none_of(N.Mark.Function->decls(), [&](const Decl *Other) {
                   const auto *Local = dyn_cast<VarDecl>(Other);
                   return Local && Local != Variable && Local->getDeclName() == Variable->getDeclName() &&
                          isInScope(Local);
               });
    }

    /// Whether the variable has its last value by this token.
    bool isSettled(const VarDecl *Variable, unsigned Position) const {
        std::vector<const Stmt *> Changes = U.addressesOf(Variable);
        for (const Binding &Each : U.bindingsOf(Variable))
            if (Each.At && !isa<CallExpr>(Each.At))
                Changes.push_back(Each.At);
        const bool IsGlobal = Variable->hasGlobalStorage();
        if (IsGlobal ? Changes.size() + (Variable->getAnyInitializer() ? 1 : 0) > 1
                     : IsFromAfar || !U.gotosIn(N.Mark.Function).empty())
            return false;
        return llvm::all_of(Changes, [&](const Stmt *Change) {
            for (const Stmt *Outer = Change; Outer; Outer = U.parentOf(Outer))
                if (isLoop(Outer) && !U.isDeclaredWithin(Pointer, bodyOf(Outer)))
                    return false;
            return (!operandOf(Change, UO_AddrOf) || isa<CallExpr>(U.userOf<CastExpr>(Change))) &&
                   (IsGlobal || U.Log.position(Change->getBeginLoc()) < Position);
        });
    }

    /// Unless it may have had another value at this token than it has at the nest.
    std::optional<Poly> ifItHolds(const Poly &Value, unsigned Position) const {
        auto mayDiffer = [&](const Stmt *S) {
            if (const VarDecl *Variable = variableAt(S))
                return !isVisible(Variable) || !isSettled(Variable, Position);
            return isa<CallExpr, MemberExpr, ArraySubscriptExpr>(S) || operandOf(S, UO_Deref);
        };
        const bool Differs = Value.any([&](const Atom *A) { return anyPart(A->Source, mayDiffer); });
        return Differs || !Value.isInvariant() ? std::nullopt : std::optional(Value);
    }

    Nest &N;
    const Unit &U;
    const VarDecl *Pointer;
    const Evaluator Values;
    unsigned Earliest = 0; ///< The first token of the allocations.
    bool IsFromAfar = false;
};

} // namespace

std::optional<DeclaredStretch> declaredStretch(Nest &N, const VarDecl *Pointer, unsigned Level,
                                               unsigned Depth) {
    std::optional<Poly> Bytes = Reader(N, Pointer).byShape(Level, Depth);
    if (Bytes || (Bytes = Reader(N, Pointer).byAllocation(Level)))
        return DeclaredStretch{{{}, std::pair(Poly(), *Bytes)}, true};
    // Each process may have another amount to spare, so this cannot lay out partial results.
    const auto *Name = cast<Expr>(N.U.namesOf(Pointer).front());
    if (Depth == 1 && !N.P.Pointers.pointsToMapped(Name) && Reader(N, Pointer).startsHeapBlock(Name))
        return DeclaredStretch{{{}, std::nullopt, true}, true};
    const std::optional<Stretch> Typed = Level == 0 ? Reader(N, Pointer).byType() : std::nullopt;
    return Typed ? std::optional(DeclaredStretch{*Typed, false}) : std::nullopt;
}

} // namespace hpf
