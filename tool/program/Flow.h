// Which pointers may point into mapped arrays, and how those may lie.
//
// Values flow along assignments, calls and returns, in any order. A member stands for that member of every
// struct. Pointers that are stored in memory share one node with all that may be stored there too.
#ifndef HPF_PROGRAM_FLOW_H
#define HPF_PROGRAM_FLOW_H

#include "ir/LayoutHint.h"
#include "link/Port.h"
#include "program/Allocations.h"

namespace hpf {

struct PointerGraph;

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

    // Ports.cpp
    /// Whether another file may make it point into a mapped array.
    bool isOpen(const clang::Expr *Pointer) const;
    bool isOpen(const Mapping &M) const;
    /// The `Unaware` functions could not use mapped pointers.
    PointerGraph graph(llvm::ArrayRef<const clang::FunctionDecl *> Unaware) const;

private:
    using Node = unsigned;
    struct NodeInfo {
        Node Parent;
        Node Pointee = 0; ///< 0: none yet.
        std::set<const Mapping *> Arrays;
        bool IsOpen = false;
    };

    Node fresh();
    Node find(Node N) const;
    Node pointee(Node N);
    Node pointee(Node N, unsigned Tables);
    void seed(Node N, const Mapping &M) { Nodes[N].Arrays.insert(&M); }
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
    void compareEntries(const clang::CallExpr *Call);
    void pass(const clang::CallExpr *Call, const clang::FunctionDecl *Callee, Node Result);
    void initialize(Node Cell, const clang::Expr *Value);
    void propagate();
    void computeHints();
    LayoutHint hintOf(Clause C) const;
    std::set<const Mapping *> arraysNamed(const Directive &D, const Name &Id) const;
    LayoutHint hintOf(Node N) const;

    // Ports.cpp
    /// Unless a value of the type holds no pointer.
    void attach(Terminal End, clang::QualType Type);
    void attachCall(const clang::CallExpr *Call, Node Result);
    void attachFunction(const clang::FunctionDecl *Function);
    void attachAddress(const clang::FunctionDecl *Function);
    void attachCells();
    /// Seeds the pointers that orders lead to, and attaches the orders that come from or go to other files.
    void followOrders();
    /// Attaches all that calls have not, and seeds the terminals with what other files say.
    void openPorts();
    void findOpenNodes();
    std::vector<Node> levelsOf(Node First) const;
    std::vector<std::vector<Node>> successors() const;
    std::set<Node> escapingNodes(llvm::ArrayRef<const clang::FunctionDecl *> Unaware) const;
    std::set<Node> usedNodes() const;

    const Unit &U;
    const Mappings &Maps;
    const Allocations &Sites;
    std::vector<NodeInfo> Nodes;
    std::vector<std::pair<Node, Node>> Edges;
    llvm::DenseMap<const clang::Decl *, Node> Cells; ///< A function's is its result.
    llvm::DenseMap<const clang::Expr *, Node> Values;
    llvm::DenseMap<const Mapping *, LayoutHint> Hints;
    std::vector<Terminal> Terminals;
    std::set<std::pair<Port, const clang::FieldDecl *>> Lent;
    std::deque<Mapping> Foreign; ///< These stand for the arrays of other files.
};

/// Gives the warnings of -Whpf-unmapped: a mapped pointer that is given plain memory works, but distributes
/// nothing.
void warnOfUnmapped(const Unit &U, const Mappings &Maps, const Allocations &Sites, const Flow &Pointers);

} // namespace hpf

#endif
