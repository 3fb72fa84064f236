// The loops of a kernel as a tree. Passes rewrite it, and emit/Tree.cpp prints it.
//
// A statement is the program's own text, so any C survives. The loops in it are its children: each takes the
// place of the part of the text that it `Replaces`.
#ifndef HPF_IR_TREE_H
#define HPF_IR_TREE_H

#include "ir/Nest.h"
#include <variant>

namespace hpf {

/// C that a pass makes up. The program's expressions in it are spelt only when it is printed, since that
/// depends on the views and the replacements around it.
struct Phrase {
    using Piece = std::variant<std::string, const clang::Expr *, Poly>;

    Phrase() = default;
    // NOLINTBEGIN(google-explicit-constructor): all of these are phrases
    Phrase(std::string Text) : Pieces{std::move(Text)} {}
    Phrase(const char *Text) : Phrase(std::string(Text)) {}
    Phrase(llvm::StringRef Text) : Phrase(Text.str()) {}
    template <typename Number, typename = std::enable_if_t<std::is_integral_v<Number>>>
    Phrase(Number Value) : Phrase(std::to_string(Value)) {}
    Phrase(const clang::Expr *E) : Pieces{E} {}
    Phrase(const Poly &Value) : Pieces{Piece(std::in_place_type<Poly>, Value)} {}
    // NOLINTEND(google-explicit-constructor)

    bool empty() const { return Pieces.empty(); }
    bool is(llvm::StringRef Text) const;
    /// `Spell` gives the text of an expression or a polynomial, fit to be an operand.
    std::string text(llvm::function_ref<std::string(const Piece &)> Spell) const;

    std::vector<Piece> Pieces;
};

/// The pattern with `{0}` to `{9}` replaced.
Phrase phrase(llvm::StringRef Pattern, std::initializer_list<Phrase> Operands);

/// for (Type Counter = First; Counter Relation Bound; Counter += Step)
struct Range {
    std::string Type;    ///< Empty if the counter is declared elsewhere.
    std::string Counter; ///< Empty for `while (Bound)`.
    Phrase First;        ///< Empty if the counter goes on from where it is.
    Phrase Bound;
    Phrase Step = 1; ///< Empty if the body advances the counter.
    clang::BinaryOperatorKind Relation = clang::BO_LT;
    int Lookahead = 0; ///< So many values after the counter's must pass the test too.
};

/// What each lane of a vector, or each thread, has for itself.
struct Clauses {
    std::vector<const clang::VarDecl *> Privates;
    std::vector<Reduction> Reductions; ///< Scalars, and scatters whose cells the lanes do not share.
    bool UpdatesScatter = false; ///< Then lanes need a thread with dense copies of all `RootPlan::Bounds`.
};

struct Node {
    enum KindType {
        Block,
        Statement, ///< The text of `Source`.
        For,       ///< Around its one child.
        Blocks,    ///< The same, with each thread running its child for one block of the tile.
        If,        ///< Runs its one child if `Value` holds.
        Let,       ///< `Type Name = Value`, to the end of the block. The value may be empty.
        Action,    ///< Evaluates `Value`.
        Reserve    ///< Makes room for the terms that `Value` trips add to the reproducible sums.
    };
    KindType Kind = Block;
    /// For a `For`, the program's loop on whose line it stands, or null.
    const clang::Stmt *Source = nullptr;
    const clang::Stmt *Replaces = nullptr;
    std::vector<Node> Children = {};
    /// Its statements also stand elsewhere, and that is where the compiler should warn of them.
    bool IsCopy = false;
    /// Expressions that are spelt otherwise in it. A phrase may name the expression that it replaces.
    std::map<const clang::Expr *, Phrase> Replaced = {};

    const Loop *Of = nullptr;                 ///< The program's loop whose iterations a `For` runs, if any.
    std::optional<Range> Over = std::nullopt; ///< None while it has the header of `Source`.
    std::optional<Clauses> Simd = std::nullopt, Threads = std::nullopt;
    int Unrolled = 0; ///< Its trips, if the compiler is to unroll it.

    Phrase Type = {}, Value = {};
    std::string Name = {};

    Node &body() { return Children.front(); }
    const Node &body() const { return Children.front(); }
    /// Takes the place of this node, in whatever statement it stands.
    void become(Node New);
    /// Children first.
    void rewrite(llvm::function_ref<void(Node &)> Visit);
    /// Parents first. Null if no node passes the test.
    const Node *find(llvm::function_ref<bool(const Node &)> Test) const;
    /// For a statement: the node of one of the statements in it.
    Node part(const Unit &U, const clang::Stmt *S) const;
    /// For a `For` with an index: `Over`, or what its header says.
    Range range() const;
    /// Gives a generated variable another name throughout.
    void rename(llvm::StringRef Old, llvm::StringRef New);
};

/// A block among the children that declares nothing gives its own children instead.
Node block(std::vector<Node> Children);
Node loop(Range Over, Node Body, const clang::Stmt *Source = nullptr);
Node when(Phrase Test, Node Then);
Node let(Phrase Type, std::string Name, Phrase Value = {});
Node action(Phrase Value);
Node copy(Node Original);

} // namespace hpf

#endif
