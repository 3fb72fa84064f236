// What iterations have for themselves, and what they may not change because they share it.
#include "analysis/Rules.h"
#include "analysis/Unmarked.h"
#include "program/Callees.h"

using namespace clang;

namespace hpf {

static void suggestClause(const Nest &N, const std::string &Clause, StringRef Why, bool IsSure) {
    std::string Text = "add a " + quoted(StringRef(Clause).split('(').first) + " clause " + Why.str();
    FixItHint Fix =
        N.Mark.EndLoc.isFileID() ? FixItHint::CreateInsertion(N.Mark.EndLoc, " " + Clause) : FixItHint();
    if (IsSure)
        N.U.Report.remedy(N.Mark.Loc, Text, Fix);
    else
        N.U.Report.note(N.Mark.Loc, Text, Fix);
}

/// If the loop's statements are no reduction after all, the clause is refused; so it never does harm.
void suggestReduction(const Nest &N, const Expr *Item) {
    const std::unique_ptr<Directive> Tried = markFor(N.Mark.Function, N.Mark.Loop, Item);
    suggestClause(N, "reduction(" + describe(Item, N.U.Context) + ")", "to combine the updates",
                  N.U.Report.attempt([&] { findReductions(N.P, *Tried); }));
}

/// Whether this is an array that the loop has to itself, and fills before it reads it.
static bool isWorkspace(const Nest &N, const VarDecl *Variable) {
    const Unit &U = N.U;
    auto First = llvm::find_if(N.Accesses, [&](const Access &A) { return A.Place.Object == Variable; });
    const bool IsUsedElsewhere =
        llvm::any_of(U.namesOf(Variable), [&](const Stmt *S) { return !U.isWithin(S, N.Mark.Loop); });
    bool IsWholeProgram = llvm::any_of(U.Functions, [](const FunctionDecl *F) { return F->isMain(); });
    return Variable->getType()->isArrayType() && !Variable->getAnyInitializer() && !IsUsedElsewhere &&
           (IsWholeProgram || !Variable->isExternallyVisible()) && First != N.Accesses.end() &&
           !First->Reads && !First->IsConditional;
}

void suggestNew(const Nest &N, const VarDecl *Variable, StringRef Why) {
    suggestClause(N, "new(" + Variable->getName().str() + ")", Why, isWorkspace(N, Variable));
}

bool mayDrawNumber(const Unit &U, const Expr *Call) {
    return isa<CallExpr>(Call) && Call->getType()->isArithmeticType() && !U.isDiscarded(Call) &&
           llvm::all_of(cast<CallExpr>(Call)->arguments(), [&](const Expr *Argument) {
               return Argument->getType()->isPointerType() || Argument->isEvaluatable(U.Context);
           });
}

void reportShared(const Nest &N, const Expr *Store, const Expr *Target) {
    const Unit &U = N.U;
    std::string Name = describe(Target, U.Context);
    U.Report.error("hpf-missing-clause", Store->getSourceRange(),
                   "iterations of an 'independent' loop all update " + quoted(Name));
    if (mayDrawNumber(U, Store))
        U.Report.note(Store->getSourceRange(), RandomRemedy);
    const Stmt *Branch = isa<CompoundStmt>(U.parentOf(Store)) ? U.parentOf(Store) : Store;
    const auto *If = dyn_cast_or_null<IfStmt>(U.parentOf(Branch));
    Header Step;
    if (const VarDecl *Counter = variableOf(Target);
        Counter && variableOf(storedBy(Store)) && !Counter->getType()->isFloatingType() &&
        (Counter->getType()->isPointerType() || !U.isDiscarded(Store) ||
         anyPart(N.Mark.Loop,
                 [&](const Stmt *S) {
                     return isa<ArraySubscriptExpr>(S) &&
                            mentions(cast<ArraySubscriptExpr>(S)->getIdx(), Counter);
                 })) &&
        parseStep(Store, Counter, Step))
        return U.Report.note(Store->getSourceRange(),
                             "a counter or pointer must advance by the same amount in every iteration; "
                             "otherwise compute it from the index, or store its values in an array first");
    if (!isa<CallExpr>(Store) &&
        (!asBinary(Store, BO_Assign) || loads(Store, Target) || (If && loads(If->getCond(), Target))))
        suggestReduction(N, Target);
    else if (const VarDecl *Object = objectOf(Target))
        suggestNew(N, Object);
}

static void checkSections(const Unit &U, const Directive &D) {
    for (const Section &Each : D.Sections) {
        const auto Id = llvm::find_if(D.New, [&](const Name &Own) { return Own.Text == Each.Of; });
        const auto *Variable = Each.Item ? nullptr : dyn_cast_or_null<VarDecl>(Id->Decl);
        if (!Each.Item && !Variable)
            continue;
        size_t Rank = 0;
        for (QualType Type = Variable ? Variable->getType() : Each.Item->Value->getType();
             Type->isArrayType() || Type->isObjectPointerType(); Type = subscripted(Type, 1))
            ++Rank;
        if (Each.Brackets.size() > Rank)
            U.Report.error(Each.Loc,
                           "this section has more dimensions than its array, which has " + Twine(Rank));
        else if (Variable && Variable->getType()->isPointerType() && changes(D.Loop, Variable))
            U.Report.error(Each.Loc,
                           "the loop assigns " + quoted(Each.Of) +
                               ", so it has no section; move or swap a copy of it that the body declares");
        for (const Bracket &Own : Each.Brackets)
            for (const Operand *O : {Own.First, Own.Count})
                if (O)
                    checkInteger(U, *O);
    }
}

void findPrivates(Nest &N) {
    const Unit &U = N.U;
    const ForStmt *For = N.Mark.Loop;
    for (const Directive *D : directivesOf(N)) {
        checkSections(U, *D);
        for (const Name &Id : D->New) {
            const auto *Variable = Id.Decl ? dyn_cast<VarDecl>(Id.Decl->getCanonicalDecl()) : nullptr;
            // The index of a loop that follows is not in scope yet, and is private in any case.
            if (!Id.Decl && llvm::any_of(D->Function->decls(), [&](const Decl *Local) {
                    return isa<VarDecl>(Local) && cast<VarDecl>(Local)->getName() == Id.Text &&
                           U.isDeclaredWithin(cast<VarDecl>(Local), For);
                }))
                continue;
            if (!Variable)
                reportName(U, Id, "a variable");
            else if (N.P.Maps.arrayOf(Variable) || N.isReduced(Variable))
                U.Report.error(Id.Loc, quoted(Id.Text) + " cannot be 'new', since it is mapped or reduced");
            else if (namesScratch(*D, Variable) && !changes(For, Variable) &&
                     !U.isDeclaredWithin(Variable, For))
                addScratch(N, Id, Variable);
            else if (Variable->getType()->isPointerType() &&
                     N.P.Live.readBeforeWritten(D->Function, For, Variable))
                U.Report.error(Id.Loc, "the loop assigns " + quoted(Id.Text) +
                                           ", so 'new' makes that pointer private, not what it points to; "
                                           "move or swap a copy of it that the body declares");
            else if (D != &N.Mark && !llvm::is_contained(N.Privates, Variable) &&
                     !U.isDeclaredWithin(Variable, For) && Variable->getType()->isScalarType() &&
                     changes(For, Variable) &&
                     !U.isWithin(N.P.Live.readBeforeWritten(D->Function, For, Variable), D->Loop) &&
                     N.P.Live.readBeforeWritten(D->Function, For, Variable))
                U.Report.error(Id.Loc,
                               quoted(Id.Text) + " is private to this loop, but the loop around it reads it");
            else if (!U.isDeclaredWithin(Variable, For) && Variable != parseHeader(For).Index &&
                     !llvm::is_contained(N.Privates, Variable))
                addNew(N, Variable);
        }
    }
    forEachPart(For->getBody(), [&](const Stmt *S) {
        const VarDecl *Variable = variableOf(storedBy(S));
        if (!Variable || (U.isDeclaredWithin(Variable, For) && Variable->hasLocalStorage()) ||
            N.isReduced(Variable) || llvm::is_contained(N.Privates, Variable))
            return;
        N.Privates.push_back(Variable);
        const Stmt *Read = N.P.Live.readBeforeWritten(N.Mark.Function, For, Variable);
        if (Read || U.isDeclaredWithin(Variable, For)) {
            reportShared(N, cast<Expr>(S), storedBy(S));
            if (Read && !U.isWithin(Read, S))
                U.Report.note(Read->getSourceRange(),
                              "an iteration may read the value of an earlier one here");
        } else if (Variable->getType()->isPointerType() &&
                   N.P.Live.isReadAfter(N.Mark.Function, For, Variable)) {
            U.Report.error("hpf-missing-clause", S->getSourceRange(),
                           "the pointer " + quoted(Variable->getName()) +
                               " cannot keep its last value after a parallel loop");
            suggestNew(N, Variable, "if the value is not needed");
        }
    });
}

const ValueDecl *privateUsedBy(const Nest &N, const CallUse &Use) {
    for (const Reduction &R : N.Reductions)
        if (Use.Does.names(variableOrMemberOf(R.Item)))
            return variableOrMemberOf(R.Item);
    for (const VarDecl *Variable : Use.Does.Statics)
        if (llvm::is_contained(N.Privates, Variable) || N.isReduced(Variable) ||
            Variable == N.outermost().Head.Index)
            return Variable;
    return nullptr;
}

static void checkCall(const Nest &N, const CallUse &Use) {
    const Unit &U = N.U;
    std::string Callee = U.quote(Use.Call->getCallee());
    auto refuse = [&](const Expr *Place, const Twine &Text, StringRef Note) {
        U.Report.error(Use.Call->getSourceRange(), Text);
        if (Place && Place != Use.Call)
            U.Report.note(Place->getSourceRange(), Note);
    };
    const Effects &Does = Use.Does;
    if (std::string Name = Does.InputOutput ? collectiveName(Does.InputOutput) : ""; !Name.empty())
        return refuse(Does.InputOutput,
                      "a parallel loop cannot call " + quoted(Name) + ", which needs all processors",
                      "it is called here");
    // An `independent` loop with such a function runs as written. Input and output in the loop itself show
    // that the directive is a mistake.
    if (!N.isForall() && !N.Implied && !(Does.InputOutput && worldCall(Use.Call->getDirectCallee())))
        return;
    if (Does.InputOutput)
        return refuse(Does.InputOutput, "a parallel loop cannot do input or output, as " + Callee + " does",
                      "it happens here");
    if (Does.SharedScalar) {
        refuse(Does.SharedScalar, Callee + " is not pure: it changes state that all iterations share",
               "the change is here");
        return U.Report.note(Use.Call->getSourceRange(), RandomRemedy);
    }
    if (N.isForall() && !Does.isPure()) {
        refuse(Does.PlainStore ? Does.PlainStore : Does.UnknownCall,
               "a 'forall' can call only pure functions, and " + Callee + " may have side effects",
               "this may have one");
        if (Does.changesNothing())
            U.Report.note(Use.Call->getSourceRange(),
                          "if there are none, put '#pragma hpf pure' before the declaration");
        else if (mayDrawNumber(U, Use.Call))
            U.Report.note(Use.Call->getSourceRange(), RandomRemedy);
    }
    if (const ValueDecl *Own = privateUsedBy(N, Use))
        refuse(nullptr,
               Callee + " uses " + quoted(Own->getName()) +
                   ", of which the loop has a private copy; pass it as an argument",
               "");
}

/// A pointer from before the loop leads to the variable itself, and not to an iteration's copy.
static void checkUnreachable(const Nest &N, const VarDecl *Variable) {
    const Unit &U = N.U;
    const Stmt *Taken =
        Variable ? N.P.Live.addressTaken(N.Mark.Function, N.Mark.Loop, Variable, false) : nullptr;
    for (const Access &A : Taken ? ArrayRef(N.Accesses) : ArrayRef<Access>()) {
        QualType Type = A.Escapes ? A.Source->getType()->getPointeeType() : A.Source->getType();
        if (A.Place.Object || A.Place.IsPrivate || A.Hint.Mapped ||
            !U.Context.hasSameUnqualifiedType(Type, U.Context.getBaseElementType(Variable->getType())))
            continue;
        U.Report.error(A.Source->getSourceRange(), U.quote(A.Source) + " may name " +
                                                       quoted(Variable->getName()) +
                                                       ", of which the loop has a private copy");
        return U.Report.note(Taken->getSourceRange(), "its address is taken here");
    }
}

static void checkThreadLocal(const Nest &N, const VarDecl *Variable, const Stmt *Where) {
    if (Variable && Variable->getTLSKind() != VarDecl::TLS_None && !llvm::is_contained(N.Privates, Variable))
        N.U.Report.error(Where->getSourceRange(), "a parallel loop cannot use the thread-local " +
                                                      quoted(Variable->getName()) +
                                                      "; copy it to a local variable first");
}

void checkEffects(const Nest &N) {
    const Unit &U = N.U;
    for (const VarDecl *Variable : N.Privates)
        checkUnreachable(N, Variable);
    for (const Reduction &R : N.Reductions)
        checkUnreachable(N, R.IsImplied ? nullptr : variableOf(R.Item));
    checkUnreachable(N, N.outermost().Head.Index);
    for (const auto &[Variable, Own] : N.Scratches)
        checkScratch(N, Variable);
    forEachPart(N.Mark.Loop->getBody(), [&](const Stmt *S) { checkThreadLocal(N, variableAt(S), S); });
    for (const CallUse &Use : N.Calls)
        for (const VarDecl *Variable : Use.Does.Statics)
            checkThreadLocal(N, Variable, Use.Call);
    for (const CallUse &Use : N.Calls)
        checkCall(N, Use);
    for (const Access &A : N.Accesses) {
        const VarDecl *Object = A.Place.Object;
        if (!A.Store || !Object)
            continue;
        if (!A.Place.IsPrivate && Object->getType()->isScalarType() && A.Place.Base)
            reportShared(N, A.Store, A.Place.Base.Value);
        else if (Object == N.outermost().Head.Index || (N.isForall() && A.Place.IsPrivate))
            U.Report.error(A.Store->getSourceRange(), "this loop cannot change " + quoted(Object->getName()));
    }
    for (const Loop &L : N.Loops)
        if ((N.isForall() || L.Mark) && !L.Head.Index)
            U.Report.error(L.For->getCond()->getSourceRange(),
                           "the bound and the step of a parallel loop must not change while it runs");
}

} // namespace hpf
