// Joins the files' graphs of pointers at their ports, and lets the hints flow as `Flow` does in one file.
#include "link/Join.h"
#include <llvm/ADT/STLExtras.h>
#include <utility>

namespace hpf {
namespace {

/// Adds a hint, and tells whether that could change a plan.
bool grow(LayoutHint &Known, const LayoutHint &More) {
    const auto Before = std::pair(Known.Rank, Known.Strides.size());
    return Known.add(More) || Before != std::pair(Known.Rank, Known.Strides.size());
}

/// Whether facts at this port say no more than where a pointer may lead.
bool carriesPointers(const Port &At) {
    return llvm::is_contained({Port::Parameter, Port::Result, Port::Variable, Port::Member}, At.Kind);
}

class Joiner {
public:
    explicit Joiner(const WholeProgram &Whole) : Whole(Whole) {
        fresh();
        for (const auto &[Number, File] : llvm::enumerate(Whole.Files))
            add(Number, *File.Summary);
        findDeepPorts();
        findUnsafePorts();
        for (const End &E : Ends)
            connect(E);
        propagate();
    }

    /// `News` gets those of `All` that the file does not know by itself.
    void collect(std::vector<FileFacts> &All, std::vector<FileFacts> &News) const;

private:
    using Node = unsigned;
    struct Hub {
        Node At = 0;
        bool IsOwned = false;
        bool IsDeep = false;   ///< Its owner does something with the pointers behind it; `free` does not.
        bool IsUnsafe = false; ///< A pointer that gets here may be taken for plain memory.
    };
    struct End {
        const Terminal *T;
        size_t File;
        Hub *Middle;
        Node At;
        bool IsBlocked = false; ///< A parameter that goes on getting copies.
    };

    Node fresh() {
        Parents.push_back(Nodes.size());
        Nodes.emplace_back();
        return Parents.back();
    }
    Node find(Node N) const {
        while (Parents[N] != N)
            N = Parents[N];
        return N;
    }
    Node pointee(Node N);
    void unify(Node A, Node B);
    void add(size_t File, const FileSummary &Summary);
    void findDeepPorts();
    void findUnsafePorts();
    void spreadEscapes();
    void connect(const End &E);
    void propagate();

