// Summarizes the effects of functions from their bodies.
#include "analysis/Effects.h"
#include "analysis/LibraryCalls.h"
#include "mapping/Callees.h"
#include <clang/AST/Attr.h>

using namespace clang;

namespace hpf {

/// Adds what does not depend on arguments.
static void merge(Effects &Into, const Effects &From) {
    for (auto Place :
         {&Effects::InputOutput, &Effects::SharedScalar, &Effects::PlainStore, &Effects::UnknownCall})
        if (!(Into.*Place))
            Into.*Place = From.*Place;
    for (auto Flag :
         {&Effects::ReadsMemory, &Effects::ReadsMapped, &Effects::WritesMapped, &Effects::MayStop})
        Into.*Flag |= From.*Flag;
    Into.Statics.insert(From.Statics.begin(), From.Statics.end());
    Into.Members.insert(From.Members.begin(), From.Members.end());
    for (const Expr *Root : From.StaticRoots)
        if (!llvm::is_contained(Into.StaticRoots, Root))
            Into.StaticRoots.push_back(Root);
}

static bool stops(const Stmt *S) {
    const auto *Call = dyn_cast_or_null<CallExpr>(S);
    const FunctionDecl *Callee = Call ? Call->getDirectCallee() : nullptr;
    if (!Callee || keepsHiddenState(Callee))
        return false;
    const auto *Body = dyn_cast_or_null<CompoundStmt>(Callee->getBody());
    const auto *Last = Body ? dyn_cast_or_null<CallExpr>(Body->body_back()) : nullptr;
    return Callee->isNoReturn() ||
           (Last && Last->getDirectCallee() && Last->getDirectCallee()->isNoReturn() &&
            !anyPart(Body, [](const Stmt *Part) { return isa<ReturnStmt>(Part); }));
}

class EffectAnalysis::Summarizer {
public:
    Summarizer(const EffectAnalysis &Owner, const FunctionDecl *Function)
        : Owner(Owner), Function(Function) {}

    Effects run() {
        forEachPart(Function->getBody(), [&](const Stmt *S) { visit(S); });
        return Result;
    }

private:
    void visit(const Stmt *S) {
        if (const VarDecl *Variable = isa<DeclRefExpr>(S) ? variableOf(cast<Expr>(S)) : nullptr;
            Variable && Variable->hasGlobalStorage())
            Result.Statics.insert(Variable);
        if (const auto *Member = dyn_cast<MemberExpr>(S))
            Result.Members.insert(Member->getMemberDecl());
        if (const Expr *Lvalue = storedBy(S) ? storedBy(S) : loadedBy(S)) {
            const VarDecl *Object = objectOf(Lvalue);
            Result.ReadsMapped |= Owner.Pointers.mayBeMapped(Lvalue);
            Result.ReadsMemory |= !Object || (Object->hasGlobalStorage() && holdsArray(Object->getType()) &&
                                              !Object->getType().isConstant(Owner.U.Context));
        }
        if (const Expr *Lvalue = storedBy(S))
            store(Lvalue);
        if (const auto *Call = dyn_cast<CallExpr>(S)) {
            Effects Inner = Owner.of(Call);
            merge(Result, Inner);
            for (unsigned Number : Inner.WrittenParameters)
                storeThrough(Call->getArg(Number), Call);
        }
    }

    void store(const Expr *Lvalue) {
        if (const Expr *Pointer = pointerOf(Lvalue))
            storeThrough(Pointer, Lvalue);
        else if (const VarDecl *Object = objectOf(Lvalue); Object && Object->hasGlobalStorage())
            Result.SharedScalar = Lvalue;
    }

    void storeThrough(const Expr *Pointer, const Expr *Place) {
        Result.WritesMapped |= Owner.Pointers.pointsToMapped(Pointer);
        Followed.clear();
        trace(Pointer, Place);
    }

    /// Finds what a pointer that is stored through may point into.
    void trace(const Expr *Pointer, const Expr *Place) {
        const Expr *E = Pointer->IgnoreParenCasts();
        const auto *Unary = dyn_cast<UnaryOperator>(E);
        if (const auto *Binary = dyn_cast<BinaryOperator>(E)) {
            bool Left = Binary->getLHS()->getType()->isPointerType() && !Binary->isCommaOp();
            return trace(Left ? Binary->getLHS() : Binary->getRHS(), Place);
        }
        if (const auto *Choice = dyn_cast<ConditionalOperator>(E)) {
            trace(Choice->getTrueExpr(), Place);
            return trace(Choice->getFalseExpr(), Place);
        }
        if (Unary && Unary->isIncrementDecrementOp())
            return trace(Unary->getSubExpr(), Place);
        if (E->getType()->isArrayType() || (Unary && Unary->getOpcode() == UO_AddrOf))
            return traceObject(E->getType()->isArrayType() ? E : Unary->getSubExpr(), Pointer, Place);
        if (const VarDecl *Variable = variableOf(E); Variable && Variable->hasLocalStorage())
            return traceVariable(Variable, Place);
        bool Own = !E->getType()->isPointerType() || Owner.returnsOwnMemory(E);
        if (!Own && !Owner.Pointers.pointsToMapped(Pointer))
            Result.PlainStore = Place;
        else if (variableOf(E))
            Result.StaticRoots.push_back(E);
    }

