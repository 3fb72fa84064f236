// Summarizes the effects of functions from their bodies.
#include "program/Callees.h"
#include "program/LibraryTable.h"
#include "program/Summaries.h"
#include <clang/AST/Attr.h>
#include <clang/Basic/Builtins.h>

using namespace clang;

namespace hpf {

static constexpr std::array Places{&Effects::InputOutput, &Effects::SharedScalar, &Effects::PlainStore,
                                   &Effects::MappedStore, &Effects::UnknownCall,  &Effects::UnboundedCopyIn};
static constexpr std::array Flags{&Effects::ReadsMemory, &Effects::ReadsMapped, &Effects::WritesMapped,
                                  &Effects::MayStop};

/// Grows with every effect that is added.
static size_t sizeOf(const Effects &Does) {
    return llvm::count_if(Places, [&](auto Place) { return Does.*Place; }) +
           llvm::count_if(Flags, [&](auto Flag) { return Does.*Flag; }) + Does.Outside.size() +
           Does.WrittenParameters.size() + Does.Statics.size() + Does.Members.size() +
           Does.StaticRoots.size();
}

const FunctionDecl *functionOf(const Expr *E) {
    E = E->IgnoreParenCasts();
    if (const auto *Unary = dyn_cast<UnaryOperator>(E))
        return functionOf(Unary->getSubExpr());
    return functionAt(E);
}

std::set<const FunctionDecl *> calleesOf(const Stmt *S) {
    std::set<const FunctionDecl *> Found;
    for (SmallVector<const Stmt *> Left{S}; !Left.empty();)
        forEachPart(Left.pop_back_val(), [&](const Stmt *Part) {
            const FunctionDecl *Function = functionAt(Part);
            if (Function && Found.insert(Function->getCanonicalDecl()).second &&
                libraryName(Function).empty())
                Left.push_back(Function->getBody());
        });
    return Found;
}

/// Adds what does not depend on arguments.
static void merge(Effects &Into, const Effects &From) {
    for (auto Place : Places)
        if (!(Into.*Place))
            Into.*Place = From.*Place;
    for (auto Flag : Flags)
        Into.*Flag |= From.*Flag;
    for (const auto &Callee : From.Outside)
        Into.Outside.insert(Callee);
    Into.Statics.insert(From.Statics.begin(), From.Statics.end());
    Into.Members.insert(From.Members.begin(), From.Members.end());
    for (const Expr *Root : From.StaticRoots)
        if (!llvm::is_contained(Into.StaticRoots, Root))
            Into.StaticRoots.push_back(Root);
}

static bool stops(const Stmt *S) {
    const FunctionDecl *Callee = calleeOf(S);
    if (!Callee || hasEffect(Callee, LibraryFunction::KeepsState))
        return false;
    const auto *Body = dyn_cast_or_null<CompoundStmt>(Callee->getBody());
    const FunctionDecl *Last = Body ? calleeOf(Body->body_back()) : nullptr;
    return Callee->isNoReturn() || (Last && Last->isNoReturn() && !anyPart(Body, llvm::IsaPred<ReturnStmt>));
}

class FunctionSummaries::Summarizer {
public:
    Summarizer(const FunctionSummaries &Owner, const FunctionDecl *Function)
        : Owner(Owner), Function(Function) {}

