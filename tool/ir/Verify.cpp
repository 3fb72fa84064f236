// What every pass may take for granted of the trees that it gets.
#include "ir/Module.h"

using namespace clang;

namespace hpf {

namespace {

class Verifier {
public:
    explicit Verifier(const Kernel &Plan) : Plan(Plan), U(Plan.N->U) {}

    const char *run(const Node &Root) {
        visit(Root, false);
        for (const Access &A : Plan.N->Accesses)
            require(!A.Store || !Plan.includes(A.Store) ||
                        !U.isWithin(A.Store, Plan.N->Mark.Loop->getBody()) || holds(Root, A.Store),
                    "a store is in no statement");
        return Fault;
    }

private:
    void require(bool Holds, const char *Otherwise) { Fault = Fault || Holds ? Fault : Otherwise; }

    bool holds(const Node &N, const Stmt *Part) const {
        const bool IsInChild = llvm::any_of(N.Children, [&](const Node &Child) {
            return N.Kind == Node::Statement && U.isWithin(Part, Child.Replaces);
        });
        const bool IsInHeader = N.Kind == Node::For && N.Source && U.isWithin(Part, N.Source) &&
                                !U.isWithin(Part, bodyOf(N.Source));
        return (N.Kind == Node::Statement && !IsInChild && U.isWithin(Part, N.Source)) || IsInHeader ||
               llvm::any_of(N.Children, [&](const Node &Child) { return holds(Child, Part); });
    }

    void visitLoop(const Node &N, bool IsInVector) {
        require(N.Over || (N.Of && N.Of->For == N.Source) || Plan.levelOf(N.Of) >= 0, "a loop has no header");
        require(N.Over || N.body().Kind == Node::Statement,
                "a loop with the program's header has lost its body");
        require(!IsInVector || N.Unrolled, "a vector loop holds another loop");
        require(!N.Over || !(N.Simd || N.Threads) ||
                    !(N.Over->First.empty() || N.Over->Step.empty() || N.Over->Lookahead),
                "a loop that OpenMP is to take is not in its canonical form");
        require(!N.Threads || Plan.Schedule == Kernel::Static,
                "threads divide a loop that the runtime divides");
    }

    void visit(const Node &N, bool IsInVector) {
        const size_t Count = N.Children.size();
        require(N.Kind == Node::Block || N.Kind == Node::Statement || Count == (N.Kind < Node::Let ? 1 : 0),
                "a node has the wrong number of children");
        if (N.Kind == Node::For && Count == 1)
            visitLoop(N, IsInVector);
        std::set<std::string> Names;
        for (const Node &Child : N.Children) {
            require(N.Kind != Node::Statement || (Child.Replaces && U.isWithin(Child.Replaces, N.Source)),
                    "a loop stands for no part of its statement");
            require(Child.Kind != Node::Let || (N.Kind == Node::Block && Names.insert(Child.Name).second),
                    "a variable is declared twice, or outside a block");
            visit(Child, IsInVector || N.Simd);
        }
    }

    const Kernel &Plan;
    const Unit &U;
    const char *Fault = nullptr;
};

} // namespace

const char *verify(const Kernel &Plan) {
    for (const View &V : Plan.Views)
        for (const SubscriptPlan &S : V.Subscripts)
            if (S.Level >= static_cast<int>(Plan.Levels.size()))
                return "a view follows a loop that is no level";
    const char *Fault = Verifier(Plan).run(Plan.Body);
    return Fault || Plan.Fallback.Children.empty() ? Fault : Verifier(Plan).run(Plan.Fallback);
}

} // namespace hpf