    void traceObject(const Expr *Lvalue, const Expr *Pointer, const Expr *Place) {
        const VarDecl *Object = objectOf(Lvalue);
        if (!Object && pointerOf(Lvalue))
            trace(pointerOf(Lvalue), Place);
        else if (Object && Object->hasGlobalStorage() && !Owner.Pointers.pointsToMapped(Pointer))
            (Object->getType()->isScalarType() ? Result.SharedScalar : Result.PlainStore) = Place;
    }

    void traceVariable(const VarDecl *Variable, const Expr *Place) {
        if (!Followed.insert(Variable).second)
            return;
        if (const auto *Parameter = dyn_cast<ParmVarDecl>(Variable))
            Result.WrittenParameters.insert(Parameter->getFunctionScopeIndex());
        else if (Variable->getInit())
            trace(Variable->getInit(), Place);
        forEachPart(Function->getBody(), [&](const Stmt *S) {
            const auto *Assignment = dyn_cast<BinaryOperator>(S);
            const auto *Address = dyn_cast<UnaryOperator>(S);
            if (Assignment && Assignment->getOpcode() == BO_Assign &&
                variableOf(Assignment->getLHS()) == Variable)
                trace(Assignment->getRHS(), Place);
            else if (Address && Address->getOpcode() == UO_AddrOf &&
                     variableOf(Address->getSubExpr()) == Variable)
                Result.PlainStore = Place;
        });
    }

