// Lists the file's copies of pointers, and follows them in both directions.
#include "program/OtherNames.h"
#include "program/LibraryTable.h"

using namespace clang;

namespace hpf {

const Expr *startOf(const Expr *Pointer) {
    const Expr *E = Pointer->IgnoreParenCasts();
    if (const auto *Sum = dyn_cast<BinaryOperator>(E); Sum && Sum->isAdditiveOp())
        return startOf(Sum->getLHS()->getType()->isPointerType() ? Sum->getLHS() : Sum->getRHS());
    const auto *Address = dyn_cast<UnaryOperator>(E);
    const bool TakesAddress = Address && Address->getOpcode() == UO_AddrOf;
    const auto *Element =
        dyn_cast<ArraySubscriptExpr>(TakesAddress ? Address->getSubExpr()->IgnoreParens() : E);
    return Element && (TakesAddress || Element->getType()->isArrayType()) ? startOf(Element->getBase()) : E;
}

static bool operator==(const OtherName &A, const OtherName &B) {
    return A.Name == B.Name && A.Holder == B.Holder;
}

/// Both are null unless the expression is a variable, or a member of one.
static OtherName nameOf(const Expr *E) {
    const Expr *Whole = E = E->IgnoreParenCasts();
    while (const auto *Member = dyn_cast<MemberExpr>(Whole))
        Whole = Member->getBase()->IgnoreParenCasts();
    const VarDecl *Holder = variableOf(Whole);
    return {Holder && Whole != E ? cast<MemberExpr>(E)->getMemberDecl() : Holder, Holder};
}

/// `a` for the row pointer `a[k]`.
static const Expr *tableOf(const Expr *Pointer) {
    const auto *Row = dyn_cast<ArraySubscriptExpr>(Pointer);
    return Row && Row->getBase()->IgnoreParenImpCasts()->getType()->isPointerType() ? startOf(Row->getBase())
                                                                                    : Pointer;
}

PointerCopies::PointerCopies(const Unit &U) {
    auto add = [&](OtherName To, const Expr *Value) {
        if (To.Name && Value && Value->getType()->isObjectPointerType() &&
            !isa<ImplicitValueInitExpr>(Value) &&
            !Value->isNullPointerConstant(U.Context, Expr::NPC_ValueDependentIsNull))
            Copies.push_back({To, nameOf(tableOf(startOf(Value)))});
    };
    auto declare = [&](const Decl *D) {
        const auto *Variable = dyn_cast<VarDecl>(D);
        if (!Variable || !Variable->getInit())
            return;
        const VarDecl *Holder = Variable->getCanonicalDecl();
        const auto *List = dyn_cast<InitListExpr>(Variable->getInit());
        if (const RecordDecl *Record = Variable->getType()->getAsRecordDecl(); List && Record)
            for (auto [Field, Value] : llvm::zip(Record->fields(), List->inits()))
                add({Field, Holder}, Value);
        else
            add({Holder, Holder}, Variable->getInit());
    };
    llvm::for_each(U.Context.getTranslationUnitDecl()->decls(), declare);
    U.forEachPartOfProgram([&](const Stmt *S) {
        if (const auto *Declaration = dyn_cast<DeclStmt>(S))
            llvm::for_each(Declaration->decls(), declare);
        if (const auto *Assignment = dyn_cast<BinaryOperator>(S);
            Assignment && Assignment->getOpcode() == BO_Assign)
            add(nameOf(Assignment->getLHS()), Assignment->getRHS());
        const auto *Call = dyn_cast<CallExpr>(S);
        const FunctionDecl *Callee = Call ? Call->getDirectCallee() : nullptr;
        if (!Callee || libraryFunction(Callee) || isFromSystem(Callee))
            return;
        const FunctionDecl *Definition = Callee->getDefinition();
        for (auto [Parameter, Argument] : llvm::zip(
                 (Definition ? Definition : Callee->getMostRecentDecl())->parameters(), Call->arguments()))
            add({Parameter, Definition ? Parameter : nullptr}, Argument);
    });
}

std::vector<OtherName> PointerCopies::otherNamesOf(const Expr *Array) const {
    std::vector<OtherName> Names{nameOf(Array)};
    if (!Names[0].Name || !(Array->getType()->isPointerType() || Array->getType()->isArrayType()))
        return {};
    auto hasOneSource = [&](const OtherName &Name) {
        const auto First = llvm::find_if(Copies, [&](const Copy &C) { return C.To == Name; });
        return std::all_of(First, Copies.end(),
                           [&](const Copy &C) { return !(C.To == Name) || C.From == First->From; });
    };
    for (size_t Done = 0; Done < Names.size(); ++Done) {
        const OtherName Known = Names[Done];
        // Another file or function may swap what lies in a member, so nothing is followed beyond one.
        if (!hasOneSource(Known) || (Done > 0 && isa<FieldDecl>(Known.Name)))
            continue;
        for (const Copy &C : Copies) {
            const bool IsSource = C.To == Known;
            const OtherName &Next = IsSource ? C.From : C.To;
            if (Next.Name && !llvm::is_contained(Names, Next) &&
                (IsSource || (C.From == Known && hasOneSource(C.To))))
                Names.push_back(Next);
        }
    }
    Names.erase(Names.begin());
    llvm::erase_if(Names, [](const OtherName &Each) {
        return Each.Name == Each.Holder && Each.Holder->hasLocalStorage();
    });
    return Names;
}

} // namespace hpf
