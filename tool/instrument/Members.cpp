// Prints the creation and the uses of the mapped arrays in structs.
#include "program/Members.h"
#include "instrument/Parts.h"
#include "program/LibraryTable.h"

using namespace clang;

namespace hpf {

/// `Like` is an expression with the struct's type.
static std::string creation(Output &Out, QualType Type, const std::string &Like, const std::string &First,
                            const std::string &Size, const char *State, const std::string &Owner) {
    std::vector<std::string> Calls;
    for (const auto &[M, Outer] : mappedMembersOf(Out.P.Maps, Type)) {
        const std::string Self = "hpf_self->" + Outer;
        if (M->Layout && !M->Decl->getType().isConstant(Out.U.Context))
            Calls.push_back(format("hpf_member_create({0}, (void *){1}{2}, {3}, {4})",
                                   mappingText(Out, {M, M->Layout, true, Self + M->Name, Self}), Self,
                                   M->Name, State, Owner));
    }
    return format("HPF_EACH_STRUCT(__typeof__({0}), {1}, {2}, {3})", Like, First, Size,
                  llvm::join(Calls, "; "));
}

std::optional<std::string> createMembers(Output &Out, const VarDecl *Variable, const std::string &Owner) {
    const QualType Type = Variable->getType();
    if (mappedMembersOf(Out.P.Maps, Type).empty() || Type.isConstant(Out.U.Context) ||
        Variable->getTLSKind() != VarDecl::TLS_None ||
        Variable->isThisDeclarationADefinition() == VarDecl::DeclarationOnly ||
        Variable->getStorageClass() == SC_Register)
        return std::nullopt;
    const std::string Name = Variable->getName().str();
    return creation(Out, Type, dereferenced(arrayRank(Type), Name), "&" + Name, "sizeof " + Name,
                    Variable->getAnyInitializer() || Variable->isStaticLocal() ? "HPF_INITIALIZED"
                                                                               : "HPF_UNINITIALIZED",
                    Owner);
}

/// For `p = malloc(n * sizeof *p)`, and for wrappers that are called alike.
static std::optional<std::string> allocation(Rewriter &R, const CallExpr *Call,
                                             llvm::function_ref<std::string()> Usual) {
    const QualType Type = structGivenBy(R.U, R.P.Maps, Call);
    if (Type.isNull() || R.IsAsWritten || R.IsInLoop || !R.P.Calls.returnsOwnMemory(Call->getDirectCallee()))
        return std::nullopt;
    const FunctionDecl *Wrapper = definitionCalledBy(Call);
    auto takesBoth = [&](const Stmt *S) {
        return calleeName(S) == "calloc" && llvm::all_of(cast<CallExpr>(S)->arguments(), [](const Expr *E) {
                   return isa_and_nonnull<ParmVarDecl>(variableOf(E));
               });
    };
    const bool Counts = calleeName(Call) == "calloc" ||
                        (Wrapper &&
                         llvm::count_if(Call->arguments(),
                                        [](const Expr *E) { return E->getType()->isIntegerType(); }) == 2 &&
                         anyPart(Wrapper->getBody(), takesBoth));
    const UnaryExprOrTypeTraitExpr *Size = nullptr;
    std::vector<std::string> Factors;
    for (const Expr *Argument : Call->arguments()) {
        const auto *Own = cast_or_null<UnaryExprOrTypeTraitExpr>(findPart(Argument, [&](const Stmt *S) {
            const auto *Trait = dyn_cast<UnaryExprOrTypeTraitExpr>(S);
            return Trait && Trait->getKind() == UETT_SizeOf &&
                   R.U.Context.hasSameUnqualifiedType(Trait->getTypeOfArgument(), Type);
        }));
        // A sum may leave room for something else behind the struct.
        if (Argument->HasSideEffects(R.U.Context) ||
            (Own && asBinary(Argument->IgnoreParenImpCasts(), BO_Add, BO_Sub)))
            return std::nullopt;
        // Another number may be a count of structs, or something else.
        if ((Own && !Size) || (Counts && Argument->getType()->isIntegerType()))
            Factors.push_back("(hpf_bytes)" + grouped(R.text(Argument)));
        else if (Argument->getType()->isIntegerType())
            Factors.push_back("(" + grouped(R.text(Argument)) + " != 0)");
        Size = Size ? Size : Own;
    }
    if (!Size)
        return std::nullopt;
    const std::string Like =
        Size->isArgumentType()
            ? R.Out.Print.print(R.U.Log.range(Size->getArgumentTypeInfo()->getTypeLoc().getSourceRange()))
            : R.verbatim(Size->getArgumentExpr());
    return creation(R.Out, Type, Like, Usual(), llvm::join(Factors, " * "),
                    isHeapCall(Call) ? "HPF_UNINITIALIZED" : "HPF_INITIALIZED", "hpf_structs");
}

static const Mapping *memberBehind(const Program &P, const Expr *Argument) {
    const Expr *Bare = Argument->IgnoreParenCasts();
    const std::vector<MemberPath> All = mappedMembersOf(
        P.Maps, Bare->getType()->isArrayType() ? Bare->getType() : Bare->getType()->getPointeeType(), true);
    return All.empty() ? nullptr : All.front().Map;
}

std::optional<std::string> emitWithMembers(Rewriter &R, const Expr *E,
                                           llvm::function_ref<std::string()> Usual) {
    if (const Mapping *M = mappedMember(R.P.Maps, E)) {
        if (R.IsStatic)
            R.U.Report.error(E->getSourceRange(),
                             "a static initializer cannot point into the mapped member " + quoted(M->Name) +
                                 "; assign the pointer in a function");
        return R.Processes ? std::optional("HPF_MEMBER(" + R.withParts(E) + ")") : std::nullopt;
    }
    const auto *Call = dyn_cast<CallExpr>(E);
    if (!Call || R.IsStatic)
        return std::nullopt;
    if (std::optional<std::string> Text = allocation(R, Call, Usual))
        return Text;
    for (const Expr *Argument : Call->arguments()) {
        const Mapping *M = R.Processes ? memberBehind(R.P, Argument) : nullptr;
        if (M && calleeName(Call) == "memset")
            return R.callOf(Call, "hpf_structs_set");
        if (M && isInOtherFile(Call->getDirectCallee()))
            return format("(hpf_require_members_known((hpf_function){0}, {1}, __FILE__, __LINE__), {2})",
                          Call->getDirectCallee()->getName(), stringLiteral(M->Name), Usual());
    }
    return std::nullopt;
}

} // namespace hpf