    const EffectAnalysis &Owner;
    const FunctionDecl *Function;
    Effects Result;
    std::set<const VarDecl *> Followed;
};

EffectAnalysis::EffectAnalysis(const Unit &U, const Directives &All, const Flow &Pointers)
    : U(U), Pointers(Pointers) {
    for (const Directive &D : All)
        if (D.Kind == DirectiveKind::Pure)
            DeclaredPure.insert(D.Function->getCanonicalDecl());
}

bool EffectAnalysis::precedesStop(const Stmt *S) const {
    for (const Stmt *Inner = nullptr; S && !isLoop(S); Inner = S, S = U.parentOf(S)) {
        const auto *Block = dyn_cast<CompoundStmt>(S);
        const auto *Comma = dyn_cast<BinaryOperator>(S);
        if (stops(S) || (Comma && Comma->isCommaOp() && stops(Comma->getRHS())))
            return true;
        if (!Block)
            continue;
        const auto *Next = std::find_if(std::next(llvm::find(Block->body(), Inner)), Block->body_end(),
                                        [](const Stmt *Later) { return stops(Later) || !isa<Expr>(Later); });
        return Next != Block->body_end() && stops(*Next);
    }
    return false;
}

bool EffectAnalysis::returnsOwnMemory(const Expr *E, unsigned Depth) const {
    constexpr unsigned Deepest = 4;
    const auto *Call = dyn_cast<CallExpr>(E->IgnoreParenCasts());
    const FunctionDecl *Callee = Call ? Call->getDirectCallee() : nullptr;
    StringRef Name = libraryName(Callee);
    if (!Callee || Depth == Deepest)
        return false;
    if (!Name.empty())
        return Name.contains("alloc") || Name == "__errno_location";
    const Stmt *Body = Callee->getBody();
    auto isOwn = [&](const Expr *Value) {
        return !Value || Value->isNullPointerConstant(U.Context, Expr::NPC_ValueDependentIsNull) ||
               returnsOwnMemory(Value, Depth + 1);
    };
    return !anyPart(Body, [&](const Stmt *S) {
        const Expr *Result = isa<ReturnStmt>(S) ? cast<ReturnStmt>(S)->getRetValue() : nullptr;
        const VarDecl *Local = Result ? variableOf(Result->IgnoreParenCasts()) : nullptr;
        if (!Local || !Local->isLocalVarDecl() || !Local->hasLocalStorage())
            return !isOwn(Result);
        return !isOwn(Local->getInit()) || anyPart(Body, [&](const Stmt *Part) {
            return isa<BinaryOperator>(Part) && variableOf(storedBy(Part)) == Local &&
                   !isOwn(cast<BinaryOperator>(Part)->getRHS());
        });
    });
}

const Effects &EffectAnalysis::summary(const FunctionDecl *Definition) const {
    auto [Entry, IsNew] = Summaries.try_emplace(Definition);
    if (!IsNew) {
        if (InProgress.count(Definition))
            Recursive.insert(Definition);
        return Entry->second;
    }
    // Summaries that were made from this one while it was incomplete are made again.
    InProgress.insert(Definition);
    std::set<const FunctionDecl *> Earlier;
    for (const auto &[Function, Summary] : Summaries)
        Earlier.insert(Function);
    Entry->second = Summarizer(*this, Definition).run();
    for (unsigned Round = 0; Recursive.count(Definition) && Round <= Definition->getNumParams(); ++Round) {
        for (auto It = Summaries.begin(); It != Summaries.end();)
            It = Earlier.count(It->first) ? std::next(It) : Summaries.erase(It);
        Entry->second = Summarizer(*this, Definition).run();
    }
    InProgress.erase(Definition);
    return Entry->second;
}

/// A function without a body here may touch what its arguments point to, and by the contract nothing else.
Effects EffectAnalysis::ofUnseen(const CallExpr *Call) const {
    Effects Result;
    const FunctionDecl *Callee = Call->getDirectCallee();
    StringRef Name = libraryName(Callee);
    bool Pure = Callee && (Callee->hasAttr<ConstAttr>() || Callee->hasAttr<PureAttr>() ||
                           DeclaredPure.count(Callee->getCanonicalDecl()) || Name.starts_with("hpf_"));
    if (worldCall(Callee) || Name == "hpf_wtime")
        Result.InputOutput = Call;
    else if (keepsHiddenState(Callee))
        Result.SharedScalar = Call;
    else if (!Pure && !isKnownHarmless(Callee))
        Result.UnknownCall = Call;
    // A pure function may read the variables of its own file.
    Result.ReadsMemory = Callee && !Callee->getBuiltinID() &&
                         (Callee->hasAttr<PureAttr>() || DeclaredPure.count(Callee->getCanonicalDecl()));
    for (auto [Number, Argument] : llvm::enumerate(Call->arguments())) {
        QualType Pointee = Argument->getType()->getPointeeType();
        if (Pointee.isNull() || Pointee->isFunctionType() ||
            isa<StringLiteral>(Argument->IgnoreParenCasts()) || Name.starts_with("hpf_") ||
            Name.starts_with("va_"))
            continue;
        Result.ReadsMemory = true;
        Result.ReadsMapped |= Pointers.pointsToMapped(Argument);
        if (!Pure && !Pointee.isConstant(U.Context) && !Result.InputOutput) {
            Result.WrittenParameters.insert(Number);
            Result.WritesMapped |= Pointers.pointsToMapped(Argument);
        }
    }
    return Result;
}

/// All processors take part, as in input and output, and any array may change.
static Effects ofCollective(const CallExpr *Call) {
    Effects Result;
    Result.InputOutput = Result.PlainStore = Result.UnknownCall = Call;
    Result.ReadsMemory = Result.ReadsMapped = Result.WritesMapped = true;
    return Result;
}

Effects EffectAnalysis::of(const CallExpr *Call) const {
    if (!collectiveName(Call).empty())
        return ofCollective(Call);
    const FunctionDecl *Callee = Call->getDirectCallee();
    Effects Result;
    if (Callee && Callee->getDefinition() && libraryName(Callee).empty())
        Result = summary(Callee->getDefinition());
    else
        Result = ofUnseen(Call);
    // A call through a pointer may reach any function of its type whose address is taken.
    for (const FunctionDecl *Candidate : Pointers.addressTaken()) {
        if (Callee || !U.Context.typesAreCompatible(Candidate->getType(),
                                                    Call->getCallee()->getType()->getPointeeType()))
            continue;
        if (worldCall(Candidate) || keepsHiddenState(Candidate))
            (worldCall(Candidate) ? Result.InputOutput : Result.SharedScalar) = Call;
        else if (Candidate->getDefinition() && libraryName(Candidate).empty())
            merge(Result, summary(Candidate->getDefinition()));
    }
    for (auto It = Result.WrittenParameters.begin(); It != Result.WrittenParameters.end();)
        It = *It < Call->getNumArgs() ? std::next(It) : Result.WrittenParameters.erase(It);

    // On the way to ending the program, anything goes but standard output, which only one process has.
    if (precedesStop(Call) && !llvm::is_contained({"printf", "puts", "putchar"}, libraryName(Callee))) {
        Effects Last;
        Last.ReadsMapped = Result.ReadsMapped;
        Last.MayStop = true;
        return Last;
    }
    return Result;
}

} // namespace hpf