    const WholeProgram &Whole;
    PointerGraph Graph{{}, {}};
    std::vector<PointerGraph::Node> &Nodes = Graph.Nodes;
    std::vector<Node> Parents;
    std::map<Port, Hub> Hubs;
    std::vector<End> Ends;
};

Joiner::Node Joiner::pointee(Node N) {
    N = find(N);
    if (!Nodes[N].Pointee) {
        const Node Inner = fresh();
        Nodes[N].Pointee = Inner;
    }
    return find(Nodes[N].Pointee);
}

void Joiner::unify(Node A, Node B) {
    std::tie(A, B) = std::minmax({find(A), find(B)});
    if (A == B)
        return;
    Parents[B] = A;
    if (!Nodes[A].Pointee)
        Nodes[A].Pointee = Nodes[B].Pointee;
    else if (Nodes[B].Pointee)
        unify(Nodes[A].Pointee, Nodes[B].Pointee);
}

void Joiner::add(size_t File, const FileSummary &Summary) {
    const Node First = Nodes.size();
    for (const PointerGraph::Node &Own : Summary.Pointers.Nodes) {
        const Node Number = fresh();
        PointerGraph::Node &Copy = Nodes[Number] = Own;
        Copy.Pointee += Copy.Pointee ? First : 0;
        for (Node &To : Copy.Next)
            To += First;
    }
    for (const Terminal &T : Summary.Pointers.Terminals) {
        Port At = T.At;
        if (At.Symbol[0] == '@')
            At.Symbol += "@" + std::to_string(File);
        Hub &Middle = Hubs[At];
        Middle.At = Middle.At ? Middle.At : fresh();
        Middle.IsOwned |= T.IsOwner;
        Middle.IsDeep |= T.Role == Terminal::Shares;
        Middle.IsUnsafe |= At.Kind == Port::Variable && Whole.Foreign.count(At.Symbol);
        Ends.push_back({&T, File, &Middle, First + T.Node});
    }
}

/// Otherwise all tables that one helper allocates or frees would seem to hold each other's rows.
void Joiner::findDeepPorts() {
    for (bool Changed = true; Changed;) {
        Changed = false;
        for (const End &E : Ends) {
            const Node Inner = Nodes[E.At].Pointee;
            if (!Inner || E.T->Role == Terminal::Lends)
                continue;
            if (E.T->IsOwner && Nodes[Inner].IsUsed)
                Changed |= !std::exchange(E.Middle->IsDeep, true);
            else if (!E.T->IsOwner && E.Middle->IsDeep)
                Changed |= !std::exchange(Nodes[Inner].IsUsed, true);
        }
    }
}

void Joiner::spreadEscapes() {
    for (bool Changed = true; Changed;) {
        Changed = false;
        for (PointerGraph::Node &N : Nodes)
            if (!N.Escapes && llvm::any_of(N.Next, [&](Node To) { return Nodes[To].Escapes; }))
                Changed = N.Escapes = true;
    }
}

/// A copy lasts as long as the call, and serves all code that runs meanwhile. So a parameter keeps getting
/// one if it may lead to code that cannot be told of the mapping.
void Joiner::findUnsafePorts() {
    auto anyLevel = [&](const End &E, auto Test) {
        return llvm::any_of(Graph.levelsOf(E.At), [&](Node N) { return Test(Nodes[N]); });
    };
    for (bool Changed = true; Changed;) {
        Changed = false;
        for (const End &E : Ends) {
            const bool IsUnknown = E.T->At.Kind == Port::Parameter && !E.Middle->IsOwned && !E.T->IsHarmless;
            if (E.T->Role != Terminal::Receives && (E.Middle->IsUnsafe || IsUnknown))
                for (Node N : Graph.levelsOf(E.At))
                    Nodes[N].Escapes = true;
        }
        spreadEscapes();
        for (End &E : Ends) {
            const WholeProgram::File &File = Whole.Files[E.File];
            const bool IsParameter = E.T->At.Kind == Port::Parameter && E.T->IsOwner;
            if (!File.Summary->HasProcesses || (!IsParameter && E.T->Role != Terminal::Shares) ||
                anyLevel(E, [](const auto &N) { return N.Hint.Mapped; }) ||
                !(File.IsFixed || anyLevel(E, [](const auto &N) { return N.Escapes; })))
                continue;
            E.IsBlocked = IsParameter;
            Changed |= !std::exchange(E.Middle->IsUnsafe, true);
        }
    }
}

void Joiner::connect(const End &E) {
    Node Own = E.At, Middle = E.Middle->At;
    if (E.T->Role == Terminal::Lends)
        return;
    if (E.T->Role == Terminal::Shares)
        return unify(Own, Middle);
    if (E.IsBlocked) { // It may still hand pointers back.
        for (unsigned Level = 1; Level < E.T->Levels; ++Level) {
            Own = pointee(Own);
            Middle = pointee(Middle);
            Nodes[Own].Next.push_back(Middle);
        }
        return;
    }
    if (E.T->Role == Terminal::Sends)
        Nodes[Own].Next.push_back(Middle);
    else
        Nodes[Middle].Next.push_back(Own);
    if (E.Middle->IsDeep) {
        const Node Inner = pointee(Own);
        unify(Inner, pointee(Middle));
    }
}

void Joiner::propagate() {
    std::vector<Node> Work;
    for (Node N = 0; N < Nodes.size(); ++N) {
        const Node Root = find(N);
        if (Root != N) {
            llvm::append_range(Nodes[Root].Next, Nodes[N].Next);
            Nodes[Root].Hint.add(Nodes[N].Hint);
        }
        if (Nodes[N].Hint.Mapped)
            Work.push_back(Root);
    }
    while (!Work.empty()) {
        const Node From = Work.back();
        Work.pop_back();
        for (Node To : Nodes[From].Next)
            if (find(To) != From && grow(Nodes[find(To)].Hint, Nodes[From].Hint))
                Work.push_back(find(To));
    }
}

void Joiner::collect(std::vector<FileFacts> &All, std::vector<FileFacts> &News) const {
    for (const End &E : Ends) {
        if (E.IsBlocked || E.T->Role == Terminal::Lends)
            continue;
        const FileSummary &Summary = *Whole.Files[E.File].Summary;
        const bool Cares = !Whole.Files[E.File].IsFixed && (Summary.UsesHints || !carriesPointers(E.T->At));
        Node Own = E.T->Node, Middle = find(E.Middle->At);
        for (unsigned Depth = 0; Depth < E.T->Levels && Middle; ++Depth) {
            const LayoutHint &Fact = Nodes[Middle].Hint;
            LayoutHint Known = Summary.Pointers.Nodes[Own].Hint;
            // What `inherit` gives is good for any rank.
            Known.Rank = Known.Mapped && !Known.Rank ? Fact.Rank : Known.Rank;
            if (Fact.Mapped && (Depth > 0 || E.T->Role != Terminal::Sends)) {
                All[E.File].Pointers[{E.T->At, Depth}] = Fact;
                if (Cares && grow(Known, Fact))
                    News[E.File].Pointers[{E.T->At, Depth}] = Fact;
            }
            Own = Summary.Pointers.Nodes[Own].Pointee;
            Middle = find(Nodes[Middle].Pointee);
        }
    }
}

} // namespace

std::vector<FileFacts> join(const WholeProgram &Whole) {
    std::vector<FileFacts> Reaching(Whole.Files.size()), Facts(Whole.Files.size());
    Joiner(Whole).collect(Reaching, Facts);
    addImports(Whole, Reaching, Facts);
    return Facts;
}

} // namespace hpf
