// What the steps that convert a loop call of each other.
#ifndef HPF_CANONICAL_PARTS_H
#define HPF_CANONICAL_PARTS_H

#include "canonical/Editor.h"
#include "ir/Loop.h"
#include "program/Program.h"

namespace hpf {

/// A loop that is to be converted. All is found out before the first edit, which outdates the index.
struct SubjectLoop {
    const Program &P;
    const clang::FunctionDecl *Function;
    const clang::ForStmt *For;
    const Directive *Mark; ///< Its own, or null.
    bool IsClaimed;        ///< It is a parallel loop, or stands in one.
    bool IsOutermost;      ///< Of its nest; without a claim, of its function.
    std::vector<Effects> Calls = {};

    // Steadiness.cpp
    /// Whether the expression can be copied, and has one value throughout `Within`, which is part of the
    /// loop.
    bool isSteady(const clang::Expr *E, const clang::Stmt *Within) const;
    bool isSteady(const Poly &Value, const clang::Stmt *Within) const;
    /// Whether only the loop's own text can read or change the variable.
    bool owns(const clang::VarDecl *Variable) const;
};

/// What is to stand before and after a loop.
struct Surroundings {
    std::vector<clang::Stmt *> Before, After;
};

// Conditions.cpp
/// Turns a comparison that is linear in the index, or has a floating bound, into `index < bound` or its kin.
/// A bound that must be computed goes to `Around`, unless that is null.
void solveCondition(const SubjectLoop &Loop, Editor &Edit, Surroundings *Around);

// Counters.cpp
/// Replaces the counters and pointers that advance evenly by their values, and leaves only the index in the
/// header. If it returns false, its edits must be undone.
bool replaceCounters(const SubjectLoop &Loop, Editor &Edit, Surroundings &Around);

} // namespace hpf

#endif
