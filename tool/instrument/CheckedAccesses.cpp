// The checks of expressions: traces of accesses, private memory, bounds, and places in sequential code.
#include "instrument/Checks.h"
#include "program/LibraryCalls.h"
#include <clang/AST/Attr.h>

using namespace clang;

namespace hpf {

static std::string textOf(const Unit &U, const Expr *E) {
    constexpr size_t Longest = 100;
    std::string Text = describe(E, U.Context);
    return stringLiteral(Text.size() > Longest ? Text.substr(0, Longest) + "..." : Text);
}

static const Stmt *userOf(const Unit &U, const Stmt *S) {
    do
        S = U.parentOf(S);
    while (isa_and_nonnull<ParenExpr>(S));
    return S;
}

static bool isDecay(const Stmt *S) {
    const auto *Cast = dyn_cast_or_null<ImplicitCastExpr>(S);
    return Cast && Cast->getCastKind() == CK_ArrayToPointerDecay;
}

/// The lvalue that selects a member or an element of this one, or null.
static const Expr *partSelected(const Unit &U, const Expr *Lvalue) {
    const Stmt *User = userOf(U, Lvalue);
    if (isDecay(User))
        return dyn_cast_or_null<ArraySubscriptExpr>(userOf(U, User));
    const auto *Unary = dyn_cast_or_null<UnaryOperator>(User);
    if (Unary && (Unary->getOpcode() == UO_Real || Unary->getOpcode() == UO_Imag))
        return Unary;
    return dyn_cast_or_null<MemberExpr>(User);
}

/// The last of the selections that start from an lvalue: `a[i][j].x` for `a[i]`.
static const Expr *finalPart(const Unit &U, const Expr *Lvalue) {
    while (const Expr *Part = partSelected(U, Lvalue))
        Lvalue = Part;
    return Lvalue;
}

static bool isAccessed(const Unit &U, const Expr *Lvalue) {
    const Stmt *User = userOf(U, Lvalue);
    return User && (loadedBy(User) == Lvalue || storedBy(User) == Lvalue);
}

/// What an lvalue selects from or is reached through, one step back; null at the start.
static const Expr *baseOf(const Expr *E) {
    if (const auto *Element = dyn_cast<ArraySubscriptExpr>(E))
        return Element->getBase()->IgnoreParenImpCasts();
    if (const auto *Member = dyn_cast<MemberExpr>(E))
        return Member->getBase()->IgnoreParenImpCasts();
    const auto *Unary = dyn_cast<UnaryOperator>(E);
    return Unary ? Unary->getSubExpr()->IgnoreParenImpCasts() : nullptr;
}

/// Whether the lvalue is the program's own, and its address can be taken in a block of ours and used after
/// it.
static bool canBeWrapped(const Unit &U, const Expr *Lvalue) {
    const VarDecl *Object = objectOf(Lvalue);
    if (!Lvalue->isLValue() || Lvalue->getObjectKind() != OK_Ordinary ||
        (Object && (Object->getStorageClass() == SC_Register || Object->getTLSKind() != VarDecl::TLS_None)) ||
        U.Context.getSourceManager().isInSystemMacro(Lvalue->getEndLoc()))
        return false;
    for (const Expr *E = Lvalue; E; E = baseOf(E)) {
        const auto *Member = dyn_cast<MemberExpr>(E);
        const auto *Field = Member ? cast<FieldDecl>(Member->getMemberDecl()) : nullptr;
        if (Field && (Field->hasAttr<PackedAttr>() || Field->getParent()->hasAttr<PackedAttr>()))
            return false;
        if (U.Context.getSourceManager().isInSystemMacro(E->getEndLoc()) ||
            (E->isPRValue() && E->getType()->isRecordType()))
            return false;
    }
    return !anyPart(Lvalue, [](const Stmt *S) { return isa<CompoundLiteralExpr>(S); });
}

Checks::Sharing Checks::sharingOf(const Rewriter &R, const Stmt *Use, const VarDecl *Variable) const {
    Sharing Result;
    for (const Loop *L : claimsAround(R, Use)) {
        if ((Variable->hasLocalStorage() && U.isDeclaredWithin(Variable, L->For)) ||
            L->Mark->namesAsNew(Variable) || (!L->Parent && llvm::is_contained(Plan->N->Privates, Variable)))
            return {Result.Inner, true};
        ++Result.Inner;
    }
    return {Result.Inner, Variable->hasLocalStorage()};
}

/// None if no claim applies to the lvalue, since the whole nest reduces it in a copy.
std::optional<unsigned> Checks::claimsThatReduce(const Rewriter &R, const Expr *Lvalue) const {
    auto isReducedBy = [&](const Directive *Mark) {
        for (const Expr *E = Lvalue; E && Mark; E = baseOf(E))
            for (const ReductionClause &Clause : Mark->Reductions)
                if (llvm::any_of(Clause.Items, [&](const Operand *O) { return sameExpression(O->Value, E); }))
                    return true;
        return false;
    };
    auto implies = [&](const Reduction &Each) {
        return Each.IsImplied && llvm::is_contained(Each.Uses, Lvalue);
    };
    if (R.IsInLoop && (llvm::any_of(Plan->N->Reductions, implies) ||
                       llvm::any_of(Plan->Levels, [&](const Level &L) { return isReducedBy(L.L->Mark); })))
        return std::nullopt;
    unsigned Count = 0;
    for (auto [Number, L] : llvm::enumerate(claimsAround(R, Lvalue)))
        Count = isReducedBy(L->Mark) ? Number + 1 : Count;
    return Count;
}

/// A loop in another file may call the function. Headers stay as they are, for the program's own OpenMP.
static bool isStaticStored(const Rewriter &R, const Expr *Name) {
    const Stmt *Store = userOf(R.U, Name);
    if (R.IsInLoop || !variableOf(Name) || !variableOf(Name)->hasGlobalStorage() || storedBy(Store) != Name)
        return false;
    while (isa<Expr>(R.U.parentOf(Store)))
        Store = R.U.parentOf(Store);
    const auto *For = dyn_cast<ForStmt>(R.U.parentOf(Store));
    return !For || For->getBody() == Store;
}

bool Checks::isTraced(const Rewriter &R, const Expr *E) const {
    if (isa<ParenExpr>(E) || (isa<DeclRefExpr>(E) && !isStaticStored(R, E)) || !isAccessed(U, E) ||
        !canBeWrapped(U, E) || !claimsThatReduce(R, E))
        return false;
    const VarDecl *Object = objectOf(E);
    if (!Object)
        return pointerOf(E) && !isa<StringLiteral, PredefinedExpr>(pointerOf(E)->IgnoreParenImpCasts());
    Sharing Seen = sharingOf(R, E, Object);
    return P.Maps.arrayOf(Object) || !Seen.IsPrivate || Seen.Inner > 0;
}

/// The variable or member whose subscripts lead to the lvalue, if an element is best named after it.
static const Expr *arrayNamedBy(const Rewriter &R, const Kernel *Plan, const Expr *Lvalue) {
    const Expr *E = withoutMembers(Lvalue);
    if (!isa<ArraySubscriptExpr>(E))
        return nullptr;
    do
        E = baseOf(E);
    while (isa<ArraySubscriptExpr>(E) && E->getType()->isArrayType());
    const VarDecl *Variable = variableOf(isa<MemberExpr>(E) ? baseOf(E) : E);
    if (!Variable || R.P.Maps.arrayOf(Variable) || (isa<MemberExpr>(E) && R.P.Pointers.mayBeMapped(E)))
        return nullptr;
    // A pointer that keeps changing would break up the walks of the trace.
    bool IsSteady = Variable->hasGlobalStorage() || Variable->getType()->isArrayType() ||
                    (R.IsInLoop && !R.U.isDeclaredWithin(Variable, Plan->N->Mark.Loop));
    return IsSteady && !(R.IsInLoop && Plan->N->New.count(Variable)) ? E : nullptr;
}

/// The fields of an hpf_reference.
std::string Checks::reference(const Rewriter &R, const Expr *E, bool Writes, const Expr *Store,
                              const Expr *Array) const {
    int Root = -1;
    if (R.IsInLoop && Writes && Plan->RootOfStore.count(Store))
        Root = static_cast<int>(Plan->RootOfStore.at(Store));
    std::string Element = "0, 0, 0", Statement = "0, 0, 0";
    if (Array) {
        QualType Row = QualType(Array->getType()->getPointeeOrArrayElementType(), 0);
        unsigned Rank = Array->getType()->isArrayType() ? arrayRank(Array->getType()) : 1 + arrayRank(Row);
        Element = format("{0}, {1}, {2}", textOf(U, Array), Rank,
                         U.Context.getTypeSizeInChars(U.Context.getBaseElementType(Row)).getQuantity());
    }
    bool IsForall = R.IsInLoop && Writes && Store && Plan->N->isForall();
    for (const Access &A : IsForall ? ArrayRef(Plan->N->Accesses) : ArrayRef<Access>()) {
        if (A.Store != Store)
            continue;
        std::string Names;
        for (const Loop *L = A.In; L; L = L->Parent)
            Names.insert(0, L->Head.Index->getName().str() + " ");
        Statement =
            format("{0}, {1}, {2}", &A - Plan->N->Accesses.data() + 1, A.In->Depth + 1, stringLiteral(Names));
    }
    return format("({0}, {1}, {2}, {3}, {4}, {5}, {6})", siteOf(U, E->getBeginLoc()), textOf(U, E),
                  Writes ? 1 : 0, claimsThatReduce(R, E).value_or(0), Root, Element, Statement);
}

Checks::Wrapping Checks::traced(const Rewriter &R, const Stmt *S) {
    const auto *E = dyn_cast<Expr>(S);
    if (!E || !isTraced(R, E))
        return std::nullopt;
    const auto *User = cast<Expr>(userOf(U, E));
    const Expr *Array = arrayNamedBy(R, Plan, E);
    return std::pair(format("HPF_TRACED({0}, {1}, {2}, ", tagOf(S),
                            reference(R, E, storedBy(User), User, Array),
                            Array ? grouped(R.verbatim(Array)) : "0"),
                     ")");
}

static StringRef memoryFunctionOf(const Unit &U, const Stmt *S) {
    const auto *Call = dyn_cast_or_null<CallExpr>(S);
    StringRef Name = Call && Call->getNumArgs() == 3 ? libraryName(Call->getDirectCallee()) : "";
    bool IsTraced =
        isMemoryFunction(Name) && !U.Context.getSourceManager().isInSystemMacro(Call->getBeginLoc()) &&
        !anyPart(Call->getArg(0), [](const Stmt *Part) { return isa<CompoundLiteralExpr>(Part); });
    return IsTraced ? Name : "";
}

Checks::Wrapping Checks::tracedBytes(const Rewriter &R, const Stmt *S) {
    StringRef Name = memoryFunctionOf(U, S);
    if (Name.empty())
        return std::nullopt;
    const auto *Call = cast<CallExpr>(S);
    return std::pair(format("HPF_TRACED_BYTES({0}, {1}, {2}, ", tagOf(S),
                            reference(R, Call, Name != "memcmp", nullptr, nullptr),
                            reference(R, Call, false, nullptr, nullptr)),
                     ")");
}

Checks::Wrapping Checks::tracedArgument(const Rewriter &, const Stmt *S) {
    if (memoryFunctionOf(U, U.parentOf(S)).empty())
        return std::nullopt;
    const auto *Call = cast<CallExpr>(U.parentOf(S));
    for (auto [Number, Argument] : llvm::enumerate(Call->arguments())) {
        std::string Variable = format("hpf_argument{0}_{1}", Number, tagOf(Call));
        if (Argument == S && Argument->getType()->isPointerType())
            return std::pair("HPF_TRACED_POINTER(" + Variable + ", ", ")");
        if (Argument == S && Number == 2)
            return std::pair("(" + Variable + " = ", ")");
    }
    return std::nullopt;
}

/// A private object may have the same address in the next iteration, which only the source can tell from a
/// shared one in the same frame of the stack.
Checks::Wrapping Checks::markedPrivate(const Rewriter &R, const Stmt *S) {
    const VarDecl *Variable = isa<DeclRefExpr>(S) ? variableOf(cast<Expr>(S)) : nullptr;
    if (!Variable && !isa<CompoundLiteralExpr>(S))
        return std::nullopt;
    if (R.IsInLoop && Plan->N->Scratches.count(Variable))
        return std::pair(format("(hpf_check_private((hpf_bytes)hpf_new_{0}, hpf_behind_{0}->hpf_size, {1}), ",
                                Variable->getName(), sharingOf(R, S, Variable).Inner),
                         ")");
    const auto *E = cast<Expr>(S);
    const Expr *Part = finalPart(U, E);
    const Stmt *User = userOf(U, Part);
    const auto *Unary = dyn_cast_or_null<UnaryOperator>(User);
    bool Escapes = isDecay(User) || (Unary && Unary->getOpcode() == UO_AddrOf);
    Sharing Seen = Variable ? sharingOf(R, S, Variable) : Sharing{0, true};
    if (!Seen.IsPrivate || !(Escapes || isTraced(R, Part)) || (Variable && P.Maps.arrayOf(Variable)) ||
        (Variable && Variable->getStorageClass() == SC_Register) ||
        U.Context.hasSameType(E->getType(), U.Context.getBuiltinVaListType()) ||
        U.Context.getSourceManager().isInSystemMacro(E->getBeginLoc()))
        return std::nullopt;
    return std::pair(format("HPF_PRIVATE({0}, ", Seen.Inner), ")");
}

Checks::Wrapping Checks::placed(const Rewriter &R, const Stmt *S) {
    const auto *Call = R.Processes && !R.IsInLoop ? dyn_cast<CallExpr>(S) : nullptr;
    const FunctionDecl *Callee = Call ? Call->getDirectCallee() : nullptr;
    if (!Callee || U.Context.getSourceManager().isInSystemMacro(Call->getBeginLoc()) ||
        !(worldCall(Callee) || P.Sites.placesOrder(Call) || libraryName(Callee) == "exit"))
        return std::nullopt;
    return std::pair("HPF_PLACED(", ")");
}

/// The last member of a struct may stand for a longer array.
static bool hasExtent(const Unit &U, const Expr *Array) {
    return !Array->getType()->isIncompleteArrayType() &&
           !(isa<MemberExpr>(Array) &&
             Array->isFlexibleArrayMemberLike(U.Context,
                                              LangOptions::StrictFlexArraysLevelKind::OneZeroOrIncomplete));
}

static const Mapping *mappingOf(const Program &P, const Expr *Pointer) {
    const auto *Member = dyn_cast<MemberExpr>(Pointer);
    const ValueDecl *Named = Member ? Member->getMemberDecl() : variableOf(Pointer);
    return Named ? P.Maps.of(Named) : nullptr;
}

static bool isRowTable(const Program &P, const Expr *Pointer) {
    const Mapping *M = mappingOf(P, Pointer);
    return M && M->Tables == 1 && M->Rank == 2;
}

/// The hpf_kind of an hpf_indexing; empty if there are no bounds to check.
static StringRef boundsOf(const Program &P, const Expr *Whole, const Expr *Pointer) {
    const Expr *Base = Pointer->IgnoreParenImpCasts();
    if (Base->getType()->isArrayType() && hasExtent(P.U, Base))
        return "HPF_OF_ARRAY";
    if (isRowTable(P, Base)) {
        const auto *Element = dyn_cast_or_null<ArraySubscriptExpr>(userOf(P.U, userOf(P.U, Whole)));
        return Element && isAccessed(P.U, finalPart(P.U, Element)) ? "HPF_OF_ROW_TABLE" : "";
    }
    if (isa<ArraySubscriptExpr>(Base) && isRowTable(P, baseOf(Base)))
        return "HPF_OF_ROW";
    if (!Pointer->getType()->isPointerType() || !P.Pointers.pointsToMapped(Pointer))
        return "";
    return mappingOf(P, Base) ? "HPF_OF_MAPPED" : "HPF_OF_POINTER";
}

std::optional<std::string> Checks::bounded(Rewriter &R, const Stmt *S) {
    const Expr *Pointer = nullptr, *Subscript = nullptr;
    if (const auto *Element = dyn_cast<ArraySubscriptExpr>(S)) {
        Pointer = Element->getBase();
        Subscript = Element->getIdx();
    } else if (const auto *Unary = dyn_cast<UnaryOperator>(S); Unary && Unary->getOpcode() == UO_Deref) {
        const auto *Sum = dyn_cast<BinaryOperator>(Unary->getSubExpr()->IgnoreParens());
        if (Sum && Sum->getOpcode() == BO_Add && Sum->getLHS()->getType()->isPointerType()) {
            Pointer = Sum->getLHS();
            Subscript = Sum->getRHS();
        }
    }
    const auto *E = dyn_cast<Expr>(S);
    if (!Pointer || !applies(R, S) || !isAccessed(U, finalPart(U, E)) || !canBeWrapped(U, E))
        return std::nullopt;
    StringRef Kind = boundsOf(P, E, Pointer);
    if (Kind.empty())
        return std::nullopt;
    return format("{0}({1}, ({2}, {3}, {4}), ({5}), {6})",
                  Kind == "HPF_OF_ARRAY" ? "HPF_BOUNDED" : "HPF_BOUNDED_POINTER", tagOf(S),
                  siteOf(U, E->getBeginLoc()), textOf(U, Pointer), Kind, R.text(Pointer), R.text(Subscript));
}

} // namespace hpf
