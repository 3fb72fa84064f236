// Which pointers may point into mapped arrays, and how those may lie.
//
// Values flow along assignments, calls and returns, in any order. A member stands for that member of every
// struct. Pointers that are stored in memory share one node with all that may be stored there too.
#ifndef HPF_PROGRAM_FLOW_H
#define HPF_PROGRAM_FLOW_H

#include "ir/LayoutHint.h"
#include "program/Allocations.h"

namespace hpf {

class Flow {
public:
    Flow(const Unit &U, const Mappings &Maps, const Allocations &Sites);

    /// Of what a pointer points to, or of an array itself.
    LayoutHint hint(const clang::Expr *Pointer) const;
    LayoutHint hint(const Mapping &M) const { return Hints.lookup(&M); }
    /// Of the rows that a table of pointers leads to.
    LayoutHint rowHint(const clang::Expr *Table) const;

    /// The mappings whose arrays a mapped pointer, or its rows, may point into. Its own is one of them.
    const std::set<const Mapping *> &arraysAt(const Mapping &M) const;

    bool pointsToMapped(const clang::Expr *Pointer) const { return hint(Pointer).Mapped; }
    bool mayBeMapped(const clang::Expr *Lvalue) const;
    /// Whether the parameter may take a mapped array, or a table of its rows.
    bool accepts(const clang::ParmVarDecl *Parameter) const;

private:
    using Node = unsigned;
    struct NodeInfo {
        Node Parent;
        Node Pointee = 0; ///< 0: none yet.
        std::set<const Mapping *> Arrays;
    };

    Node fresh();
    Node find(Node N) const;
    Node pointee(Node N);
    /// The node of the pointers that lie so many tables below; 0 if there is none yet.
    Node behind(Node N, unsigned Tables) const;
    void unify(Node A, Node B);
    void flow(Node From, Node To);
    Node cell(const clang::Decl *D);
    Node address(const clang::Expr *Lvalue);
    Node value(const clang::Expr *E);
    Node computeValue(const clang::Expr *E);
    Node call(const clang::CallExpr *Call);
    void keepArguments(const clang::CallExpr *Call, Node Result);
    void pass(const clang::CallExpr *Call, const clang::FunctionDecl *Callee, Node Result);
    void initialize(Node Cell, const clang::Expr *Value);
    void propagate();
    void computeHints();
    LayoutHint hintOf(Clause C) const;
    std::set<const Mapping *> arraysNamed(const Directive &D, const Name &Id) const;
    LayoutHint hintOf(Node N) const;

    const Unit &U;
    const Mappings &Maps;
    const Allocations &Sites;
    std::vector<NodeInfo> Nodes;
    std::vector<std::pair<Node, Node>> Edges;
    llvm::DenseMap<const clang::Decl *, Node> Cells; ///< A function's is its result.
    llvm::DenseMap<const clang::Expr *, Node> Values;
    llvm::DenseMap<const Mapping *, LayoutHint> Hints;
};

/// Gives the warnings of -Whpf-unmapped: a mapped pointer that is given plain memory works, but distributes
/// nothing.
void warnOfUnmapped(const Unit &U, const Mappings &Maps, const Allocations &Sites, const Flow &Pointers);

} // namespace hpf

#endif
