// Prints a function from its tokens, after macro expansion. Typedefs and enumerators give way to what they
// stand for, and static functions and constants come along under names of their own.
#include "program/Offers.h"
#include "link/Encoding.h"
#include "program/LibraryTable.h"
#include "program/Members.h"
#include "source/Printer.h"
#include <llvm/ADT/StringExtras.h>

using namespace clang;

namespace hpf {
namespace {

/// In tokens: of a function with its static callees, and of the constants that it reads.
constexpr unsigned MostCode = 1000, MostData = 4000;

/// What all copies from one file share.
struct Provider {
    const Program &P;
    ArrayRef<const FunctionDecl *> Unfit;
    std::map<const IdentifierInfo *, const NamedDecl *> Names, Tags;
};

class Copier {
public:
    explicit Copier(const Provider &From) : From(From), P(From.P), U(P.U), SM(U.Context.getSourceManager()) {}

    std::optional<Definition> run(const FunctionDecl *Function);

private:
    /// What the identifiers of one function or initializer mean.
    struct Scope {
        llvm::DenseMap<SourceLocation, const NamedDecl *> At;
        std::set<const IdentifierInfo *> Locals;
        llvm::DenseMap<SourceLocation, std::string> Literals;
    };

    std::string refuse() {
        IsRefused = true;
        return "";
    }
    std::string copyOf(const FunctionDecl *Function, const std::string &Name);
    void survey(const Stmt *S, Scope &Names);
    void checkConstants(const Stmt *Body);
    std::string print(TokenRange Range, const Scope &Names);
    std::string identifier(unsigned At, const Scope &Names);
    std::string use(const NamedDecl *D);
    std::string useFunction(const FunctionDecl *Function);
    std::string useVariable(const VarDecl *Variable);
    std::string useTypedef(const TypedefNameDecl *Alias);
    std::string useStatic(const ValueDecl *D, llvm::function_ref<std::string(const std::string &)> Text);
    void useType(QualType Type);
    void useTag(const TagDecl *Tag);
    void declare(const ValueDecl *D, const std::string &Text);

