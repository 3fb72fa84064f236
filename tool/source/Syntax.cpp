// Small questions about Clang's syntax tree.
#include "source/Syntax.h"

using namespace clang;

namespace hpf {

/// The run-time extents that are written in the type itself, and not behind a typedef.
static void addExtents(QualType Type, SmallVectorImpl<const Stmt *> &Result) {
    const clang::Type *Bare = Type.IgnoreParens().getTypePtr();
    if (const auto *Varying = dyn_cast<VariableArrayType>(Bare); Varying && Varying->getSizeExpr())
        Result.push_back(Varying->getSizeExpr());
    if (const auto *Array = dyn_cast<ArrayType>(Bare))
        addExtents(Array->getElementType(), Result);
    else if (const auto *Pointer = dyn_cast<PointerType>(Bare))
        addExtents(Pointer->getPointeeType(), Result);
}

SmallVector<const Stmt *, 4> evaluatedChildren(const Stmt *S) {
    SmallVector<const Stmt *, 4> Result;
    if (const auto *Size = dyn_cast<UnaryExprOrTypeTraitExpr>(S)) {
        if (Size->isArgumentType())
            addExtents(Size->getArgumentType(), Result);
        return Result;
    }
    if (const auto *Declaration = dyn_cast<DeclStmt>(S)) {
        for (const Decl *Member : Declaration->decls()) {
            if (const auto *Alias = dyn_cast<TypedefNameDecl>(Member))
                addExtents(Alias->getUnderlyingType(), Result);
            const auto *Variable = dyn_cast<VarDecl>(Member);
            if (Variable)
                addExtents(Variable->getType(), Result);
            if (Variable && Variable->getInit())
                Result.push_back(Variable->getInit());
        }
        return Result;
    }
    if (const auto *Cast = dyn_cast<CStyleCastExpr>(S))
        addExtents(Cast->getTypeAsWritten(), Result);
    if (const auto *Generic = dyn_cast<GenericSelectionExpr>(S))
        return {Generic->getResultExpr()};
    if (const auto *Choice = dyn_cast<ChooseExpr>(S))
        return {Choice->getChosenSubExpr()};
    for (const Stmt *Child : S->children())
        if (Child)
            Result.push_back(Child);
    return Result;
}

const Stmt *findPart(const Stmt *S, llvm::function_ref<bool(const Stmt *)> Test) {
    if (!S || Test(S))
        return S;
    for (const Stmt *Child : evaluatedChildren(S))
        if (const Stmt *Found = findPart(Child, Test))
            return Found;
    return nullptr;
}

void forEachPart(const Stmt *S, llvm::function_ref<void(const Stmt *)> Visit) {
    anyPart(S, [&](const Stmt *Part) {
        Visit(Part);
        return false;
    });
}

const Expr *operandOf(const Stmt *S, UnaryOperatorKind Kind) {
    const auto *Unary = dyn_cast_or_null<UnaryOperator>(S);
    return Unary && Unary->getOpcode() == Kind ? Unary->getSubExpr()->IgnoreParens() : nullptr;
}

std::vector<const Expr *> conjunctsOf(const Expr *Condition) {
    std::vector<const Expr *> All{Condition->IgnoreParenImpCasts()};
    for (size_t K = 0; K < All.size(); ++K)
        if (const BinaryOperator *And = asBinary(All[K], BO_LAnd))
            All.insert(All.end(),
                       {And->getLHS()->IgnoreParenImpCasts(), And->getRHS()->IgnoreParenImpCasts()});
    return All;
}

SmallVector<const VarDecl *, 2> variablesDeclaredBy(const Stmt *S) {
    SmallVector<const VarDecl *, 2> Variables;
    if (const auto *Declaration = dyn_cast_or_null<DeclStmt>(S))
        for (const Decl *Member : llvm::make_filter_range(Declaration->decls(), llvm::IsaPred<VarDecl>))
            Variables.push_back(cast<VarDecl>(Member));
    return Variables;
}

const VarDecl *variableAt(const Stmt *S) {
    const auto *Name = dyn_cast_or_null<DeclRefExpr>(S);
    return Name ? dyn_cast<VarDecl>(Name->getDecl()->getCanonicalDecl()) : nullptr;
}

const FunctionDecl *functionAt(const Stmt *S) {
    return isa_and_nonnull<DeclRefExpr>(S) ? dyn_cast<FunctionDecl>(cast<DeclRefExpr>(S)->getDecl())
                                           : nullptr;
}

bool anyVariable(const Stmt *S, llvm::function_ref<bool(const VarDecl *)> Test) {
    return anyPart(S, [&](const Stmt *Part) { return variableAt(Part) && Test(variableAt(Part)); });
}

const VarDecl *leftmostVariable(const Expr *E) { return variableAt(findPart(E, llvm::IsaPred<DeclRefExpr>)); }

const VarDecl *variableOf(const Expr *E) { return E ? variableAt(E->IgnoreParenImpCasts()) : nullptr; }

const ValueDecl *variableOrMemberOf(const Expr *E) {
    const auto *Member = dyn_cast<MemberExpr>(E->IgnoreParenImpCasts());
    return Member ? Member->getMemberDecl() : variableOf(E);
}

bool mentions(const Stmt *S, const VarDecl *Variable) {
    return anyPart(S, [&](const Stmt *P) { return isa<DeclRefExpr>(P) && variableAt(P) == Variable; });
}

const Expr *storedBy(const Stmt *S) {
    if (const auto *Binary = dyn_cast_or_null<BinaryOperator>(S); Binary && Binary->isAssignmentOp())
        return Binary->getLHS()->IgnoreParens();
    if (const auto *Unary = dyn_cast_or_null<UnaryOperator>(S); Unary && Unary->isIncrementDecrementOp())
        return Unary->getSubExpr()->IgnoreParens();
    return nullptr;
}

bool changes(const Stmt *Within, const VarDecl *Variable) {
    return anyPart(Within, [&](const Stmt *S) {
        return variableOf(storedBy(S) ? storedBy(S) : operandOf(S, UO_AddrOf)) == Variable;
    });
}

const Expr *loadedBy(const Stmt *S) {
    const auto *Cast = dyn_cast_or_null<ImplicitCastExpr>(S);
    return Cast && Cast->getCastKind() == CK_LValueToRValue ? Cast->getSubExpr()->IgnoreParens() : nullptr;
}

bool loads(const Stmt *Within, const Expr *Lvalue) {
    return anyPart(Within, [&](const Stmt *S) { return loadedBy(S) && sameExpression(loadedBy(S), Lvalue); });
}

const Expr *withoutMembers(const Expr *Lvalue) {
    const auto *Member = dyn_cast<MemberExpr>(Lvalue);
    return Member && !Member->isArrow() ? withoutMembers(Member->getBase()->IgnoreParens()) : Lvalue;
}

/// Strips `.member`, `__real__` and `__imag__`.
static const Expr *wholeOf(const Expr *Lvalue) {
    Lvalue = withoutMembers(Lvalue->IgnoreParens());
    if (const auto *Part = dyn_cast<UnaryOperator>(Lvalue);
        Part && (Part->getOpcode() == UO_Real || Part->getOpcode() == UO_Imag))
        return wholeOf(Part->getSubExpr());
    if (const auto *Lane = dyn_cast<ArraySubscriptExpr>(Lvalue);
        Lane && Lane->getBase()->getType()->isVectorType())
        return wholeOf(Lane->getBase());
    return Lvalue;
}

const Expr *pointerOf(const Expr *Lvalue) {
    const Expr *Whole = wholeOf(Lvalue);
    if (const auto *Member = dyn_cast<MemberExpr>(Whole))
        return Member->getBase();
    if (const auto *Element = dyn_cast<ArraySubscriptExpr>(Whole))
        return Element->getBase();
    const auto *Unary = dyn_cast<UnaryOperator>(Whole);
    return Unary && Unary->getOpcode() == UO_Deref ? Unary->getSubExpr() : nullptr;
}

const VarDecl *objectOf(const Expr *Lvalue) {
    const Expr *Pointer = pointerOf(Lvalue);
    if (!Pointer)
        return variableOf(wholeOf(Lvalue));
    const auto *Cast = dyn_cast<ImplicitCastExpr>(Pointer->IgnoreParens());
    return Cast && Cast->getCastKind() == CK_ArrayToPointerDecay ? objectOf(Cast->getSubExpr()) : nullptr;
}

bool isInUnion(const Expr *Lvalue) {
    Lvalue = Lvalue->IgnoreParenImpCasts();
    if (const auto *Member = dyn_cast<MemberExpr>(Lvalue))
        return cast<RecordDecl>(Member->getMemberDecl()->getDeclContext())->isUnion() ||
               (!Member->isArrow() && isInUnion(Member->getBase()));
    const Expr *Array = pointerOf(Lvalue) ? pointerOf(Lvalue)->IgnoreParenImpCasts() : nullptr;
    return Array && Array->getType()->isArrayType() && isInUnion(Array);
}

/// Whether two nodes of one class are alike, their children aside.
static bool sameNode(const Expr *A, const Expr *B) {
    if (const auto *Name = dyn_cast<DeclRefExpr>(A))
        return Name->getDecl()->getCanonicalDecl() == cast<DeclRefExpr>(B)->getDecl()->getCanonicalDecl();
    if (const auto *Member = dyn_cast<MemberExpr>(A))
        return Member->getMemberDecl() == cast<MemberExpr>(B)->getMemberDecl();
    if (const auto *Binary = dyn_cast<BinaryOperator>(A))
        return Binary->getOpcode() == cast<BinaryOperator>(B)->getOpcode();
    if (const auto *Unary = dyn_cast<UnaryOperator>(A))
        return Unary->getOpcode() == cast<UnaryOperator>(B)->getOpcode();
    if (const auto *Integer = dyn_cast<IntegerLiteral>(A))
        return llvm::APInt::isSameValue(Integer->getValue(), cast<IntegerLiteral>(B)->getValue());
    if (const auto *Real = dyn_cast<FloatingLiteral>(A))
        return Real->getValue().bitwiseIsEqual(cast<FloatingLiteral>(B)->getValue());
    if (const auto *Character = dyn_cast<CharacterLiteral>(A))
        return Character->getValue() == cast<CharacterLiteral>(B)->getValue();
    if (const auto *Size = dyn_cast<UnaryExprOrTypeTraitExpr>(A)) {
        const auto *Other = cast<UnaryExprOrTypeTraitExpr>(B);
        return Size->getKind() == Other->getKind() && Size->getTypeOfArgument() == Other->getTypeOfArgument();
    }
    if (isa<CStyleCastExpr>(A))
        return A->getType().getCanonicalType() == B->getType().getCanonicalType();
    return isa<ArraySubscriptExpr, CallExpr, ConditionalOperator>(A);
}

bool sameExpression(const Expr *A, const Expr *B) {
    A = A->IgnoreParenImpCasts();
    B = B->IgnoreParenImpCasts();
    if (A == B)
        return true;
    if (A->getStmtClass() != B->getStmtClass() || !sameNode(A, B))
        return false;
    auto Left = evaluatedChildren(A), Right = evaluatedChildren(B);
    return std::equal(Left.begin(), Left.end(), Right.begin(), Right.end(), [](const Stmt *X, const Stmt *Y) {
        return sameExpression(cast<Expr>(X), cast<Expr>(Y));
    });
}

std::optional<int64_t> constantOf(const Expr *E, const ASTContext &Context) {
    Expr::EvalResult Result;
    if (!E->getType()->isIntegerType() || !E->EvaluateAsInt(Result, Context))
        return std::nullopt;
    const llvm::APSInt &Value = Result.Val.getInt();
    return Value.getBitWidth() == 64 ? std::optional(Value.getSExtValue()) : Value.tryExtValue();
}

StringRef libraryName(const FunctionDecl *Function) {
    if (!Function || !Function->getIdentifier())
        return "";
    const FunctionDecl *Definition = Function->getDefinition();
    if (Definition &&
        !Function->getASTContext().getSourceManager().isInSystemHeader(Definition->getLocation()))
        return "";
    StringRef Name = Function->getName();
    if (!Name.consume_front("__builtin_"))
        Name.consume_front("__tg_");
    return Name;
}

const FunctionDecl *calleeOf(const Stmt *S) {
    return isa_and_nonnull<CallExpr>(S) ? cast<CallExpr>(S)->getDirectCallee() : nullptr;
}

const FunctionDecl *definitionCalledBy(const Stmt *S) {
    return calleeOf(S) && calleeName(S).empty() ? calleeOf(S)->getDefinition() : nullptr;
}

unsigned arrayRank(QualType Type) {
    const ArrayType *Array = Type->getAsArrayTypeUnsafe();
    return Array ? 1 + arrayRank(Array->getElementType()) : 0;
}

bool isLoop(const Stmt *S) { return isa<ForStmt, WhileStmt, DoStmt>(S); }

bool leadsFurther(const Expr *Argument) {
    const QualType Type = Argument->IgnoreParenImpCasts()->getType();
    return holdsPointer(Type->isPointerType() ? Type->getPointeeType() : Type);
}

bool holdsArray(QualType Type) {
    const RecordDecl *Record = Type->getAsRecordDecl();
    return Type->isArrayType() || (Record && llvm::any_of(Record->fields(), [](const FieldDecl *Field) {
                                       return holdsArray(Field->getType());
                                   }));
}

QualType subscripted(QualType Type, unsigned Count) {
    for (; Count > 0 && (Type->isArrayType() || Type->isPointerType()); --Count)
        Type = Type->isArrayType() ? Type->getAsArrayTypeUnsafe()->getElementType() : Type->getPointeeType();
    return Type;
}

unsigned tableDepth(QualType Type) {
    if (!Type->isArrayType() && !Type->isPointerType())
        return 0;
    const QualType Entry = subscripted(Type, 1);
    return Entry->isObjectPointerType() ? 1 + tableDepth(Entry) : 0;
}

bool holdsPointer(QualType Type) {
    const clang::Type *Base = Type->getBaseElementTypeUnsafe();
    const RecordDecl *Record = Base->getAsRecordDecl();
    return Base->isPointerType() || (Record && llvm::any_of(Record->fields(), [](const FieldDecl *F) {
                                         return holdsPointer(F->getType());
                                     }));
}

std::string describe(const Expr *E, const ASTContext &Context) {
    std::string Text;
    llvm::raw_string_ostream Out(Text);
    E->IgnoreParenImpCasts()->printPretty(Out, nullptr, Context.getPrintingPolicy());
    return Text;
}

const Stmt *bodyOf(const Stmt *LoopOrSwitch) {
    const auto *Do = dyn_cast<DoStmt>(LoopOrSwitch);
    return Do ? Do->getBody() : evaluatedChildren(LoopOrSwitch).back();
}

bool mayTrap(const CallExpr *Call) {
    const FunctionDecl *Callee = Call->getDirectCallee();
    return !Callee || !Callee->getBuiltinID() || llvm::any_of(Call->arguments(), [](const Expr *Argument) {
        return Argument->getType()->isPointerType();
    });
}

std::string builtinName(QualType Type) {
    const auto *Enumeration = Type->getAs<EnumType>();
    Type = Enumeration ? Enumeration->getDecl()->getIntegerType() : Type;
    // GCC and Clang have no name for this in common.
    if (const auto *Complex = Type->getAs<ComplexType>();
        Complex && Complex->getElementType()->isFloat128Type())
        return "__typeof__((__float128)0 + (_Complex float)0)";
    return Type->isBooleanType() ? "_Bool" : Type.getCanonicalType().getUnqualifiedType().getAsString();
}

StringRef typeCode(const ASTContext &Context, QualType Type) {
    if (Type->isBooleanType())
        return "HPF_BOOL";
    if (Type->isIntegerType() && !Type->isBitIntType() && Context.getTypeSize(Type) <= 64) {
        static const StringRef Codes[][2] = {{"HPF_UINT8", "HPF_INT8"},
                                             {"HPF_UINT16", "HPF_INT16"},
                                             {"HPF_UINT32", "HPF_INT32"},
                                             {"HPF_UINT64", "HPF_INT64"}};
        return Codes[llvm::Log2_64(Context.getTypeSize(Type) / 8)][Type->isSignedIntegerOrEnumerationType()];
    }
    const auto *Complex = Type->getAs<ComplexType>();
    QualType Part = Complex ? Complex->getElementType() : Type;
    if (Part->isSpecificBuiltinType(BuiltinType::Float))
        return Complex ? "HPF_FLOAT_COMPLEX" : "HPF_FLOAT";
    if (Part->isSpecificBuiltinType(BuiltinType::Double))
        return Complex ? "HPF_DOUBLE_COMPLEX" : "HPF_DOUBLE";
    if (Part->isSpecificBuiltinType(BuiltinType::LongDouble))
        return Complex ? "HPF_LONG_DOUBLE_COMPLEX" : "HPF_LONG_DOUBLE";
    return "HPF_BYTES";
}

} // namespace hpf
