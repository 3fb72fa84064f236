// Blocks, statements, loops and their pragmas.
#include "emit/Tree.h"
#include "emit/Operators.h"
#include "emit/Parts.h"
#include <llvm/Support/SaveAndRestore.h>

using namespace clang;

namespace hpf {

std::string TreePrinter::spell(const Phrase &Text, bool IsOperand) {
    return Text.text([&](const Phrase::Piece &Each) {
        const auto *const *E = std::get_if<const Expr *>(&Each);
        const std::string Own = E ? text(*E) : polyText(*this, Private.nest(), std::get<Poly>(Each));
        return IsOperand || Text.Pieces.size() > 1 ? grouped(Own) : Own;
    });
}

std::optional<std::string> TreePrinter::inPlaceOf(const Stmt *S) {
    if (auto Found = Replaced.extract(dyn_cast<Expr>(S))) {
        std::string Text = spell(Found.mapped(), true);
        Replaced.insert(std::move(Found));
        return Text;
    }
    const Node *Child = llvm::find_if(Children, [&](const Node &Each) { return Each.Replaces == S; });
    if (Child == Children.end())
        return std::nullopt;
    if (Child->Kind == Node::Block && Child->Children.empty())
        return isa<CompoundStmt>(U.parentOf(S)) ? "" : isa<Expr>(S) ? "(void)0" : "(void)0;";
    llvm::SaveAndRestore Outside(Children, {});
    if (Child->Kind == Node::For && !Child->Over && !Child->Simd) {
        Children = Child->body().Children;
        return withParts(S);
    }
    Code To(S->getBeginLoc(), IsPrincipal);
    print(*Child, To, false);
    return To.text();
}

void TreePrinter::print(const Node &N, Code &To, bool IsWhole) {
    llvm::SaveAndRestore Principal(IsPrincipal, IsPrincipal && !N.IsCopy);
    llvm::SaveAndRestore Outer(Replaced);
    Replaced.insert(N.Replaced.begin(), N.Replaced.end());
    switch (N.Kind) {
    case Node::Block:
        if (IsWhole)
            return block(N, To);
        To.open();
        block(N, To);
        return To.close();
    case Node::Statement:
        return statement(N, To, IsWhole);
    case Node::For:
        return loop(N, To);
    case Node::Blocks:
        return blocks(N, To);
    case Node::If:
        To.open("if (" + spell(N.Value) + ")");
        print(N.body(), To, true);
        return To.close();
    case Node::Let:
        return To.line(spell(N.Type) + " " + N.Name + (N.Value.empty() ? "" : " = " + spell(N.Value)) + ";");
    case Node::Action:
        return To.line(spell(N.Value) + ";");
    case Node::Reserve:
        HasRoom = true;
        return Private.sums().makeRoom(spell(N.Value), To);
    }
}

/// Whether the statement declares a label, or a name that one of the nodes does.
static bool redeclares(const Stmt *S, ArrayRef<Node> Nodes) {
    auto clashes = [&](const Decl *D) {
        const auto *Named = dyn_cast<NamedDecl>(D);
        return isa<LabelDecl, EnumDecl>(D) ||
               (Named && llvm::any_of(Nodes, [&](const Node &N) { return N.Name == Named->getName(); }));
    };
    return llvm::any_of(S->children(), [&](const Stmt *Part) {
        return isa_and_nonnull<DeclStmt>(Part) && llvm::any_of(cast<DeclStmt>(Part)->decls(), clashes);
    });
}

void TreePrinter::block(const Node &N, Code &To) {
    llvm::SaveAndRestore Room(HasRoom);
    for (const Node &Child : N.Children) {
        const bool IsLast = &Child == &N.Children.back();
        print(Child, To,
              N.Children.size() == 1 ||
                  (IsLast && Child.Kind == Node::Statement && !redeclares(Child.Source, N.Children)));
    }
}

void TreePrinter::statement(const Node &N, Code &To, bool IsWhole) {
    llvm::SaveAndRestore Own(Children, ArrayRef(N.Children));
    const std::string Text = asStatement(N.Source);
    const bool DropsBraces = IsWhole && isa<CompoundStmt>(N.Source) && !redeclares(N.Source, {}) &&
                             N.Source->getBeginLoc().isFileID() && N.Source->getEndLoc().isFileID() &&
                             Text.front() == '{' && Text.back() == '}';
    To.mute(!IsPrincipal);
    To.source(N.Source->getBeginLoc(), DropsBraces ? " " + Text.substr(1, Text.size() - 2) : Text);
}

std::string TreePrinter::header(const Range &Over) {
    if (Over.Counter.empty())
        return "while (" + spell(Over.Bound) + ")";
    const std::string Type = Over.Type.empty() || !U.Context.getLangOpts().C99 ? "" : Over.Type + " ";
    const std::string Start = Over.First.empty() ? "" : Type + Over.Counter + " = " + spell(Over.First);
    const std::string Test = format(
        Over.Lookahead ? "{0} {1} {2} && (hpf_index){0} + {3} {1} (hpf_index){2}" : "{0} {1} {2}",
        Over.Counter, BinaryOperator::getOpcodeStr(Over.Relation), spell(Over.Bound, true), Over.Lookahead);
    const std::string Step = Over.Step.is("1") ? "++" : Over.Step.is("-1") ? "--" : " += " + spell(Over.Step);
    return format("for ({0}; {1};{2})", Start, Test, Over.Step.empty() ? "" : " " + Over.Counter + Step);
}

/// OpenMP would combine the threads' floating-point results in any order, so those are only private.
void TreePrinter::pragma(const Node &N, Code &To) {
    if (N.Unrolled)
        To.directive("#pragma GCC unroll " + Twine(N.Unrolled));
    const bool IsVector = N.Simd && (IsDense || !N.Simd->UpdatesScatter);
    if (!IsVector && !N.Threads)
        return;
    const Clauses &Own = N.Threads ? *N.Threads : *N.Simd;
    std::map<std::string, std::vector<std::string>> Lists;
    for (const VarDecl *Variable : Own.Privates)
        Lists[N.Threads && Private.nest().Initialized.count(Variable) ? "firstprivate(" : "private("]
            .push_back(Variable->getName().str());
    std::string Text = !N.Threads ? "simd"
                                  : format("parallel for{0} schedule(static) num_threads(hpf_threads)",
                                           IsVector ? " simd" : "");
    for (const Reduction &R : Own.Reductions) {
        const bool IsOrdered = N.Threads && R.Element->isFloatingType();
        if (R.Storage == Reduction::Scalar)
            Lists[IsOrdered ? "private(" : "reduction(" + simdOperator(R) + " : "].push_back(
                Private.privateName(R.Item));
        Text += Private.watches().simdClauses(R);
    }
    for (const auto &[Clause, Names] : Lists)
        Text += " " + Clause + llvm::join(Names, ", ") + ")";
    To.directive(ompPragma(U, Text));
}

void TreePrinter::loop(const Node &N, Code &To) {
    const auto *For = cast_or_null<ForStmt>(N.Source);
    const Node &Body = N.body();
    const bool KeepsBody = For && Body.Kind == Node::Statement && Body.Source == For->getBody();
    const bool DeclaresFirst = N.Over && !N.Over->Type.empty() && !U.Context.getLangOpts().C99;
    if (DeclaresFirst) {
        To.open();
        To.line(N.Over->Type + " " + N.Over->Counter + ";");
    }
    if (KeepsBody || !For || !IsPrincipal)
        To.mute(!For || !IsPrincipal);
    pragma(N, To);
    llvm::SaveAndRestore Vector(IsInVector, IsInVector || N.Simd);
    if (KeepsBody) {
        // Whatever stands between the header and the body stays, comments and directives too.
        const std::string Header = N.Over ? header(*N.Over) : "";
        llvm::SaveAndRestore Own(Children, ArrayRef(Body.Children));
        const unsigned Paren = U.Log.position(For->getRParenLoc());
        Replacements Edits{{{U.Log.position(For->getForLoc()), Paren + 1}, Header}};
        if (N.Over)
            collect(For->getBody(), Edits);
        To.source(For->getForLoc(), N.Over ? Rewriter::print(tokensOf(For), Edits) : withParts(For));
    } else {
        const bool IsBare = Body.Kind == Node::Action || (Body.Kind == Node::For && !IsPrincipal);
        const std::string Header = header(*N.Over) + (IsBare ? "" : " {");
        For ? To.source(For->getForLoc(), Header) : To.line(Header);
        ++To.Depth;
        print(Body, To, true);
        IsBare ? static_cast<void>(--To.Depth) : To.close();
    }
    if (DeclaresFirst)
        To.close();
}

void TreePrinter::blocks(const Node &N, Code &To) {
    auto eachPart =
        [&](llvm::function_ref<std::string(const Reduction &, const std::string &, const std::string &)>
                Line) {
            for (const auto &[Number, R] : llvm::enumerate(N.Threads->Reductions))
                if (const std::string Name = Private.privateName(R.Item); R.Element->isFloatingType())
                    To.line(Line(R, Name, format("HPF_PART({0}, {1})", Number, Name)) + ";");
        };
    To.mute();
    pragma(N, To);
    To.open("for (hpf_block = 0; hpf_block < hpf_blocks; hpf_block++)");
    To.line("HPF_TAKE_BLOCK;");
    eachPart([&](const Reduction &R, const std::string &Name, const std::string &) {
        return Name + " = " + identityOf(*this, R);
    });
    print(N.body(), To, true);
    eachPart([](const Reduction &, const std::string &Name, const std::string &Part) {
        return Part + " = " + Name;
    });
    To.close();
    eachPart([&](const Reduction &R, const std::string &Name, const std::string &Part) {
        return "HPF_EACH_BLOCK " + Name + " = " + combined(R, Name, Part, identityOf(*this, R));
    });
}

} // namespace hpf
