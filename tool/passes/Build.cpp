// Makes a kernel's trees from the program's loops, as they are written.
#include "passes/Passes.h"

using namespace clang;

namespace hpf {

static Node statementNode(const Kernel &Plan, const Stmt *S);

static void addChildren(const Kernel &Plan, const Stmt *S, Node &To) {
    if (Plan.Omitted.count(S)) {
        To.Children.push_back({Node::Block, nullptr, S});
    } else if (const Loop *L = isa<ForStmt>(S) ? Plan.N->loopAt(S) : nullptr) {
        To.Children.push_back({Node::For, S, S, {statementNode(Plan, L->For->getBody())}});
        To.Children.back().Of = L;
    } else {
        for (const Stmt *Part : evaluatedChildren(S))
            addChildren(Plan, Part, To);
    }
}

static Node statementNode(const Kernel &Plan, const Stmt *S) {
    Node Result{Node::Statement, S};
    addChildren(Plan, S, Result);
    return Result;
}

void buildTrees(const Prover &, Kernel &Plan) {
    addChildren(Plan, Plan.N->Mark.Loop, Plan.Body);
    Plan.Body.body().Replaces = nullptr;
    Plan.Fallback = Plan.Body;
}

} // namespace hpf
