// The small functions that a file offers to the loops of others, and the names that it could take one with.
#ifndef HPF_PROGRAM_OFFERS_H
#define HPF_PROGRAM_OFFERS_H

#include "link/Summary.h"
#include "program/Program.h"

namespace hpf {

/// A function is left out if a copy would not mean the same, as with static variables that change. The
/// `Unfit` ones cannot be copied for other reasons.
std::vector<Definition> offersOf(const Program &P, llvm::ArrayRef<const clang::FunctionDecl *> Unfit);

// Meanings.cpp
/// Without typedefs, and around a declarator.
std::string spell(clang::QualType Type, const clang::ASTContext &Context, llvm::StringRef Declarator = "");
/// As `struct grid`, or a typedef's name; empty if it has neither.
std::string nameOfTag(const clang::TagDecl *Tag);
/// What two files must agree on for a name to mean the same in both.
std::string meaningOf(const Program &P, const clang::NamedDecl *D);
/// Of all names at file scope. A function that must keep its own definition also has the entry `&name`.
std::map<std::string, std::string> meaningsOf(const Program &P);
/// Whether an attribute asks for a symbol of its own, or for another way to compile it.
bool isSetApart(const Unit &U, const clang::FunctionDecl *Function);
/// Visits the declarations at file scope, with the tags and enumerators inside them.
void forEachFileName(const clang::DeclContext *Scope,
                     llvm::function_ref<void(const clang::NamedDecl *)> Visit);

} // namespace hpf

#endif
