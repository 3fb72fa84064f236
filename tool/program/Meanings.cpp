// Describes what the names at file scope stand for, in words that another file's can be compared with.
#include "program/Callees.h"
#include "program/Members.h"
#include "program/Offers.h"
#include <clang/AST/RecordLayout.h>

using namespace clang;

namespace hpf {

std::string spell(QualType Type, const ASTContext &Context, StringRef Declarator) {
    PrintingPolicy Policy = Context.getPrintingPolicy();
    Policy.Bool = Policy.Restrict = Policy.AnonymousTagLocations = false;
    std::string Text = Declarator.str();
    Type.getCanonicalType().getAsStringInternal(Text, Policy);
    return Text;
}

std::string nameOfTag(const TagDecl *Tag) {
    if (Tag->getIdentifier())
        return (Tag->getKindName() + " " + Tag->getName()).str();
    return Tag->getTypedefNameForAnonDecl() ? Tag->getTypedefNameForAnonDecl()->getNameAsString() : "";
}

static std::string layoutOf(const RecordDecl *Record) {
    const ASTContext &Context = Record->getASTContext();
    if (Record->isInvalidDecl())
        return "invalid";
    const ASTRecordLayout &Layout = Context.getASTRecordLayout(Record);
    std::string Text = std::to_string(Layout.getSize().getQuantity()) + "/" +
                       std::to_string(Layout.getAlignment().getQuantity()) + "{";
    for (const FieldDecl *Field : Record->fields()) {
        Text += spell(Field->getType(), Context, Field->getName()) + "@" +
                std::to_string(Layout.getFieldOffset(Field->getFieldIndex())) + ";";
        if (Field->isBitField())
            Text += ":" + std::to_string(constantOf(Field->getBitWidth(), Context).value_or(0));
        if (const RecordDecl *Inner = Context.getBaseElementType(Field->getType())->getAsRecordDecl())
            Text += layoutOf(Inner);
    }
    return Text + "}";
}

std::string meaningOf(const Program &P, const NamedDecl *D) {
    const ASTContext &Context = P.U.Context;
    if (const auto *Record = dyn_cast<RecordDecl>(D))
        return layoutOf(Record) +
               (mappedMembersOf(P.Maps, Context.getTypeDeclType(cast<TypeDecl>(Record))).empty()
                    ? ""
                    : ", mapped");
    if (const auto *Enumeration = dyn_cast<EnumDecl>(D))
        return spell(Enumeration->getIntegerType(), Context);
    if (!isa<FunctionDecl, VarDecl>(D))
        return "no object";
    if (Context.getSourceManager().isInSystemHeader(D->getLocation()))
        return "the system's";
    const auto *Value = cast<ValueDecl>(D->getMostRecentDecl());
    if (!D->hasExternalFormalLinkage() || Value->hasAttr<AsmLabelAttr>() || Value->isWeak() ||
        extrinsicKind(dyn_cast<FunctionDecl>(D)) != Extrinsic::No)
        return "its own";
    const ArrayType *Array = Context.getAsArrayType(Value->getType());
    return (Array ? spell(Array->getElementType(), Context) + " array" : spell(Value->getType(), Context)) +
           (P.Maps.arrayOf(dyn_cast<VarDecl>(D)) ? ", mapped" : "");
}

void forEachFileName(const DeclContext *Scope, llvm::function_ref<void(const NamedDecl *)> Visit) {
    for (const Decl *Member : Scope->decls()) {
        const auto *Named = dyn_cast<NamedDecl>(Member);
        if (!Named || Named->isImplicit() || Named->isInvalidDecl() || isa<FieldDecl>(Named))
            continue;
        Visit(Named);
        if (const auto *Tag = dyn_cast<TagDecl>(Named))
            forEachFileName(Tag, Visit);
    }
}

/// Clang drops the attributes that only GCC knows, so this looks at the tokens.
bool isSetApart(const Unit &U, const FunctionDecl *Function) {
    auto endsHead = [&](unsigned At) { return U.Log[At].Tok.isOneOf(tok::semi, tok::l_brace, tok::r_brace); };
    for (const FunctionDecl *Each : Function->redecls()) {
        unsigned At = U.Log.position(Each->getLocation());
        while (At > 0 && !endsHead(At - 1))
            --At;
        for (bool InAttributes = false; At < U.Log.size() && !endsHead(At); ++At) {
            const Token &Tok = U.Log[At].Tok;
            InAttributes |= Tok.isOneOf(tok::kw___attribute, tok::coloncolon);
            if (InAttributes && Tok.is(tok::identifier) &&
                llvm::is_contained({"optimize", "optnone", "target", "target_clones", "noinline", "noipa",
                                    "naked", "ifunc", "alias", "section", "constructor", "destructor",
                                    "returns_twice", "no_sanitize", "no_sanitize_address", "ms_abi",
                                    "symver"},
                                   Tok.getIdentifierInfo()->getName().trim('_')))
                return true;
        }
    }
    return Function->getMostRecentDecl()->isWeak() || Function->getMostRecentDecl()->hasAttr<AsmLabelAttr>();
}

std::map<std::string, std::string> meaningsOf(const Program &P) {
    std::map<std::string, std::string> Meanings;
    forEachFileName(P.U.Context.getTranslationUnitDecl(), [&](const NamedDecl *D) {
        const auto *Tag = dyn_cast<TagDecl>(D);
        if (!Tag || Tag->isThisDeclarationADefinition())
            Meanings.try_emplace(Tag ? nameOfTag(Tag) : D->getNameAsString(), meaningOf(P, D));
        const auto *Function = dyn_cast<FunctionDecl>(D);
        if (Function && P.U.Log.find(D->getLocation()) &&
            (Function->isDefined() || isSetApart(P.U, Function)))
            Meanings["&" + D->getNameAsString()];
    });
    for (const FunctionDecl *Function : P.U.AddressTaken)
        Meanings["&" + Function->getNameAsString()];
    return Meanings;
}

} // namespace hpf
