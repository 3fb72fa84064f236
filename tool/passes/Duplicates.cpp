#include "passes/Duplicates.h"
#include "program/Callees.h"
#include "program/LibraryCalls.h"
#include "program/LibraryTable.h"
#include "program/Members.h"
#include "source/Lines.h"
#include <clang/AST/Attr.h>

using namespace clang;

namespace hpf {

Duplicates::Duplicates(const Program &P, const std::vector<Construct> &All) : P(P) {
    for (const Construct &C : All)
        if (!C.staysAsWritten())
            Constructs[C.N->Mark.Loop] = &C;
    for (const Directive &D : P.All)
        if (!D.Loop && D.Kind != DirectiveKind::Inherit)
            Mappings.insert(D.Tokens.Begin);
}

bool Duplicates::isOnePass(const Version &V) {
    return V.Steps.size() == 1 && !(V.Steps[0].Flags & rt::HPF_DEFERS) &&
           llvm::none_of(V.Steps[0].Views, [](const View &Each) { return Each.Flags & rt::HPF_OLD; });
}

bool Duplicates::meansItsText(const Construct &C) {
    const Nest &N = *C.N;
    return (!N.isForall() || isOnePass(C.Versions.front())) && !N.Home &&
           llvm::none_of(N.Reductions, [&](const Reduction &R) { return isReproducibleSum(N.U, R); });
}

/// Whether the statement is one file's text, with no directive of ours or of the preprocessor that acts on
/// what follows it.
bool Duplicates::hasFixedMeaning(const Stmt *S) const {
    const TokenRange Range = P.U.Log.range(S->getSourceRange());
    return isPlainText(P.U.Log, S,
                       {"define", "undef", "include", "line", "pragma push_macro", "pragma pop_macro"}) &&
           Mappings.lower_bound(Range.Begin) == Mappings.lower_bound(Range.End);
}

/// A jump that enters a loop, or the statement from outside, would need a label in both copies, and would
/// upset what is known about indices.
static bool isEnteredAt(const Unit &U, const Stmt *Target, const Stmt *Whole) {
    const Stmt *Around = U.parentOf(Target);
    if (isa<SwitchCase>(Target)) {
        while (Around != Whole && !isLoop(Around) && !isa<SwitchStmt>(Around))
            Around = U.parentOf(Around);
        return !isa<SwitchStmt>(Around);
    }
    while (Around != Whole && !isLoop(Around))
        Around = U.parentOf(Around);
    const LabelDecl *Label = cast<LabelStmt>(Target)->getDecl();
    const auto *Function = dyn_cast<FunctionDecl>(Label->getDeclContext());
    return !Function || Label->isGnuLocal() || llvm::any_of(U.gotosIn(Function), [&](const Stmt *Goto) {
        return cast<GotoStmt>(Goto)->getLabel() == Label && !U.isWithin(Goto, Around);
    });
}

/// Whether the address of a variable is used for nothing but to load from it.
static bool isOnlyRead(const Unit &U, const VarDecl *Variable, const Stmt *Whole) {
    size_t Names = 0, Loads = 0;
    forEachPart(Whole, [&](const Stmt *S) {
        Names += variableAt(S) == Variable;
        Loads += loadedBy(S) && objectOf(loadedBy(S)) == Variable;
    });
    return Names == Loads && U.addressesOf(Variable).empty();
}

void Duplicates::add(const Stmt *S, const Stmt *Whole, Traits &To) const {
    ++To.Size;
    if (const Expr *Lvalue = accessedBy(S))
        To.Touches |= P.U.Opts.Model.Processes && P.Pointers.mayBeMapped(Lvalue);
    if (const auto *Call = dyn_cast<CallExpr>(S))
        addCall(Call, To);
    if (const auto *Declaration = dyn_cast<DeclStmt>(S))
        To.CanRepeat &= llvm::all_of(Declaration->decls(), [&](const Decl *D) {
            const auto *Variable = dyn_cast<VarDecl>(D);
            return Variable ? Variable->hasLocalStorage() ||
                                  (Variable->isStaticLocal() && Variable->getType().isConstant(P.U.Context) &&
                                   isOnlyRead(P.U, Variable, Whole))
                            : isa<StaticAssertDecl>(D) || !isLoop(Whole);
        });
    To.CanRepeat &= !isa<AsmStmt, AddrLabelExpr, IndirectGotoStmt>(S) &&
                    !(isa<LabelStmt, SwitchCase>(S) && isEnteredAt(P.U, S, Whole));
    const Construct *C = constructAt(S);
    if (!C)
        return;
    To.Divides = true;
    To.HasShortLoop |= llvm::all_of(llvm::drop_begin(C->N->Loops), [](const Loop &L) {
        return L.Head.Index && (L.Bound - L.First).constant();
    });
    To.Collects |= !meansItsText(*C) || (!C->guardsOfText().empty() && S != Whole);
}

void Duplicates::addCall(const CallExpr *Call, Traits &To) const {
    const FunctionDecl *Callee = Call->getDirectCallee();
    const StringRef Library = libraryName(Callee);
    // As written, a helper's loop would allocate plain rows.
    const bool AllocatesRows = !P.Sites.ordersAt(Call).empty() && !loopsAround(P.U, Call).empty();
    To.Collects |= !collectiveName(Call).empty() || P.Sites.placesOrder(Call) || AllocatesRows ||
                   !structGivenBy(P.U, P.Maps, Call).isNull();
    To.AsksWhere |= Library == "hpf_my_processor";
    To.CanRepeat &= !Library.starts_with("alloca") && !(Callee && Callee->hasAttr<ReturnsTwiceAttr>());
    if (const FunctionDecl *Definition = definitionCalledBy(Call)) {
        const Traits &Inner = ofFunction(Definition);
        const bool IsFollowed = followed(Call);
        To.Touches |= IsFollowed && Inner.Touches;
        To.Divides |= IsFollowed && Inner.Divides;
        To.HasShortLoop |= IsFollowed && Inner.HasShortLoop;
        To.Collects |= Inner.Collects || (!IsFollowed && Inner.Divides);
        To.AsksWhere |= Inner.AsksWhere;
        To.CallsUnseen |= !IsFollowed || Inner.CallsUnseen;
        To.Size += IsFollowed ? Inner.Size : 0;
    } else if (takesPlainPointers(Call)) {
        To.Touches |= P.U.Opts.Model.Processes && llvm::any_of(Call->arguments(), [&](const Expr *Argument) {
                          return Argument->getType()->isPointerType() && P.Pointers.pointsToMapped(Argument);
                      });
    } else {
        To.CallsUnseen |= !worldCall(Callee) && !Library.starts_with("hpf_");
    }
}

Duplicates::Traits Duplicates::of(const Stmt *Whole) const {
    Traits Result;
    Result.CanRepeat = hasFixedMeaning(Whole);
    forEachPart(Whole, [&](const Stmt *S) { add(S, Whole, Result); });
    return Result;
}

const Duplicates::Traits &Duplicates::ofFunction(const FunctionDecl *Definition) const {
    // Beyond this many nodes, with those of its callees, following a function would take too long.
    constexpr size_t Largest = 20000;
    auto [Entry, IsNew] = Functions.try_emplace(Definition);
    if (!IsNew)
        return Entry->second;
    // A recursive call finds this entry, and is not followed.
    Entry->second.CanRepeat = false;
    Traits Result = of(Definition->getBody());
    const bool IsRecursive = anyPart(Definition->getBody(), [&](const Stmt *S) {
        auto Known = Functions.find(definitionCalledBy(S));
        return Known != Functions.end() && Known->second.Size == 0;
    });
    const bool IsMapper = llvm::any_of(P.All, [&](const Directive &D) {
        return D.Function && declaresSameEntity(D.Function, Definition) && Mappings.count(D.Tokens.Begin) &&
               D.Kind != DirectiveKind::Pure;
    });
    const std::string Returned = Definition->getReturnType().getAsString();
    Result.Collects |= IsMapper;
    Result.CanRepeat &= !IsRecursive && !IsMapper && Result.Size <= Largest && !Definition->isVariadic() &&
                        (Definition->hasWrittenPrototype() || Definition->param_empty()) &&
                        Returned.find('(') == std::string::npos && !Definition->getLocation().isMacroID() &&
                        P.U.Log[P.U.Log.position(Definition->getLocation()) + 1].Tok.is(tok::l_paren) &&
                        !Definition->hasAttr<TargetAttr>() && !Definition->hasAttr<TargetClonesAttr>() &&
                        !Definition->hasAttr<WeakAttr>() && llvm::is_contained(P.U.Functions, Definition);
    return Entry->second = Result;
}

const FunctionDecl *Duplicates::followed(const CallExpr *Call) const {
    const FunctionDecl *Callee = Call->getDirectCallee();
    const FunctionDecl *Definition = definitionCalledBy(Call);
    if (!Definition || Definition->getNumParams() != Call->getNumArgs() || P.Maps.isDeallocator(Callee) ||
        Callee->isImplicit() || Callee->isLocalExternDecl() ||
        (!Callee->hasPrototype() && Call->getNumArgs() > 0))
        return nullptr;
    const Traits &Inner = ofFunction(Definition);
    return Inner.CanRepeat && !Inner.Collects ? Definition : nullptr;
}

bool Duplicates::isCopied(const CallExpr *Call) const {
    const FunctionDecl *Definition = followed(Call);
    return Definition && (ofFunction(Definition).Touches || ofFunction(Definition).Divides);
}

/// A function that keeps a pointer, or is given a pointer to pointers, could reach more than its arguments
/// show.
bool Duplicates::takesPlainPointers(const CallExpr *Call) const {
    const FunctionDecl *Callee = Call->getDirectCallee();
    const LibraryFunction *Known = libraryFunction(Callee);
    const StringRef Library = libraryName(Callee);
    if (Library.empty() || !isFromSystem(Callee) || worldCall(Callee) || Library == "free" ||
        Library == "realloc")
        return false;
    if (!Known)
        return Callee->getBuiltinID() != 0;
    if (Known->Effect == LibraryFunction::KeepsState && !Known->Parameters.empty())
        return false;
    return llvm::none_of(
               Known->Parameters,
               [](const LibraryParameter &Each) { return Each.Use == LibraryParameter::Continues; }) &&
           llvm::none_of(Call->arguments(), [&](const Expr *Argument) {
               const QualType Pointee = Argument->getType()->getPointeeType();
               return !Pointee.isNull() && Pointee->isPointerType() && P.Pointers.rowHint(Argument).Mapped;
           });
}

} // namespace hpf