    const Provider &From;
    const Program &P;
    const Unit &U;
    const SourceManager &SM;
    Definition Result;
    std::vector<const TagDecl *> Tags;
    std::vector<Prerequisite> Externals, Statics;
    std::map<const Decl *, std::string> Renamed;
    unsigned Code = 0, Data = 0;
    bool IsRefused = false;
};

void Copier::useTag(const TagDecl *Tag) {
    Tag = Tag->getDefinition() ? Tag->getDefinition() : Tag;
    if (llvm::is_contained(Tags, Tag))
        return;
    Tags.push_back(Tag);
    if (const auto *Record = dyn_cast<RecordDecl>(Tag))
        for (const FieldDecl *Field : Record->fields())
            useType(Field->getType());
}

void Copier::useType(QualType Type) {
    if (const TagDecl *Tag = Type->getAsTagDecl())
        return useTag(Tag);
    if (Type->isPointerType() || Type->isArrayType())
        return useType(QualType(Type->getPointeeOrArrayElementType(), 0));
    if (const auto *Function = Type->getAs<FunctionType>()) {
        useType(Function->getReturnType());
        if (const auto *Prototype = dyn_cast<FunctionProtoType>(Function))
            for (QualType Parameter : Prototype->param_types())
                useType(Parameter);
    } else if (!Type->isArithmeticType() && !Type->isVoidType()) {
        refuse();
    }
}

std::string Copier::useTypedef(const TypedefNameDecl *Alias) {
    const QualType Type = Alias->getUnderlyingType();
    for (const TypedefNameDecl *Each = Alias; Each;) {
        IsRefused |= Each->hasAttrs();
        const auto *Inner = Each->getUnderlyingType()->getAs<TypedefType>();
        Each = Inner ? Inner->getDecl() : nullptr;
    }
    useType(Type);
    const std::string Text = spell(Type, U.Context);
    return Type->isPointerType() || Type->isArrayType() || Type->isFunctionType() ? "__typeof__(" + Text + ")"
                                                                                  : Text;
}

void Copier::declare(const ValueDecl *D, const std::string &Text) {
    const std::string Meaning = meaningOf(P, cast<ValueDecl>(D->getCanonicalDecl()));
    IsRefused |= Meaning == "its own";
    if (!Text.empty())
        useType(D->getType());
    if (llvm::none_of(Externals, [&](const Prerequisite &Each) { return Each.Name == D->getName(); }))
        Externals.push_back({D->getNameAsString(), Meaning, Text});
}

/// The name depends on the text, so equal ones from several files can be one.
std::string Copier::useStatic(const ValueDecl *D, llvm::function_ref<std::string(const std::string &)> Text) {
    const auto [Entry, IsNew] = Renamed.try_emplace(D->getCanonicalDecl());
    if (!IsNew)
        return Entry->second.empty() ? refuse() : Entry->second;
    const std::string Mark = "\1", Marked = Text(Mark);
    Entry->second = "hpf_" + digestOf({Marked}).substr(0, 8) + "_" + D->getNameAsString();
    const auto [Before, After] = StringRef(Marked).split(Mark);
    Statics.push_back({Entry->second, "", (Before + Entry->second + After).str()});
    return Entry->second;
}

std::string Copier::useFunction(const FunctionDecl *Function) {
    std::string Name = Function->getNameAsString();
    if (Function->isDefined() && libraryName(Function).empty() && !Function->hasExternalFormalLinkage())
        return useStatic(Function, [&](const std::string &New) {
            return "static __inline__\n" + copyOf(Function->getDefinition(), New);
        });
    const Builtin::Context &Builtins = U.Context.BuiltinInfo;
    const unsigned Id = isFromSystem(Function) ? Function->getBuiltinID() : 0;
    const bool IsSpelt = StringRef(Name).starts_with("__builtin_");
    // The other file need not have included <math.h>.
    if (Id && (Builtins.isConst(Id) || Builtins.isConstWithoutErrnoAndExceptions(Id)) &&
        (IsSpelt || Name[0] != '_'))
        return IsSpelt ? Name : "__builtin_" + Name;
    if (IsSpelt)
        return llvm::is_contained({"nan", "nanf", "nanl", "prefetch", "unreachable", "trap"},
                                  libraryName(Function))
                   ? Name
                   : refuse();
    if (Function->isImplicit() || Function->hasAttr<ReturnsTwiceAttr>() ||
        Function->hasAttr<OverloadableAttr>() || Function->getReturnType()->isPointerType())
        return refuse();
    const bool IsSystems = isFromSystem(Function);
    const std::string Attribute = Function->isNoReturn()           ? " __attribute__((__noreturn__))"
                                  : Function->hasAttr<ConstAttr>() ? " __attribute__((__const__))"
                                  : Function->hasAttr<PureAttr>()  ? " __attribute__((__pure__))"
                                                                   : "";
    const bool CanDeclare = !IsSystems || Name == "__assert_fail" || Name == "abort";
    declare(Function,
            CanDeclare ? "extern " + spell(Function->getType(), U.Context, Name) + Attribute + ";" : "");
    if (!IsSystems && !llvm::is_contained(Result.Calls, Name))
        Result.Calls.push_back(Name);
    return Name;
}

std::string Copier::useVariable(const VarDecl *Variable) {
    std::string Name = Variable->getNameAsString();
    Variable = Variable->getMostRecentDecl();
    if (Variable->getTLSKind() != VarDecl::TLS_None || Variable->isLocalExternDecl())
        return refuse();
    if (Variable->hasExternalFormalLinkage()) {
        const bool CanDeclare = U.Log.find(Variable->getLocation()) && !P.Maps.arrayOf(Variable);
        declare(Variable, CanDeclare ? "extern " + spell(Variable->getType(), U.Context, Name) + ";" : "");
        return Name;
    }
    const Expr *Value = Variable->getAnyInitializer();
    const TokenRange Range = Value ? U.Log.range(Value->getSourceRange()) : TokenRange();
    if (Range.Begin == Range.End || Variable->hasAttr<AlignedAttr>() ||
        (Data += Range.End - Range.Begin) > MostData)
        return refuse();
    return useStatic(Variable, [&](const std::string &New) {
        Scope Names;
        survey(Value, Names);
        useType(Variable->getType());
        return "static " + spell(Variable->getType(), U.Context, New) + " =\n" + print(Range, Names) + ";";
    });
}

std::string Copier::use(const NamedDecl *D) {
    if (const auto *Constant = dyn_cast<EnumConstantDecl>(D)) {
        const llvm::APSInt &Value = Constant->getInitVal();
        const bool IsPlain =
            U.Context.hasSameType(Constant->getType(), U.Context.IntTy) && !Value.isMinSignedValue();
        return IsPlain ? "(" + llvm::toString(Value, 10) + ")" : refuse();
    }
    if (const auto *Alias = dyn_cast<TypedefNameDecl>(D))
        return useTypedef(Alias);
    if (const auto *Function = dyn_cast<FunctionDecl>(D))
        return useFunction(Function);
    return isa<VarDecl>(D) ? useVariable(cast<VarDecl>(D)) : refuse();
}

std::string Copier::identifier(unsigned At, const Scope &Names) {
    const Token &Tok = U.Log[At].Tok, &Before = U.Log[At - 1].Tok;
    const IdentifierInfo *Id = Tok.getIdentifierInfo();
    std::string Own = Id->getName().str();
    if (const NamedDecl *Named = Names.At.lookup(Tok.getLocation())) {
        const auto *Variable = dyn_cast<VarDecl>(Named);
        const bool IsLocal = isa<LabelDecl>(Named) ||
                             (Variable && Variable->isLocalVarDeclOrParm() && !Variable->isLocalExternDecl());
        return IsLocal ? Own : use(Named);
    }
    if (Before.isOneOf(tok::period, tok::arrow, tok::kw_goto))
        return Own;
    if (Before.isOneOf(tok::kw_struct, tok::kw_union, tok::kw_enum)) {
        if (!From.Tags.count(Id))
            return refuse();
        useTag(cast<TagDecl>(From.Tags.at(Id)));
        return Own;
    }
    // It stands in a type, where a name that is both local and global could be either.
    const NamedDecl *Global = From.Names.count(Id) ? From.Names.at(Id) : nullptr;
    if (Names.Locals.count(Id))
        return Global && U.Log.find(Global->getLocation()) ? refuse() : Own;
    return Global ? use(Global) : refuse();
}

std::string Copier::print(TokenRange Range, const Scope &Names) {
    std::string Text;
    PresumedLoc Last;
    for (unsigned At = Range.Begin; At < Range.End && !IsRefused; ++At) {
        const Token &Tok = U.Log[At].Tok;
        if (U.Log[At].InDirective ||
            Tok.isOneOf(tok::kw___attribute, tok::kw_asm, tok::kw___builtin_offsetof))
            return refuse();
        const PresumedLoc Here = SM.getPresumedLoc(SM.getExpansionLoc(Tok.getLocation()));
        if (Last.isInvalid() || Here.getLine() != Last.getLine()) {
            const bool Follows = Last.isValid() && Here.getLine() == Last.getLine() + 1;
            SmallString<128> File(Here.getFilename());
            U.Context.getLangOpts().remapPathPrefix(File);
            Text += Last.isValid() ? "\n" : "";
            Text +=
                Follows ? "" : "#line " + std::to_string(Here.getLine()) + " " + stringLiteral(File) + "\n";
            Text.append(std::min(Here.getColumn() - 1, 80U), ' ');
        } else if (Tok.hasLeadingSpace() || Tok.getLocation().isMacroID() ||
                   U.Log[At - 1].Tok.getLocation().isMacroID()) {
            Text += ' ';
        }
        Last = Here;
        const auto Literal = Names.Literals.find(Tok.getLocation());
        Text += Literal != Names.Literals.end() ? Literal->second
                : Tok.is(tok::identifier)       ? identifier(At, Names)
                                                : U.Log.PP.getSpelling(Tok);
    }
    return Text;
}

void Copier::survey(const Stmt *S, Scope &Names) {
    if (!S)
        return;
    if (const auto *Name = dyn_cast<DeclRefExpr>(S)) {
        Names.At[Name->getLocation()] = Name->getDecl();
        // The copy of a function has another address.
        IsRefused |=
            functionAt(S) && U.parentOf(S) && calleeOf(U.userOf<ImplicitCastExpr>(S)) != functionAt(S);
    }
    if (const auto *Name = dyn_cast<PredefinedExpr>(S); Name && Name->getFunctionName())
        Names.Literals[Name->getLocation()] = stringLiteral(Name->getFunctionName()->getString());
    if (const auto *Member = dyn_cast<MemberExpr>(S))
        useType(Member->getBase()->getType());
    IsRefused |= isa<AddrLabelExpr, VAArgExpr>(S);
    Result.HasLoops |= isa<ForStmt, WhileStmt>(S);
    for (const Stmt *Child : S->children())
        survey(Child, Names);
}

/// A static variable can be copied if it is constant, and its address does not matter.
void Copier::checkConstants(const Stmt *Body) {
    std::map<const VarDecl *, int> Unloaded;
    forEachPart(Body, [&](const Stmt *S) {
        if (variableAt(S))
            ++Unloaded[variableAt(S)];
        if (loadedBy(S) && objectOf(loadedBy(S)))
            --Unloaded[objectOf(loadedBy(S))];
    });
    for (const auto &[Variable, Count] : Unloaded) {
        const QualType Type = U.Context.getBaseElementType(Variable->getType());
        if (Variable->hasGlobalStorage() && !Variable->hasExternalFormalLinkage())
            IsRefused |= Count != 0 || !Type.isConstQualified() || Type.isVolatileQualified() ||
                         holdsPointer(Type) || P.Maps.find(Variable);
    }
}

std::string Copier::copyOf(const FunctionDecl *Function, const std::string &Name) {
    const TokenRange Range = U.Log.range({Function->getLocation(), Function->getBody()->getEndLoc()});
    const QualType Returned = Function->getReturnType();
    const bool HasPlainHead = Range.Begin < Range.End && U.Log[Range.Begin + 1].Tok.is(tok::l_paren) &&
                              (Function->hasWrittenPrototype() || Function->param_empty()) &&
                              !Function->isVariadic() && !StringRef(spell(Returned, U.Context)).contains('(');
    if (!HasPlainHead || (Code += Range.End - Range.Begin) > MostCode || isSetApart(U, Function) ||
        llvm::is_contained(From.Unfit, Function))
        return refuse();
    Scope Names;
    for (const Decl *Local :
         llvm::concat<const Decl *const>(llvm::to_vector_of<const Decl *>(Function->decls()),
                                         llvm::to_vector_of<const Decl *>(Function->parameters()))) {
        if (!isa<VarDecl, LabelDecl>(Local))
            return refuse();
        Names.At[Local->getLocation()] = cast<NamedDecl>(Local);
        Names.Locals.insert(cast<NamedDecl>(Local)->getIdentifier());
    }
    for (const ParmVarDecl *Parameter : Function->parameters())
        if (!Parameter->getIdentifier())
            Names.At.erase(Parameter->getLocation());
    survey(Function->getBody(), Names);
    checkConstants(Function->getBody());
    useType(Function->getType());
    const std::string Text = print({Range.Begin + 1, Range.End}, Names);
    const auto [Line, Rest] = StringRef(Text).split('\n');
    return (Line + "\n" + spell(Returned, U.Context) + " " + Name + Rest.ltrim()).str();
}

/// Empty if the members alone do not say how it is laid out.
std::string definitionOf(const TagDecl *Tag) {
    const auto *Record = dyn_cast<RecordDecl>(Tag);
    if (!Record || Record->hasAttrs())
        return "";
    std::string Members;
    for (const FieldDecl *Field : Record->fields()) {
        const ASTContext &Context = Field->getASTContext();
        const std::string Text = spell(Field->getType(), Context, Field->getName());
        if (Field->hasAttrs() || Field->isBitField() ||
            Context.getTypeAlign(Field->getType()) !=
                Context.getTypeAlign(Field->getType().getCanonicalType()))
            return "";
        Members += " " + Text + ";";
    }
    return Tag->getIdentifier()
               ? nameOfTag(Tag) + " {" + Members + " };"
               : "typedef " + Tag->getKindName().str() + " {" + Members + " } " + nameOfTag(Tag) + ";";
}

std::optional<Definition> Copier::run(const FunctionDecl *Function) {
    Result.Name = Function->getNameAsString();
    Result.Text = "__inline__\n" + copyOf(Function, Result.Name);
    if (IsRefused)
        return std::nullopt;
    declare(Function, "extern " + spell(Function->getType(), U.Context, Result.Name) + ";");
    llvm::sort(Tags, [&](const TagDecl *A, const TagDecl *B) {
        return A->getEndLoc().isValid() && B->getEndLoc().isValid()
                   ? SM.isBeforeInTranslationUnit(A->getEndLoc(), B->getEndLoc())
                   : A->getEndLoc().isValid() < B->getEndLoc().isValid();
    });
    for (const TagDecl *Tag : Tags)
        if (Tag->getIdentifier() && isa<RecordDecl>(Tag))
            Result.Needs.push_back({nameOfTag(Tag) + ";", "", nameOfTag(Tag) + ";"});
    for (const TagDecl *Tag : Tags)
        if (Tag->isThisDeclarationADefinition() && !nameOfTag(Tag).empty()) {
            // A copy of the definition would lack the directives of its members.
            const bool IsPlain =
                mappedMembersOf(P.Maps, U.Context.getTypeDeclType(cast<TypeDecl>(Tag))).empty();
            Result.Needs.push_back({nameOfTag(Tag), meaningOf(P, Tag), IsPlain ? definitionOf(Tag) : ""});
        }
    llvm::append_range(Result.Needs, Externals);
    llvm::append_range(Result.Needs, Statics);
    auto namesNoType = [](StringRef Text) {
        return Text.contains("(unnamed") || Text.contains("(anonymous");
    };
    for (Prerequisite &Each : Result.Needs)
        Each.Text = namesNoType(Each.Text) ? "" : Each.Text;
    Result.IsInterposable = Function->getVisibility() == DefaultVisibility;
    return IsRefused || namesNoType(Result.Text) ? std::nullopt : std::optional(std::move(Result));
}

} // namespace

std::vector<Definition> offersOf(const Program &P, ArrayRef<const FunctionDecl *> Unfit) {
    Provider From{P, Unfit, {}, {}};
    std::vector<Definition> Offers;
    for (const FunctionDecl *Function : P.U.Functions) {
        const TokenRange Range = P.U.Log.range(Function->getSourceRange());
        if (!Function->hasExternalFormalLinkage() || Function->isMain() || Function->getBuiltinID() ||
            (Function->isInlined() && !Function->isInlineDefinitionExternallyVisible()) ||
            Range.End - Range.Begin > MostCode || P.hasDirectives(Function))
            continue;
        if (const Effects &Does = P.Calls.summary(Function); Does.InputOutput || Does.SharedScalar)
            continue;
        if (From.Names.empty())
            forEachFileName(P.U.Context.getTranslationUnitDecl(), [&](const NamedDecl *D) {
                if (D->getIdentifier())
                    (isa<TagDecl>(D) ? From.Tags : From.Names)[D->getIdentifier()] = D;
            });
        if (std::optional<Definition> Copy = Copier(From).run(Function))
            Offers.push_back(std::move(*Copy));
    }
    return Offers;
}

} // namespace hpf