    Effects run() {
        forEachPart(Function->getBody(), [&](const Stmt *S) { visit(S); });
        // The directive vouches for pointers that we cannot follow.
        auto isStatic = [](const VarDecl *V) {
            return V->hasGlobalStorage() && !V->getType()->isArithmeticType();
        };
        if (Owner.isDeclaredPure(Function) && !anyVariable(Result.PlainStore, isStatic))
            Result.PlainStore = nullptr;
        return Result;
    }

private:
    void visit(const Stmt *S) {
        if (const VarDecl *Variable = variableAt(S); Variable && Variable->hasGlobalStorage())
            Result.Statics.insert(Variable);
        if (const auto *Member = dyn_cast<MemberExpr>(S))
            Result.Members.insert(Member->getMemberDecl());
        if (const Expr *Lvalue = accessedBy(S)) {
            const VarDecl *Object = objectOf(Lvalue);
            Result.ReadsMapped |= Owner.Pointers.mayBeMapped(Lvalue);
            Result.ReadsMemory |= !Object || (Object->hasGlobalStorage() && holdsArray(Object->getType()) &&
                                              !Object->getType().isConstant(Owner.U.Context));
        }
        if (const Expr *Lvalue = storedBy(S))
            store(Lvalue);
        if (const auto *Atomic = dyn_cast<AtomicExpr>(S))
            Result.PlainStore = Atomic;
        if (const auto *Assembly = dyn_cast<GCCAsmStmt>(S))
            for (unsigned Number = 0; Number < Assembly->getNumOutputs(); ++Number)
                store(Assembly->getOutputExpr(Number));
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
        const Objects Behind = pointsTo(Owner.U, Pointer, Through::Locals);
        std::vector<const Expr *> Unknown = Behind.Untraced;
        llvm::append_range(Unknown, Behind.Calls);
        for (const Expr *Leaf : Unknown) {
            if (!Leaf->getType()->isPointerType() || Owner.returnsOwnMemory(Leaf))
                continue;
            const bool IsMapped = Owner.Pointers.pointsToMapped(Leaf);
            (IsMapped ? Result.MappedStore : Result.PlainStore) = Place;
            if (IsMapped && variableOf(Leaf))
                Result.StaticRoots.push_back(Leaf);
        }
        for (const VarDecl *Object : Behind.Variables)
            if (Object->hasGlobalStorage())
                (Owner.Maps.arrayOf(Object)          ? Result.MappedStore
                 : Object->getType()->isScalarType() ? Result.SharedScalar
                                                     : Result.PlainStore) = Place;
        for (const VarDecl *Holder : Behind.Holders)
            if (const auto *Parameter = dyn_cast<ParmVarDecl>(Holder))
                Result.WrittenParameters.insert(Parameter->getFunctionScopeIndex());
        if (Behind.HasAddressedHolder)
            Result.PlainStore = Place;
    }

