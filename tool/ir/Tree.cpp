// Builds, searches and edits phrases and nodes.
#include "ir/Tree.h"

using namespace clang;

namespace hpf {

bool Phrase::is(StringRef Text) const {
    const std::string *Only = Pieces.size() == 1 ? std::get_if<std::string>(Pieces.data()) : nullptr;
    return Only && *Only == Text;
}

std::string Phrase::text(llvm::function_ref<std::string(const Piece &)> Spell) const {
    std::string Result;
    for (const Piece &Each : Pieces)
        Result += std::holds_alternative<std::string>(Each) ? std::get<std::string>(Each) : Spell(Each);
    return Result;
}

Phrase phrase(StringRef Pattern, std::initializer_list<Phrase> Operands) {
    Phrase Result;
    size_t Begin = 0;
    for (size_t At = 0; At + 2 < Pattern.size(); ++At) {
        if (Pattern[At] != '{' || !llvm::isDigit(Pattern[At + 1]) || Pattern[At + 2] != '}')
            continue;
        Result.Pieces.emplace_back(Pattern.slice(Begin, At).str());
        llvm::append_range(Result.Pieces, Operands.begin()[Pattern[At + 1] - '0'].Pieces);
        Begin = At + 3;
    }
    Result.Pieces.emplace_back(Pattern.substr(Begin).str());
    return Result;
}

void Node::become(Node New) {
    New.Replaces = Replaces;
    *this = std::move(New);
}

void Node::rewrite(llvm::function_ref<void(Node &)> Visit) {
    for (Node &Child : Children)
        Child.rewrite(Visit);
    Visit(*this);
}

const Node *Node::find(llvm::function_ref<bool(const Node &)> Test) const {
    const Node *Found = Test(*this) ? this : nullptr;
    for (const Node &Child : Children)
        Found = Found ? Found : Child.find(Test);
    return Found;
}

Node Node::part(const Unit &U, const Stmt *S) const {
    Node Result{Statement, S};
    llvm::copy_if(Children, std::back_inserter(Result.Children),
                  [&](const Node &Child) { return U.isWithin(Child.Replaces, S); });
    return Result;
}

Range Node::range() const {
    if (Over)
        return *Over;
    const Header &Head = Of->Head;
    return {Head.DeclaresIndex ? indexType(*Of) : "",
            Head.Index->getName().str(),
            Head.First,
            Head.Bound,
            Of->Step.constant() ? Phrase(Of->Step.constantTerm()) : Phrase(Of->Step),
            Head.Relation};
}

void Node::rename(StringRef Old, StringRef New) {
    auto renameIn = [&](Phrase &Text) {
        for (Phrase::Piece &Each : Text.Pieces)
            if (auto *Made = std::get_if<std::string>(&Each))
                for (size_t At = 0; (At = Made->find(Old, At)) != std::string::npos; At += New.size())
                    Made->replace(At, Old.size(), New);
    };
    rewrite([&](Node &Each) {
        renameIn(Each.Value);
        for (auto &[E, Text] : Each.Replaced)
            renameIn(Text);
    });
}

Node block(std::vector<Node> Children) {
    Node Result;
    for (Node &Child : Children) {
        if (Child.Kind == Node::Block && !Child.IsCopy && Child.Replaced.empty() &&
            llvm::none_of(Child.Children, [](const Node &Each) { return Each.Kind == Node::Let; }))
            llvm::append_range(Result.Children, Child.Children);
        else
            Result.Children.push_back(std::move(Child));
    }
    return Result;
}

Node loop(Range Over, Node Body, const Stmt *Source) {
    Node Result{Node::For, Source, nullptr, {std::move(Body)}};
    Result.Over = std::move(Over);
    return Result;
}

Node when(Phrase Test, Node Then) {
    Node Result{Node::If, nullptr, nullptr, {std::move(Then)}};
    Result.Value = std::move(Test);
    return Result;
}

Node let(Phrase Type, std::string Name, Phrase Value) {
    Node Result = action(std::move(Value));
    Result.Kind = Node::Let;
    Result.Type = std::move(Type);
    Result.Name = std::move(Name);
    return Result;
}

Node action(Phrase Value) {
    Node Result{Node::Action};
    Result.Value = std::move(Value);
    return Result;
}

Node copy(Node Original) {
    Original.IsCopy = true;
    return Original;
}

} // namespace hpf
