// What the language forbids in a parallel loop. Each function reports what it finds.
#ifndef HPF_ANALYSIS_RULES_H
#define HPF_ANALYSIS_RULES_H

#include "analysis/Nest.h"

namespace hpf {

/// Headers, jumps, and the statements that a forall may hold.
void checkForm(const Nest &N);
/// Fills in the private variables; any other scalar that the body assigns is an error.
void findPrivates(Nest &N);
/// For a variable from outside the nest that a `new` clause names: what its copies start with, and what the
/// loop must leave in it.
void addNew(Nest &N, const clang::VarDecl *Variable);
/// Whether the directive's `new` means what the variable points to.
bool namesScratch(const Directive &D, const clang::VarDecl *Variable);
/// For such a pointer from outside the nest. The second finds the accesses that go past its copies.
void addScratch(Nest &N, const Name &Id, const clang::VarDecl *Variable);
void checkScratch(const Nest &N, const clang::VarDecl *Variable);
/// Input, output, and side effects of calls.
void checkEffects(const Nest &N);
/// For a call that changes state: whether it looks like a generator's, which gives a number without being
/// given any that varies.
bool mayDrawNumber(const Unit &U, const clang::Expr *Call);
constexpr const char *RandomRemedy = "for random numbers, call 'hpf_random_uniform(seed, i, n)' of <hpf.h>";
/// A variable or member that the function names, and of which iterations have their own copies; or null.
const clang::ValueDecl *privateUsedBy(const Nest &N, const CallUse &Use);
/// Claims of independence, and single stores in a forall, where they can be disproved.
void checkClaims(const Nest &N);

/// Trailing dimensions that are not divided belong to the element: `u[i][0][0]` to `u[i][4][4]` are one
/// block. Marks their subscripts.
void findBlocks(Nest &N);

/// Reports a store to something that all iterations share, with the clause that would mend it.
void reportShared(const Nest &N, const clang::Expr *Store, const clang::Expr *Target);
/// Notes on the last diagnostic, with a fix-it that adds the clause.
void suggestReduction(const Nest &N, const clang::Expr *Item);
void suggestNew(const Nest &N, const clang::VarDecl *Variable,
                llvm::StringRef Why = "if each iteration has its own");

/// The nest's own directive, and those that stand inside it.
std::vector<const Directive *> directivesOf(const Nest &N);
/// The loop or switch that a `break` or `continue` belongs to; null for other statements.
const clang::Stmt *jumpTarget(const Unit &U, const clang::Stmt *S);

} // namespace hpf

#endif
