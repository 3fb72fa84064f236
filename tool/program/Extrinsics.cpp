// Finds how much memory an extrinsic function may change through each argument.
#include "program/Arguments.h"
#include "program/Callees.h"

using namespace clang;

namespace hpf {

/// The variable, member or literal that a pointer is seen to point into, or null.
static const Expr *objectBehind(const Expr *Pointer) {
    const Expr *Start = startOf(Pointer),
               *E = Start->getType()->isArrayType() ? Start : operandOf(Start, UO_AddrOf);
    return isa_and_nonnull<DeclRefExpr, MemberExpr>(E) && !E->getType()->isIncompleteType() ? E : nullptr;
}

/// `a` for `&a[0][0]`, if that is an array.
static const Expr *arrayStartingAt(const Unit &U, const Expr *Pointer) {
    const Expr *Found = Pointer;
    for (const auto *Element =
             dyn_cast_or_null<ArraySubscriptExpr>(operandOf(Pointer->IgnoreParenImpCasts(), UO_AddrOf));
         Element && constantOf(Element->getIdx(), U.Context) == 0 &&
         Element->getBase()->IgnoreParenImpCasts()->getType()->isArrayType();
         Element = dyn_cast<ArraySubscriptExpr>(Found))
        Found = Element->getBase()->IgnoreParenImpCasts();
    return Found;
}

/// `a` for the row `a[0]`, which often stands for all rows.
static const Expr *rowsStartingAt(const Unit &U, const Expr *Row) {
    const auto *Element = dyn_cast<ArraySubscriptExpr>(Row->IgnoreParenImpCasts());
    return Element && Element->getType()->isArrayType() && constantOf(Element->getIdx(), U.Context) == 0
               ? rowsStartingAt(U, Element->getBase())
               : Row;
}

/// Whether the body reaches only `*p` and `p->member` through the parameter.
static bool touchesOneElement(const Unit &U, const FunctionDecl *Definition, const ParmVarDecl *Parameter) {
    return !changes(Definition->getBody(), Parameter) && !anyUse(U, Parameter, [](const PointerUse &Use) {
        return Use.Kind != PointerUse::Tests &&
               (Use.Path.empty() || !(isa<MemberExpr>(Use.Path[0]) || operandOf(Use.Path[0], UO_Deref)));
    });
}

static bool onlyReads(const Unit &U, const ParmVarDecl *Parameter) {
    return !anyUse(U, Parameter, [](const PointerUse &Use) { return Use.Kind > PointerUse::Loads; });
}

/// Whether the argument is a variable that only ever holds what malloc and its kin return.
static bool holdsBlock(const Unit &U, const Expr *Argument) {
    const Objects Behind = pointsTo(U, Argument, Through::File);
    return Behind.AreAll && Behind.IsAtStart && Behind.Variables.empty() && Behind.Holders.size() == 1 &&
           variableOf(Argument) && !isa<ParmVarDecl>(variableOf(Argument)) &&
           llvm::all_of(Behind.Calls, isHeapCall);
}

/// `double x[n][m]`, where `n` needs nothing but other arguments.
static bool findDeclaredReach(const Unit &U, const ParmVarDecl *Parameter, PassedPointer &Passed) {
    const ArrayType *Declared = U.Context.getAsArrayType(Parameter->getOriginalType());
    if (const auto *Fixed = dyn_cast_or_null<ConstantArrayType>(Declared)) {
        Passed.FixedLength = Fixed->getSExtSize();
        return true;
    }
    const auto *Varying = dyn_cast_or_null<VariableArrayType>(Declared);
    Passed.Length = Varying ? Varying->getSizeExpr() : nullptr;
    return Passed.Length && !Passed.Length->HasSideEffects(U.Context) &&
           !anyPart(Passed.Length, [](const Stmt *S) {
               return loadedBy(S) && !isa_and_nonnull<ParmVarDecl>(variableOf(loadedBy(S)));
           });
}

static void findReach(const Program &P, const CallExpr *Call, unsigned Number, PassedPointer &Passed) {
    const Unit &U = P.U;
    const FunctionDecl *Callee = Call->getDirectCallee(), *Definition = Callee->getDefinition();
    const FunctionDecl *Declaration = Definition ? Definition : Callee;
    const ParmVarDecl *Parameter =
        Number < Declaration->getNumParams() ? Declaration->getParamDecl(Number) : nullptr;
    Passed.Array = describeArgument(P, rowsStartingAt(U, Passed.Array.Value));
    const Expr *Argument = Passed.Array.Value, *Whole = objectBehind(Argument);
    QualType Pointee = Parameter ? Parameter->getType()->getPointeeType() : QualType();
    // The size of an element is taken from the argument.
    bool HasItsType =
        !Pointee.isNull() && !Pointee->isIncompleteType() &&
        U.Context.hasSameUnqualifiedType(U.Context.getBaseElementType(Pointee), Passed.Array.Element);
    if (Whole && !Whole->HasSideEffects(U.Context)) {
        Passed.Whole = Whole;
        Passed.Reach = PassedPointer::Object;
    } else if (!Passed.Array.Extents.empty() && !Argument->HasSideEffects(U.Context)) {
        Passed.Reach = PassedPointer::Shaped;
    } else if (holdsBlock(U, Argument)) {
        Passed.Reach = PassedPointer::Block;
    } else if (HasItsType && findDeclaredReach(U, Parameter, Passed)) {
        Passed.Reach = PassedPointer::Declared;
    } else if (HasItsType && Definition && touchesOneElement(U, Definition, Parameter)) {
        Passed.Reach = PassedPointer::OneElement;
    } else if (Definition && Parameter && onlyReads(U, Parameter)) {
        Passed.IsWritten = false;
    } else if (!P.Pointers.pointsToMapped(Argument)) {
        U.Report.error("hpf-invalid-call", Argument->getSourceRange(),
                       "what " + quoted(Callee->getName()) + " stores through " + U.quote(Argument) +
                           " must reach all processes, but its size is unknown");
        U.Report.note(
            (Parameter ? Parameter->getLocation() : Callee->getLocation()),
            "declare the parameter as an array with its extents, as in 'double x[n]', or make it 'const'");
    }
}

static bool mayWrite(const Program &P, const CallExpr *Call, unsigned Number) {
    const Expr *Argument = Call->getArg(Number);
    QualType Pointee = Argument->getType()->getPointeeType();
    QualType Stream = P.U.Context.getFILEType();
    return !Pointee.isConstant(P.U.Context) && !isa<StringLiteral>(Argument->IgnoreParenCasts()) &&
           (Stream.isNull() || !P.U.Context.hasSameUnqualifiedType(Pointee, Stream));
}

std::vector<std::optional<PassedPointer>> analyzeExtrinsicCall(const Program &P, const CallExpr *Call) {
    const Unit &U = P.U;
    const FunctionDecl *Callee = Call->getDirectCallee();
    bool IsSerial = extrinsicKind(Callee) == Extrinsic::Serial;
    // Within another extrinsic function, this is an ordinary call.
    bool ComesBack = IsSerial && extrinsicKind(U.functionAround(Call)) == Extrinsic::No;
    auto refuse = [&](const Expr *Where, const Twine &Text) {
        U.Report.error("hpf-invalid-call", Where->getSourceRange(), quoted(Callee->getName()) + " " + Text);
    };
    if (ComesBack && holdsPointer(Call->getType()))
        refuse(Call, "runs on one process, so it cannot return a pointer");

    std::vector<std::optional<PassedPointer>> Result(Call->getNumArgs());
    for (auto [Number, Argument] : llvm::enumerate(Call->arguments())) {
        QualType Type = Argument->getType();
        if (ComesBack && Type->isRecordType() && holdsPointer(Type))
            refuse(
                Argument,
                "runs on one process, so it cannot take a struct that holds pointers; pass them one by one");
        if (!Type->isPointerType() || Type->isFunctionPointerType() || U.isNull(Argument))
            continue;
        PassedPointer &Passed = Result[Number].emplace();
        Passed.Array = describeArgument(P, arrayStartingAt(U, Argument));
        Passed.IsWritten = mayWrite(P, Call, Number);
        if (Passed.Array.Tables && P.Pointers.rowHint(Passed.Array.Value).Mapped)
            refuse(Argument, "cannot take the row pointers " + U.quote(Argument) +
                                 "; pass the address of the first element");
        else if (ComesBack && Passed.IsWritten && (Passed.Array.Tables || holdsPointer(Passed.Array.Element)))
            refuse(Argument,
                   "runs on one process, so it cannot change " + U.quote(Argument) +
                       ", which holds pointers; make the parameter 'const', or pass the data itself");
        else if (ComesBack && Passed.IsWritten)
            findReach(P, Call, Number, Passed);
    }
    return Result;
}

void checkExtrinsicBody(const Program &P, const FunctionDecl *Definition) {
    forEachPart(Definition->getBody(), [&](const Stmt *S) {
        const VarDecl *Variable = variableAt(S);
        if (const Mapping *M = Variable && Variable->isFileVarDecl() ? P.Maps.of(Variable) : nullptr;
            M && M->Layout)
            P.U.Report.error("hpf-invalid-call", S->getSourceRange(),
                             "an extrinsic function can use the mapped array " + quoted(M->Name) +
                                 " only as an argument");
    });
}

} // namespace hpf
