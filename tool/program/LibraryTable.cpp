// Reads library.def, and applies its extents to calls.
#include "program/LibraryTable.h"
#include "source/Syntax.h"
#include <llvm/ADT/StringExtras.h>

using namespace clang;

namespace hpf {

static LibraryFunction parse(LibraryFunction Result, StringRef Parameters) {
    for (StringRef Each : llvm::split(Parameters, ';')) {
        auto [Name, Rest] = Each.trim().split(": ");
        if (Name.empty() || (Result.IsFortran && Name == "layout"))
            continue;
        Result.Parameters.push_back(
            {Name, static_cast<LibraryParameter::UseType>(Rest.empty() ? 0 : Rest[0]), Rest.substr(2)});
    }
    return Result;
}

static llvm::StringMap<LibraryFunction> readTable() {
    struct Row {
        const char *Name;
        LibraryFunction::EffectType Effect;
        const char *Parameters;
        unsigned Element;
        bool IsFortran;
    };
    static constexpr Row Rows[] = {
#define FUNCTION(name, effect, parameters) {#name, LibraryFunction::effect, parameters, 0, false},
#define BLAS(name, element, parameters)                                                                      \
    {"cblas_" #name, LibraryFunction::Computes, parameters, element, false},                                 \
        {#name "_", LibraryFunction::Computes, parameters, element, true},
#include "program/library.def"
    };
    llvm::StringMap<LibraryFunction> Table;
    for (const Row &R : Rows)
        Table.try_emplace(R.Name, parse({R.Effect, {}, R.Element, R.IsFortran}, R.Parameters));
    return Table;
}

const LibraryParameter &LibraryFunction::parameter(unsigned Number) const {
    static const LibraryParameter Plain;
    if (Number < Parameters.size())
        return Parameters[Number];
    return !Parameters.empty() && Parameters.back().Name == "..." ? Parameters.back() : Plain;
}

bool isFromSystem(const FunctionDecl *Function) {
    const SourceManager &SM = Function->getASTContext().getSourceManager();
    return (Function->getBuiltinID() && Function->getMostRecentDecl()->isImplicit()) ||
           llvm::any_of(Function->redecls(), [&](const FunctionDecl *D) {
               return !D->isImplicit() && SM.isInSystemHeader(D->getLocation());
           });
}

const LibraryFunction *libraryFunction(const FunctionDecl *Function) {
    static const llvm::StringMap<LibraryFunction> Table = readTable();
    auto Found = Table.find(libraryName(Function));
    if (Found == Table.end())
        return nullptr;
    const LibraryFunction &Entry = Found->second;
    if (isFromSystem(Function) || Function->getBuiltinID())
        return &Entry;
    auto fits = [&](const ParmVarDecl *Parameter) {
        const bool IsPointer =
            Entry.parameter(Parameter->getFunctionScopeIndex()).Use != LibraryParameter::Number;
        return Parameter->getType()->isPointerType() ? IsPointer || Entry.Element > 0 : !IsPointer;
    };
    return Entry.Effect == LibraryFunction::Computes && llvm::all_of(Function->parameters(), fits) ? &Entry
                                                                                                   : nullptr;
}

bool hasEffect(const FunctionDecl *Function, LibraryFunction::EffectType Effect) {
    const LibraryFunction *Entry = libraryFunction(Function);
    return Entry && Entry->Effect == Effect;
}

bool asksRuntime(const FunctionDecl *Function) {
    return libraryName(Function).starts_with("hpf_") && !libraryFunction(Function) &&
           libraryName(Function) != "hpf_integer_bound";
}

static const Expr *argumentNamed(const CallExpr *Call, const LibraryFunction &Entry, StringRef Name) {
    for (auto [Parameter, Argument] : llvm::zip(Entry.Parameters, Call->arguments()))
        if (Parameter.Name == Name)
            return Argument;
    return nullptr;
}

/// `scanf` stores one number through a pointer, but a string through a pointer to characters.
static StringRef extentOf(const CallExpr *Call, const LibraryFunction &Entry, unsigned Number) {
    const LibraryParameter &Parameter = Entry.parameter(Number);
    if (Parameter.Use == LibraryParameter::Number)
        return "one";
    return Parameter.Extent == "one" && Call->getArg(Number)->getType()->getPointeeType()->isCharType()
               ? "row"
               : Parameter.Extent;
}

std::optional<int64_t> constantExtent(const CallExpr *Call, unsigned Number) {
    const LibraryFunction *Entry = libraryFunction(Call->getDirectCallee());
    if (!Entry)
        return std::nullopt;
    const ASTContext &Context = Call->getDirectCallee()->getASTContext();
    const Expr *Argument = Call->getArg(Number);
    const StringRef Extent = extentOf(Call, *Entry, Number);
    const QualType Pointee = Argument->getType()->getPointeeType();
    const QualType Written = Argument->IgnoreParenImpCasts()->getType();
    if (Extent == "E" || (Extent == "one" && Entry->Element > 0 && Pointee->isVoidType()))
        return Entry->Element;
    if (Extent == "one" && Pointee->isScalarType())
        return Context.getTypeSizeInChars(Pointee).getQuantity();
    if (Extent == "row" && Written->isConstantArrayType() && Written->isConstantSizeType())
        return Context.getTypeSizeInChars(Written).getQuantity();
    if (int64_t Bytes = 0; !Extent.getAsInteger(10, Bytes))
        return Bytes;
    const Expr *Count = argumentNamed(Call, *Entry, Extent);
    return Count ? constantOf(Count, Context) : std::nullopt;
}

std::optional<std::string> extentText(const CallExpr *Call, unsigned Number,
                                      llvm::function_ref<std::string(const Expr *)> Text) {
    if (std::optional<int64_t> Bytes = constantExtent(Call, Number))
        return std::to_string(*Bytes);
    const LibraryFunction *Entry = libraryFunction(Call->getDirectCallee());
    StringRef Rest = Entry ? extentOf(Call, *Entry, Number) : "";
    if (Rest.empty() || Rest == "one" || Rest == "row")
        return std::nullopt;
    auto isLetter = [](char C) { return llvm::isAlpha(C) || C == '.'; };
    std::string Result;
    while (!Rest.empty()) {
        const StringRef Word = isLetter(Rest[0]) ? Rest.take_while(isLetter) : Rest.take_front();
        Rest = Rest.drop_front(Word.size());
        const Expr *Argument = argumentNamed(Call, *Entry, Word);
        if (!isLetter(Word[0]))
            Result += Word;
        else if (Rest.starts_with("("))
            Result += "hpf_extent_" + Word.str();
        else if (Word == "E")
            Result += std::to_string(Entry->Element);
        else if (Word == Entry->parameter(Number).Name)
            Result += "hpf_lent";
        else if (Word == "layout" && Entry->IsFortran)
            Result += "102";
        else if (!Argument || Argument->HasSideEffects(Call->getDirectCallee()->getASTContext()))
            return std::nullopt;
        else if (!Entry->IsFortran)
            Result += (Argument->getType()->isPointerType() ? "(" : "(hpf_index)(") + Text(Argument) + ")";
        else if (Argument->getType()->isPointerType() &&
                 Argument->getType()->getPointeeType()->isIntegerType())
            Result += "(hpf_index)HPF_GET(*(" + Text(Argument) + "))";
        else
            return std::nullopt;
    }
    return Result;
}

} // namespace hpf