    const FunctionSummaries &Owner;
    const FunctionDecl *Function;
    Effects Result;
};

FunctionSummaries::FunctionSummaries(const Unit &U, const Directives &All, const Mappings &Maps,
                                     const Flow &Pointers)
    : U(U), Maps(Maps), Pointers(Pointers) {
    for (const Directive &D : All)
        if (D.Kind == DirectiveKind::Pure)
            DeclaredPure.insert(D.Function->getCanonicalDecl());
    U.forEachPartOfProgram(
        [&](const Stmt *S) { ReadsSignOfGamma |= variableAt(S) && variableAt(S)->getName() == "signgam"; });
}

/// The call that ends the program, if nothing but expressions stands between the statement and that.
static const Stmt *stopAfter(const Unit &U, const Stmt *S) {
    for (const Stmt *Inner = nullptr; S && !isLoop(S); Inner = S, S = U.parentOf(S)) {
        const auto *Block = dyn_cast<CompoundStmt>(S);
        const BinaryOperator *Comma = asBinary(S, BO_Comma);
        if (stops(S) || (Comma && stops(Comma->getRHS())))
            return Comma ? Comma->getRHS() : S;
        if (!Block &&
            anyPart(S, llvm::IsaPred<ReturnStmt, GotoStmt, IndirectGotoStmt, BreakStmt, ContinueStmt>))
            return nullptr;
        if (!Block)
            continue;
        const auto *Next =
            std::find_if(llvm::find(Block->body(), Inner), Block->body_end(), [&](const Stmt *Later) {
                return Later != Inner && (stops(Later) || !isa<Expr, NullStmt>(Later));
            });
        return Next != Block->body_end() && stops(*Next) ? *Next : nullptr;
    }
    return nullptr;
}

bool FunctionSummaries::precedesStop(const Stmt *S) const { return stopAfter(U, S); }

bool FunctionSummaries::mayBeAllocator(const FunctionDecl *Function) const {
    auto mayBeReturned = [](const ParmVarDecl *Parameter) {
        const QualType Pointee = Parameter->getType()->getPointeeType();
        return holdsPointer(Parameter->getType()) &&
               (Pointee.isNull() || !Pointee->isCharType() || !Pointee.isConstQualified());
    };
    return Function->getReturnType()->isVoidPointerType() &&
           llvm::none_of(Function->parameters(), mayBeReturned);
}

bool FunctionSummaries::returnsOwnMemory(const FunctionDecl *Callee, unsigned Depth) const {
    constexpr unsigned Deepest = 4;
    if (!Callee || Depth == Deepest)
        return false;
    if (libraryFunction(Callee))
        return hasEffect(Callee, LibraryFunction::Allocates);
    if (!libraryName(Callee).empty())
        return Maps.isAllocator(Callee) ||
               (mayBeAllocator(Callee) && !isFromSystem(Callee) && !isDeclaredPure(Callee) &&
                !Callee->hasAttr<PureAttr>() && !Callee->hasAttr<ConstAttr>());
    // A static variable that keeps the block would lead to the allocation inside, and so seem to lead
    // elsewhere.
    auto isKept = [&](const auto *Source) {
        bool IsAssigned = false;
        forEachUse(U, Source, [&](const PointerUse &Use) {
            IsAssigned |= Use.Kind == PointerUse::Escapes && variableOf(storedBy(Use.User));
        });
        return IsAssigned;
    };
    auto isOwn = [&](const CallExpr *Call) {
        return (isHeapCall(Call) || returnsOwnMemory(calleeOf(Call), Depth + 1)) && !isKept(Call);
    };
    return llvm::all_of(U.bindingsOf(Callee), [&](const Binding &Result) {
        const Objects Behind = pointsTo(U, Result.Value, Through::Locals);
        return Behind.AreAll && Behind.Variables.empty() && llvm::all_of(Behind.Calls, isOwn) &&
               llvm::none_of(Behind.Holders, isKept);
    });
}

Objects FunctionSummaries::objectsBehind(const Expr *Pointer) const {
    Objects Found = pointsTo(U, Pointer, Through::File);
    for (const CallExpr *Call : Found.Calls) {
        Found.AreAll &= isHeapCall(Call) || returnsOwnMemory(Call);
        Found.IsAtStart &= !calleeName(Call).empty();
    }
    return Found;
}

Objects FunctionSummaries::objectsAround(const Expr *Lvalue) const {
    if (const Expr *Pointer = pointerOf(Lvalue))
        return objectsBehind(Pointer);
    Objects Found;
    if ((Found.AreAll = objectOf(Lvalue)))
        Found.Variables = {objectOf(Lvalue)};
    return Found;
}

const Effects &FunctionSummaries::summary(const FunctionDecl *Definition) const {
    auto [Entry, IsNew] = Summaries.try_emplace(Definition);
    if (!IsNew) {
        IsRecursive |= InProgress.count(Definition) > 0;
        return Entry->second;
    }
    InProgress.insert(Definition);
    Entry->second = Summarizer(*this, Definition).run();
    Unsettled.push_back(Definition);
    // Summaries that were made from incomplete ones are made again, until none grows.
    while (InProgress.size() == 1 && IsRecursive) {
        bool Grows = false;
        for (const FunctionDecl *Function : std::vector(Unsettled)) {
            Effects Again = Summarizer(*this, Function).run();
            Grows |= sizeOf(Again) > sizeOf(Summaries[Function]);
            Summaries[Function] = std::move(Again);
        }
        IsRecursive = Grows;
    }
    InProgress.erase(Definition);
    if (InProgress.empty())
        Unsettled.clear();
    return Entry->second;
}

/// Whether the compiler makes it a few instructions, which touch at most what its arguments point to.
static bool isIntrinsic(const FunctionDecl *Function) {
    const Builtin::Context &Builtins = Function->getASTContext().BuiltinInfo;
    const unsigned Id = Function->getBuiltinID();
    // SSE's status register is a thread's own state.
    return Id && !Function->getName().ends_with("csr") && !Builtins.isPredefinedLibFunction(Id) &&
           (!Builtins.isLibFunction(Id) || Builtins.isConstWithoutErrnoAndExceptions(Id));
}

/// For a function that has no body here. Unless the table says more, it may write through any pointer that is
/// not to `const`.
void FunctionSummaries::addArguments(const CallExpr *Call, bool IsPure, Effects &Result) const {
    const LibraryFunction *Entry = libraryFunction(Call->getDirectCallee());
    for (auto [Number, Argument] : llvm::enumerate(Call->arguments())) {
        const QualType Pointee = Argument->getType()->getPointeeType();
        const LibraryParameter *Parameter = Entry ? &Entry->parameter(Number) : nullptr;
        if (Parameter && Parameter->Use == LibraryParameter::Calls)
            merge(Result, ofCallee(Argument, nullptr));
        if (Pointee.isNull() || Pointee->isFunctionType() ||
            isa<StringLiteral>(Argument->IgnoreParenCasts()) ||
            (Parameter && Parameter->Use == LibraryParameter::Ignores))
            continue;
        const bool IsMapped = Pointers.pointsToMapped(Argument);
        Result.ReadsMemory = true;
        Result.ReadsMapped |= IsMapped;
        if (!Result.InputOutput &&
            (Parameter ? Parameter->isWritten() : !IsPure && !Pointee.isConstant(U.Context))) {
            Result.WrittenParameters.insert(Number);
            Result.WritesMapped |= IsMapped;
        }
        if (!Parameter || isMemoryFunction(calleeName(Call)))
            continue;
        if (Parameter->Use == LibraryParameter::Continues
                ? Pointers.rowHint(Argument).Mapped
                : IsMapped && !extentText(Call, Number, [](const Expr *) { return ""; }))
            Result.UnboundedCopyIn = Argument;
    }
}

/// `Function` is null for a pointer, and `Call` for a call that the library makes.
Effects FunctionSummaries::ofFunction(const FunctionDecl *Function, const Expr *Callee,
                                      const CallExpr *Call) const {
    const StringRef Name = libraryName(Function);
    const LibraryFunction *Entry = libraryFunction(Function);
    const FunctionDecl *Definition = Function ? Function->getDefinition() : nullptr;
    if (Definition &&
        (Name.empty() || (!Entry && !Definition->isExternallyVisible() && !Name.starts_with("hpf_"))))
        return summary(Definition);

    Effects Result;
    const Expr *Place = Call ? Call : Callee;
    const bool IsConst = Function && Function->hasAttr<ConstAttr>();
    const bool IsPure = IsConst || (Function && Function->hasAttr<PureAttr>()) || isDeclaredPure(Function);
    const bool SetsSign =
        ReadsSignOfGamma && llvm::is_contained({"lgamma", "lgammaf", "lgammal", "gamma"}, Name);
    if (worldCall(Function) || Name == "hpf_wtime") {
        Result.InputOutput = Place;
    } else if (Name.starts_with("hpf_")) {
        return Result;
    } else if (hasEffect(Function, LibraryFunction::KeepsState)) {
        Result.SharedScalar = Place;
    } else if (SetsSign) {
        Result.PlainStore = Place;
    } else if (!Function || !(IsConst || (Entry && isFromSystem(Function)) || isIntrinsic(Function))) {
        Result.Outside.insert({Callee, Call});
        Result.UnknownCall = IsPure || Entry ? nullptr : Place;
        Result.ReadsMemory = IsPure && !Entry;
    }
    if (Call)
        addArguments(Call, IsPure, Result);
    return Result;
}

Effects FunctionSummaries::ofCallee(const Expr *Callee, const CallExpr *Call) const {
    const FunctionDecl *Function = Call ? Call->getDirectCallee() : functionOf(Callee);
    Effects Result = ofFunction(Function, Callee, Call);
    // A call through a pointer may reach any function of its type whose address is taken.
    for (const FunctionDecl *Candidate : U.AddressTaken) {
        if (Function ||
            !U.Context.typesAreCompatible(Candidate->getType(), Callee->getType()->getPointeeType()))
            continue;
        // What only hinders the loop is left to the run, which may know the function.
        Effects Does = ofFunction(Candidate, Callee, nullptr);
        Does.PlainStore = Does.MappedStore = Does.UnboundedCopyIn = Does.SharedScalar = nullptr;
        if (Does.InputOutput && collectiveName(Does.InputOutput).empty())
            Does.InputOutput = nullptr;
        Does.Outside.clear();
        merge(Result, Does);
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

Effects FunctionSummaries::of(const CallExpr *Call) const {
    if (!collectiveName(Call).empty())
        return ofCollective(Call);
    const FunctionDecl *Callee = Call->getDirectCallee();
    Effects Result = ofCallee(Call->getCallee(), Call);
    std::set<unsigned> &Written = Result.WrittenParameters;
    Written.erase(Written.lower_bound(Call->getNumArgs()), Written.end());

    // On the way to ending the program, anything goes. But what is printed before `exit(0)` is a result.
    const auto *Stop = cast_or_null<CallExpr>(stopAfter(U, Call));
    if (Stop && !(llvm::is_contained({"printf", "puts", "putchar"}, libraryName(Callee)) &&
                  calleeName(Stop) == "exit" && Stop->getNumArgs() == 1 &&
                  constantOf(Stop->getArg(0), U.Context) == 0)) {
        Effects Last;
        Last.ReadsMapped = Result.ReadsMapped;
        Last.MayStop = true;
        return Last;
    }
    return Result;
}

} // namespace hpf
