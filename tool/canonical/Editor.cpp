// Builds the nodes that Clang's parser would, with their conversions.
#include "canonical/Editor.h"
#include <clang/AST/Attr.h>

using namespace clang;

namespace hpf {

static const FPOptionsOverride NoOptions;

/// Whether the conversion changes no integer, as far as `long` can tell.
static bool keepsValue(const ASTContext &Context, QualType From, QualType To) {
    if (!From->isIntegerType() || !To->isIntegerType())
        return false;
    const unsigned Before = Context.getIntWidth(From), After = Context.getIntWidth(To);
    const bool WasSigned = From->isSignedIntegerOrEnumerationType();
    if (After == 64 && Before <= 64)
        return true;
    return WasSigned == To->isSignedIntegerOrEnumerationType() ? After >= Before
                                                               : !WasSigned && After > Before;
}

Poly Editor::polyOf(const Expr *E) {
    E = E->IgnoreParens();
    if (const std::optional<int64_t> Value = constantOf(E, Context))
        return *Value;
    if (variableAt(E))
        return polyOf(variableAt(E));
    if (const auto *Cast = dyn_cast<CastExpr>(E); Cast && !loadedBy(Cast)) {
        const Expr *From = Cast->getSubExpr();
        if (keepsValue(Context, From->getType(), E->getType()))
            return polyOf(From);
        if (isa<ImplicitCastExpr>(E))
            return Pool.invariant(converted(copy(From), E->getType()));
    }
    const BinaryOperator *Binary = asBinary(E, BO_Add, BO_Sub, BO_Mul);
    if (!E->getType()->isSignedIntegerType())
        return Pool.invariant(E);
    if (operandOf(E, UO_Minus))
        return polyOf(operandOf(E, UO_Minus)) * -1;
    if (!Binary || !Binary->getLHS()->getType()->isIntegerType())
        return Pool.invariant(E);
    const Poly Left = polyOf(Binary->getLHS()), Right = polyOf(Binary->getRHS());
    return asBinary(E, BO_Add) ? Left + Right : asBinary(E, BO_Sub) ? Left - Right : Left * Right;
}

Expr *Editor::number(uint64_t Size, QualType Type) {
    Type = Size <= INT32_MAX ? Context.IntTy : Type;
    return made(IntegerLiteral::Create(Context, llvm::APInt(Context.getIntWidth(Type), Size), Type, At));
}

Expr *Editor::exprOf(const Atom &A, QualType Type) {
    if (A.Kind == Atom::Invariant)
        return converted(copy(A.Source), Type);
    const QualType Long = Context.LongTy;
    auto part = [&](size_t Number, QualType In) { return exprOf(A.Operands[Number], In); };
    if (A.Kind == Atom::Divide)
        return converted(binary(BO_Div, converted(part(0, Long), Long), part(1, Long), Long), Type);
    Expr *Test = binary(BO_GE, part(0, Long), promoted(number(0, Long), Long), Context.IntTy);
    Expr *Then = converted(part(1, Type), Type), *Else = promoted(part(2, Type), Type);
    return made(new (Context) ConditionalOperator(Test, At, Then, At, Else, Type, VK_PRValue, OK_Ordinary));
}

Expr *Editor::exprOf(const Poly &Value, QualType Type) {
    Expr *Sum = nullptr;
    for (const bool IsNegative : {false, true}) {
        for (const auto &[Product, Whole] : Value.Terms) {
            const int64_t Factor = llvm::SignExtend64(Whole, Context.getIntWidth(Type));
            if (Factor == 0 || (Factor < 0) != IsNegative)
                continue;
            const uint64_t Size = IsNegative ? 0 - static_cast<uint64_t>(Factor) : Factor;
            Expr *Term = Size != 1 || Product.empty() ? number(Size, Type) : nullptr;
            for (const Atom *A : Product)
                Term = Term ? binary(BO_Mul, Term, exprOf(*A, Type), Type) : exprOf(*A, Type);
            if (!Sum && IsNegative)
                Term = made(UnaryOperator::Create(Context, operand(Term, 0), UO_Minus, Term->getType(),
                                                  VK_PRValue, OK_Ordinary, At, false, NoOptions));
            Sum = Sum ? binary(IsNegative ? BO_Sub : BO_Add, Sum, Term, Type) : Term;
        }
    }
    return Sum ? Sum : number(0, Type);
}

Expr *Editor::name(const VarDecl *Variable) {
    return made(DeclRefExpr::Create(Context, {}, {}, const_cast<VarDecl *>(Variable), false, At,
                                    Variable->getType(), VK_LValue));
}

Expr *Editor::load(const VarDecl *Variable) {
    return made(ImplicitCastExpr::Create(Context, Variable->getType().getUnqualifiedType(), CK_LValueToRValue,
                                         name(Variable), nullptr, VK_PRValue, NoOptions));
}

/// In parentheses, unless it binds more tightly than that: 1 is a product, 2 a sum, and 3 all else.
Expr *Editor::operand(Expr *E, int Precedence) {
    const Expr *Bare = E->IgnoreImpCasts();
    const int Own = asBinary(Bare, BO_Mul, BO_Div)                   ? 1
                    : asBinary(Bare, BO_Add, BO_Sub)                 ? 2
                    : isa<BinaryOperator, ConditionalOperator>(Bare) ? 3
                                                                     : -1;
    return Own < Precedence ? E : made(new (Context) ParenExpr(At, At, E));
}

Expr *Editor::explicitCast(Expr *E, QualType Type, CastKind Kind) {
    return made(CStyleCastExpr::Create(Context, Type, VK_PRValue, Kind, operand(E, 0), nullptr, NoOptions,
                                       Context.getTrivialTypeSourceInfo(Type, At), At, At));
}

Expr *Editor::converted(Expr *E, QualType Type) {
    if (const auto *Enumeration = Type->getAs<EnumType>())
        Type = Enumeration->getDecl()->getIntegerType();
    Type = Type.getCanonicalType().getUnqualifiedType();
    if (Context.hasSameUnqualifiedType(E->IgnoreImpCasts()->getType(), Type))
        return E;
    const bool WasInteger = E->getType()->isIntegerType();
    return explicitCast(E, Type,
                        Type->isIntegerType() ? (WasInteger ? CK_IntegralCast : CK_FloatingToIntegral)
                                              : (WasInteger ? CK_IntegralToFloating : CK_FloatingCast));
}

Expr *Editor::promoted(Expr *E, QualType Type) {
    if (!Type->isIntegerType() || !E->getType()->isIntegerType() ||
        Context.hasSameUnqualifiedType(E->getType(), Type))
        return E;
    return made(ImplicitCastExpr::Create(Context, Type.getUnqualifiedType(), CK_IntegralCast, E, nullptr,
                                         VK_PRValue, NoOptions));
}

Expr *Editor::binary(BinaryOperatorKind Kind, Expr *Left, Expr *Right, QualType Type) {
    const bool Compares = BinaryOperator::isComparisonOp(Kind) || Kind == BO_Comma;
    const int Own = Compares ? 3 : BinaryOperator::isAdditiveOp(Kind) ? 2 : 1;
    Left = operand(Left, std::min(Own + 1, 3));
    Right = operand(Right, Own);
    return made(BinaryOperator::Create(Context, Compares ? Left : promoted(Left, Type),
                                       Compares ? Right : promoted(Right, Type), Kind, Type, VK_PRValue,
                                       OK_Ordinary, At, NoOptions));
}

Expr *Editor::increment(const VarDecl *Variable) {
    return made(UnaryOperator::Create(Context, name(Variable), UO_PostInc, Variable->getType(), VK_PRValue,
                                      OK_Ordinary, At, true, NoOptions));
}

Expr *Editor::assignment(const VarDecl *Variable, Expr *Value) {
    return made(BinaryOperator::Create(Context, name(Variable), Value, BO_Assign,
                                       Variable->getType().getUnqualifiedType(), VK_PRValue, OK_Ordinary, At,
                                       NoOptions));
}

Expr *Editor::call(StringRef Name, QualType Result, ArrayRef<Expr *> Arguments) {
    std::vector<QualType> Types;
    for (const Expr *Argument : Arguments)
        Types.push_back(Argument->getType());
    const QualType Type = Context.getFunctionType(Result, Types, {});
    FunctionDecl *Function = FunctionDecl::Create(Context, Context.getTranslationUnitDecl(), At, At,
                                                  &Context.Idents.get(Name), Type, nullptr, SC_Extern);
    std::vector<ParmVarDecl *> Parameters(Types.size());
    for (auto [Number, Each] : llvm::enumerate(Parameters)) {
        Each =
            ParmVarDecl::Create(Context, Function, At, At, nullptr, Types[Number], nullptr, SC_None, nullptr);
        Each->setScopeInfo(0, Number);
    }
    Function->setParams(Parameters);
    Function->addAttr(ConstAttr::CreateImplicit(Context));
    Expr *Callee = made(DeclRefExpr::Create(Context, {}, {}, Function, false, At, Type, VK_PRValue));
    Callee = made(ImplicitCastExpr::Create(Context, Context.getPointerType(Type), CK_FunctionToPointerDecay,
                                           Callee, nullptr, VK_PRValue, NoOptions));
    return made(CallExpr::Create(Context, Callee, Arguments, Result, VK_PRValue, At, NoOptions));
}

Expr *Editor::nothing(const VarDecl *Variable) {
    Expr *Value = !Variable ? number(0, Context.IntTy)
                            : made(new (Context) UnaryExprOrTypeTraitExpr(UETT_SizeOf, name(Variable),
                                                                          Context.getSizeType(), At, At));
    return explicitCast(Value, Context.VoidTy, CK_ToVoid);
}

const VarDecl *Editor::declare(const Twine &Name, Expr *Value, std::vector<Stmt *> &To) {
    // All that matters of its context is that it is a function's.
    auto *Function = const_cast<FunctionDecl *>(U.Functions.front());
    VarDecl *Variable = VarDecl::Create(Context, Function, At, At, &Context.Idents.get(Name.str()),
                                        Value->getType().getUnqualifiedType(), nullptr, SC_None);
    Variable->setInit(Value);
    To.push_back(made(new (Context) DeclStmt(DeclGroupRef(Variable), At, At)));
    return Variable;
}

bool Editor::canCopy(const Expr *E) {
    return !anyPart(E, [](const Stmt *S) {
        return storedBy(S) || asBinary(S, BO_Comma) ||
               (isa<CStyleCastExpr>(S) && cast<Expr>(S)->getType()->isVariablyModifiedType()) ||
               !isa<DeclRefExpr, IntegerLiteral, FloatingLiteral, CharacterLiteral, UnaryExprOrTypeTraitExpr,
                    ParenExpr, ImplicitCastExpr, CStyleCastExpr, UnaryOperator, BinaryOperator,
                    ConditionalOperator, MemberExpr, ArraySubscriptExpr, CallExpr>(S);
    });
}

/// With the children of the original. A literal or a `sizeof` is its own copy.
Expr *Editor::copyNode(const Expr *Original) {
    auto *E = const_cast<Expr *>(Original);
    const QualType Type = E->getType();
    const ExprValueKind Value = E->getValueKind();
    const ExprObjectKind Object = E->getObjectKind();
    if (auto *Name = dyn_cast<DeclRefExpr>(E))
        return DeclRefExpr::Create(Context, {}, {}, Name->getDecl(), false, Name->getLocation(), Type, Value);
    if (auto *Paren = dyn_cast<ParenExpr>(E))
        return new (Context) ParenExpr(Paren->getLParen(), Paren->getRParen(), Paren->getSubExpr());
    if (auto *Cast = dyn_cast<ImplicitCastExpr>(E))
        return ImplicitCastExpr::Create(Context, Type, Cast->getCastKind(), Cast->getSubExpr(), nullptr,
                                        Value, NoOptions);
    if (auto *Cast = dyn_cast<CStyleCastExpr>(E))
        return CStyleCastExpr::Create(Context, Type, Value, Cast->getCastKind(), Cast->getSubExpr(), nullptr,
                                      NoOptions, Cast->getTypeInfoAsWritten(), Cast->getLParenLoc(),
                                      Cast->getRParenLoc());
    if (auto *Unary = dyn_cast<UnaryOperator>(E))
        return UnaryOperator::Create(Context, Unary->getSubExpr(), Unary->getOpcode(), Type, Value, Object,
                                     Unary->getOperatorLoc(), Unary->canOverflow(), NoOptions);
    if (auto *Update = dyn_cast<CompoundAssignOperator>(E))
        return CompoundAssignOperator::Create(
            Context, Update->getLHS(), Update->getRHS(), Update->getOpcode(), Type, Value, Object,
            Update->getOperatorLoc(), NoOptions, Update->getComputationLHSType(),
            Update->getComputationResultType());
    if (auto *Binary = dyn_cast<BinaryOperator>(E))
        return BinaryOperator::Create(Context, Binary->getLHS(), Binary->getRHS(), Binary->getOpcode(), Type,
                                      Value, Object, Binary->getOperatorLoc(), NoOptions);
    if (auto *Choice = dyn_cast<ConditionalOperator>(E))
        return new (Context)
            ConditionalOperator(Choice->getCond(), Choice->getQuestionLoc(), Choice->getTrueExpr(),
                                Choice->getColonLoc(), Choice->getFalseExpr(), Type, Value, Object);
    if (auto *Member = dyn_cast<MemberExpr>(E))
        return MemberExpr::Create(Context, Member->getBase(), Member->isArrow(), Member->getOperatorLoc(), {},
                                  {}, Member->getMemberDecl(), Member->getFoundDecl(),
                                  Member->getMemberNameInfo(), nullptr, Type, Value, Object, NOUR_None);
    if (auto *Element = dyn_cast<ArraySubscriptExpr>(E))
        return new (Context) ArraySubscriptExpr(Element->getLHS(), Element->getRHS(), Type, Value, Object,
                                                Element->getRBracketLoc());
    if (auto *Call = dyn_cast<CallExpr>(E))
        return CallExpr::Create(Context, Call->getCallee(), {Call->getArgs(), Call->getNumArgs()}, Type,
                                Value, Call->getRParenLoc(), NoOptions);
    return E;
}

Expr *Editor::copy(const Expr *E) {
    Expr *New = copyNode(E);
    if (New == E)
        return New;
    for (Stmt *&Child : New->children())
        Child = copy(cast<Expr>(Child));
    return U.MadeUp.count(E) ? made(New, U.MadeUp.lookup(E)) : New;
}

Expr *Editor::bare(Expr *E, TokenRange Tokens) { return made(U.MadeUp.count(E) ? E : copyNode(E), Tokens); }

// These three have the locations of their tokens, since the nodes around them take their own from there.

Expr *Editor::enclosed(Expr *E, TokenRange Tokens) {
    return made(new (Context) ParenExpr(U.Log[Tokens.Begin].Tok.getLocation(),
                                        U.Log[Tokens.End - 1].Tok.getLocation(), E),
                Tokens);
}

Stmt *Editor::emptyStatement(TokenRange Tokens) {
    return made(new (Context) NullStmt(U.Log[Tokens.End - 1].Tok.getLocation()), Tokens);
}

Stmt *Editor::block(ArrayRef<Stmt *> Statements, TokenRange Tokens) {
    return made(CompoundStmt::Create(Context, Statements, NoOptions, U.Log[Tokens.Begin].Tok.getLocation(),
                                     U.Log[Tokens.End - 1].Tok.getLocation()),
                Tokens);
}

void Editor::replace(const Stmt *Parent, const Stmt *Child, Stmt *New) {
    for (Stmt *&Slot : const_cast<Stmt *>(Parent)->children())
        if (Slot == Child)
            Replaced.emplace_back(&Slot, std::exchange(Slot, New));
}

void Editor::replaceStart(const ForStmt *For, Stmt *New) {
    Stmt *&Slot = *const_cast<ForStmt *>(For)->child_begin();
    Replaced.emplace_back(&Slot, std::exchange(Slot, New));
}

void Editor::undo() {
    for (const auto &[Slot, Old] : llvm::reverse(Replaced))
        *Slot = Old;
    Replaced.clear();
}

} // namespace hpf
