// Prints the loops of a nest for one tile.
#include "emit/Body.h"
#include "emit/Callees.h"
#include "emit/Inspector.h"
#include "emit/Lanes.h"
#include "emit/Loops.h"
#include "emit/Operators.h"
#include "passes/DenseCopies.h"
#include "passes/Lanes.h"
#include "passes/Strides.h"

using namespace clang;
using namespace hpf::rt;

namespace hpf {
namespace {

class BodyRewriter : public Rewriter {
public:
    BodyRewriter(Output &Out, const LoopPlan &Plan, const Partials &Private, bool Counted,
                 const BodyForm &Form)
        : Rewriter(Out), Plan(Plan), N(*Plan.N), Private(Private), Form(Form), Counted(Counted),
          Direct(Form.Direct) {
        IsInLoop = true;
        for (auto [Number, V] : llvm::enumerate(Plan.Views)) {
            for (const Reference &Ref : V.References) {
                if (!Counted || !V.isAccessed())
                    continue;
                Elements[Ref.Of->Escapes ? Ref.Of->Source : Ref.Of->Place.Element] = {Number, &Ref};
                Direct.insert(Ref.Of->Source);
            }
        }
        for (const Access &A : N.Accesses)
            if (A.Place.IsPrivate)
                Direct.insert(A.Source);
        for (const Reduction &R : N.Reductions) {
            Direct.insert(R.Uses.begin(), R.Uses.end());
            for (const Reduction &Location : R.Locations)
                Direct.insert(Location.Uses.begin(), Location.Uses.end());
        }
    }

    void run(Code &To) {
        Indent = To.Indent;
        if (Plan.RunsAsWritten)
            return To.raw(Out.Print.lineDirective(N.Mark.Loop->getForLoc()) + withParts(N.Mark.Loop));
        forEachPart(N.Mark.Loop, [&](const Stmt *S) {
            if (const auto *Label = dyn_cast<LabelStmt>(S))
                To.line(format("__label__ {0};", Label->getName()));
        });
        for (auto [Number, V] : llvm::enumerate(Plan.Views))
            if (Counted && V.isAccessed())
                declareView(Number, V, To);
        To.line(level(0));
    }

private:
    std::string viewName(size_t Number) const {
        const Expr *Base = Plan.Views[Number].Base.Value->IgnoreParenImpCasts();
        const auto *Member = dyn_cast<MemberExpr>(Base);
        const ValueDecl *Named = Member ? Member->getMemberDecl() : variableOf(Base);
        return format("hpf_v{0}{1}", Number, Named ? "_" + Named->getName().str() : "");
    }

    static bool hasStride(const SubscriptPlan &S) {
        return !(S.Flags & HPF_UNIT) && (!(S.Flags & HPF_BY_TRIP) || S.Level >= 0);
    }

    void declareView(size_t Number, const View &V, Code &To) const {
        std::string Window = format("hpf_now->hpf_windows[{0}]", Number);
        To.line(format("{0} *const {1} = {2}.hpf_base;", elementType(*this, V), viewName(Number), Window));
        for (auto [Dim, S] : llvm::enumerate(V.Subscripts))
            if (hasStride(S))
                To.line(format("const hpf_index hpf_v{0}_stride{1} = {2}.hpf_strides[{1}];", Number, Dim,
                               Window));
    }

    /// With `Rest`, for a reference in a callee: the subscripts that only it can spell go there.
    std::string element(size_t Number, const Reference &Ref, decltype(PassedElement::Rest) *Rest = nullptr) {
        std::vector<std::string> Terms;
        for (auto [Dim, S, Value] : llvm::enumerate(Plan.Views[Number].Subscripts, Ref.Subscripts)) {
            if ((S.Flags & HPF_BY_TRIP) && S.Level < 0)
                continue;
            if (Rest && Value.Source && !(S.Flags & HPF_BY_TRIP)) {
                Rest->emplace_back(Value.Source,
                                   hasStride(S) ? format("hpf_v{0}_stride{1}", Number, Dim) : "");
                continue;
            }
            std::string Term = S.Flags & HPF_BY_TRIP ? format("hpf_t{0}", S.Level)
                               : Value.Source        ? text(Value.Source)
                                                     : polyText(*this, N, Value.Value);
            if (hasStride(S))
                Term = format("{0} * hpf_v{1}_stride{2}", grouped(Term), Number, Dim);
            Terms.push_back(Terms.empty() || hasStride(S) ? Term : grouped(Term));
        }
        return viewName(Number) + "[" + (Terms.empty() ? "0" : llvm::join(Terms, " + ")) + "]";
    }

    std::string viewedCall(const CallExpr *Call) {
        const CallUse &Use = *llvm::find_if(N.Calls, [&](const CallUse &Each) { return Each.Call == Call; });
        std::vector<PassedElement> Passed;
        for (const Access &A : Use.Reads)
            for (auto [Number, V] : llvm::enumerate(Plan.Views))
                for (const Reference &Ref : V.References)
                    if (Ref.Of == &A && V.isAccessed()) {
                        PassedElement &New = Passed.emplace_back(PassedElement{A.Place.Element, "", {}});
                        New.Pointer = "&" + element(Number, Ref, &New.Rest);
                    }
        return callWithViews(*this, Call, Passed);
    }

    std::string simdPragma(const ForStmt *For) const {
        auto Simd = Plan.Simd.find(For);
        if (!Counted || Simd == Plan.Simd.end() || (Simd->second.UpdatesScatter && !Form.IsDense))
            return "";
        std::string Text = "simd";
        for (const VarDecl *Variable : Simd->second.Privates)
            Text += " private(" + Variable->getName().str() + ")";
        for (const Reduction &R : Simd->second.Reductions)
            Text += (R.Storage == Reduction::Scalar
                         ? format(" reduction({0} : {1})", simdOperator(R), Private.privateName(R.Item))
                         : "") +
                    Private.watches().simdClauses(R);
        return "\n" + ompPragma(U, Text);
    }

    bool countsTrips(size_t Number) const {
        const Level &L = Plan.Levels[Number];
        QualType Type = L.L->Head.Index->getType();
        auto usesTrips = [&](const View &V) {
            return Counted && V.isAccessed() && llvm::any_of(V.Subscripts, [&](const SubscriptPlan &S) {
                       return (S.Flags & HPF_BY_TRIP) && S.Level == static_cast<int>(Number);
                   });
        };
        return !L.IsDense || L.Hull || !L.L->Step.constant() || U.Context.getTypeSize(Type) < 32 ||
               (L.L->Step.constantTerm() < 0 && !Type->isSignedIntegerType()) ||
               llvm::any_of(Plan.Views, usesTrips);
    }

    /// A block that runs the tile's part of one level, and of any that has moved inside it.
    std::string level(size_t Number) {
        const Loop &L = *Plan.Levels[Number].L;
        if (Form.Level)
            return Form.Level(Number, simdPragma(L.For), body(L));
        if (Counted && Plan.Levels[Number].MovesInnermost)
            return "{" + Out.Print.lineDirective(L.For->getRParenLoc()) + body(L) + " }";
        auto Body = [&] { return body(L); };
        const Loop &Running = Counted ? runningInnermost(Plan, L) : L;
        if (&Running == &L)
            return levelLoop(Number, L, simdPragma(L.For), Body);
        return levelLoop(Number, L, "", [&] { return levelLoop(Running.Depth, L, simdPragma(L.For), Body); });
    }

    /// The loop of a level, which is printed on the line of `At`.
    std::string levelLoop(size_t Number, const Loop &At, const std::string &Pragma,
                          llvm::function_ref<std::string()> Body) {
        const Level &Level = Plan.Levels[Number];
        const Loop &L = *Level.L;
        std::string Type = indexType(L), Index = L.Head.Index->getName().str(),
                    Line = Out.Print.lineDirective(At.For->getForLoc());
        auto field = [&](const char *Name) { return format("hpf_now->hpf_{0}[{1}]", Name, Number); };
        Code To(Indent + 4 * (Number + 1));
        To.line(format("const {0} hpf_first{1} = ({0}){2};", Type, Number, field("first")));
        std::string Loop, Known = std::to_string(Level.Hull ? L.direction() : L.Step.constantTerm());
        bool HasLanes = Counted && Plan.Lanes.count(L.For);
        if (HasLanes)
            emitLanesOfLevel(*this, Held, Plan, Level, To);
        if (!countsTrips(Number) && !HasLanes) {
            int64_t Step = L.Step.constantTerm();
            To.line(format("const {0} hpf_end{1} = ({0})({2} + {3}{4});", Type, Number, field("first"),
                           field("trips"), Step == 1 ? "" : " * " + Known));
            To.line(Type + " " + Index + ";");
            auto Strips = Private.sums().inStrips(N, L, format("hpf_first{0}", Number),
                                                  format("hpf_end{0}", Number), Body);
            Loop = Strips ? *Strips
                          : format("for ({0} = hpf_first{1}; {0} {2} hpf_end{1}; {0}{3})", Index, Number,
                                   Step > 0 ? "<" : ">", Step == 1 ? "++" : " += " + Known) +
                                Body();
        } else {
            // Tiles are short enough for an int, which keeps the index in its own width.
            const char *Trip = U.Context.getTypeSize(L.Head.Index->getType()) > 32 ? "hpf_index" : "int";
            std::string Begin = HasLanes ? "hpf_done" : "0", End = field("trips"), Stride = "1";
            bool IsKnown = Level.IsDense && L.Step.constant() && std::abs(L.Step.constantTerm()) < (1 << 30);
            if (Level.Hull) {
                To.line(format("const hpf_span hpf_span{0} = hpf_clip(hpf_now, {0}, {1}, {2}, {3}, {4}, "
                               "&hpf_here.hpf_at);",
                               Number, "(hpf_index)(" + Type + ")" + grouped(text(L.Head.First)),
                               "(hpf_index)" + grouped(text(L.Head.Bound)), polyText(*this, N, L.Step),
                               relationText(L)));
                Begin = format("({0})hpf_span{1}.hpf_begin", Trip, Number);
                End = format("hpf_span{0}.hpf_end", Number);
                Stride = IsKnown ? std::to_string(std::abs(L.Step.constantTerm()))
                                 : format("({0})hpf_span{1}.hpf_stride", Trip, Number);
            }
            To.line(format("const {0} hpf_trips{1} = ({0}){2}, hpf_step{1} = {3};", Trip, Number, End,
                           IsKnown ? Known : format("({0}){1}", Trip, field("step"))));
            To.line(format("{0} hpf_t{1};", Trip, Number));
            Loop =
                format("for (hpf_t{0} = {1}; hpf_t{0} < hpf_trips{0}; hpf_t{0} += {2}) {{ const {3} {4} = "
                       "({3})(hpf_first{0} + hpf_t{0} * {5});",
                       Number, Begin, Stride, Type, Index, IsKnown ? Known : format("hpf_step{0}", Number)) +
                Body() + " }";
        }
        To.raw(Pragma + Line + Loop);
        To.close();
        return "{" + To.Text;
    }

    /// With whatever stands between the header and the body, comments and directives too.
    std::string body(const Loop &L) {
        const Stmt *Body = L.For->getBody();
        unsigned Paren = U.Log.position(L.For->getRParenLoc());
        Replacements Edits{{{Paren, Paren + 1}, ""}};
        collect(Body, Edits);
        return print({Paren, tokensOf(L.For).End}, std::move(Edits));
    }

    /// Groups of iterations first, and then the loop as written for those that are left.
    std::string jammed(const Loop &L, const JamPlan &Jam) {
        std::string Type = indexType(L), Element = text(storedBy(Jam.Update));
        StringRef Index = L.Head.Index->getName();
        Code Group(Indent + 4 * (L.Depth + 1));
        Group.line(format("HPF_VALUE_TYPE({0}) hpf_held = {0};", Element));
        for (const Expr *Use : Jam.Uses)
            Held[Use] = "hpf_held";
        for (int Number = 0; Number < JamPlan::Factor; ++Number)
            Group.line(
                format("{{ const {0} {1} = hpf_group + {2}; {3}; }", Type, Index, Number, text(Jam.Update)));
        Held.clear();
        Group.line(Element + " = hpf_held;");
        Group.close();

        const ForStmt *Inner = Jam.Inner->For;
        TokenRange Whole = tokensOf(Inner);
        Replacements Edits{{{U.Log.position(Inner->getRParenLoc()) + 1, Whole.End}, " {" + Group.Text}};
        for (const Stmt *Part : {Inner->getInit(), cast<Stmt>(Inner->getCond())})
            collect(Part, Edits);
        std::string Test =
            format("{0} {1}", BinaryOperator::getOpcodeStr(L.Head.Relation), grouped(text(L.Head.Bound)));
        Code To(Group.Indent);
        To.line(format("{0} hpf_group = {1}, {2};", Type, text(L.Head.First), Index));
        To.line(
            format("for (; hpf_group {0} && (hpf_index)hpf_group + {1} {2} (hpf_index){3}; hpf_group += {4})",
                   Test, JamPlan::Factor - 1, BinaryOperator::getOpcodeStr(L.Head.Relation),
                   grouped(text(L.Head.Bound)), JamPlan::Factor));
        To.raw(simdPragma(Inner) + Out.Print.lineDirective(Inner->getForLoc()) +
               print(Whole, std::move(Edits)));
        To.raw(Out.Print.lineDirective(L.For->getForLoc()) +
               format("for ({0} = hpf_group; {0} {1}; {0}++)", Index, Test) + body(L));
        To.close();
        return "{" + To.Text;
    }

    std::optional<std::string> rewriteStatement(const Stmt *S) {
        if (Plan.Omitted.count(S))
            return isa<Expr>(S) || isa<CompoundStmt>(U.parentOf(S))
                       ? (isa<CompoundStmt>(U.parentOf(S)) ? "" : "(void)0")
                       : "{}";
        const auto *For = dyn_cast<ForStmt>(S);
        if (int Number = For ? Plan.levelOf(N.loopAt(For)) : -1; Number >= 0)
            return level(Number);
        if (const Loop *L = Counted && Plan.Lanes.count(For) ? N.loopAt(For) : nullptr)
            return emitLanesOfLoop(*this, Held, Plan, *L, body(*L), Indent + 4 * (L->Depth + 1));
        if (auto Jam = Plan.Jams.find(For); Counted && Jam != Plan.Jams.end())
            return jammed(*N.loopAt(For), Jam->second);
        if (std::string Pragma = For ? simdPragma(For) : ""; !Pragma.empty())
            return Pragma + Out.Print.lineDirective(For->getForLoc()) + withParts(For);
        return std::nullopt;
    }

    std::optional<std::string> rewrite(const Stmt *S) override {
        if (!isa<Expr>(S) || Form.IsTrial)
            return rewriteUnwatched(S);
        std::optional<std::string> Watched = Private.watches().rewrite(cast<Expr>(S), [&] {
            std::optional<std::string> New = rewriteUnwatched(S);
            return New ? *New : withParts(S);
        });
        return Watched ? Watched : rewriteUnwatched(S);
    }

    std::optional<std::string> rewriteUnwatched(const Stmt *S) {
        auto otherwise = [&] {
            std::optional<std::string> New = rewriteUnedited(S);
            return New ? *New : withParts(S);
        };
        std::optional<std::string> Edited = Form.Edit ? Form.Edit(*this, S, otherwise) : std::nullopt;
        return Edited ? Edited : rewriteUnedited(S);
    }

    std::optional<std::string> rewriteUnedited(const Stmt *S) {
        if (std::optional<std::string> New = rewriteStatement(S))
            return New;
        const auto *E = dyn_cast<Expr>(S);
        if (!E)
            return std::nullopt;
        auto Kept = Plan.Kept.find(E);
        if (Kept == Plan.Kept.end())
            return rewriteExpression(E);
        const auto *Declaration = dyn_cast<DeclStmt>(U.parentOf(E));
        std::string Like = "1";
        for (const Decl *Member :
             Declaration ? Declaration->decls() : DeclStmt::decl_const_range(nullptr, nullptr))
            if (cast<VarDecl>(Member)->getInit() == E)
                Like = cast<VarDecl>(Member)->getName();
        if (!Kept->second.IsComputed)
            return format("HPF_RECALL({0}, {1})", Kept->second.Stream, Like);
        std::optional<std::string> Inner = rewriteExpression(E);
        std::string Value = Inner ? *Inner : withParts(E);
        return format("HPF_KEEP({0}, {1}, {2})", Kept->second.Stream, Like,
                      Declaration ? Value : "(" + Value + ") ? 1 : 0");
    }

    std::optional<std::string> rewriteExpression(const Expr *E) {
        if (auto Value = Held.find(E); Value != Held.end())
            return Value->second;
        if (const auto *Call = dyn_cast<CallExpr>(E); Call && Counted && isVectorRoot(Plan, Call))
            return emitVectorRoot(*this, Call);
        if (auto Term = Private.termOf(E, [&](const Expr *Part) { return withParts(Part); }))
            return Term;
        if (auto Replaced = Form.Replaced.find(E); Replaced != Form.Replaced.end())
            return Replaced->second;
        if (auto Copy = Form.CopiedTo.find(E); Copy != Form.CopiedTo.end())
            return "(" + Copy->second + " = " + withParts(E) + ")";
        if (auto Viewed = Elements.find(E); Viewed != Elements.end()) {
            std::string Text = element(Viewed->second.first, *Viewed->second.second);
            return E->isLValue() ? Text : "(&" + Text + ")";
        }
        if (std::optional<std::string> Name = Private.nameOf(E))
            return Name;
        if (std::optional<std::string> Mark = Form.IsTrial ? std::nullopt : Private.markOf(E))
            return "(" + withParts(E) +
                   (isa<Expr>(U.parentOf(E)) ? ", " + *Mark + ", " + text(storedBy(E)) : ", " + *Mark) + ")";
        for (auto [Number, Root] : llvm::enumerate(Plan.Roots))
            if (Root.Scatter && !Form.Direct.count(E) && llvm::is_contained(Root.Scatter->Uses, E))
                return format(Form.IsDense && isInVectorLoop(Plan, E) ? "HPF_DENSE_CELL({0}, {1})"
                                                                      : "HPF_ACCUMULATOR({0}, {1})",
                              Number, withParts(E));
        if (std::optional<std::string> Text = withoutLibraryCall(E))
            return Text;
        if (const auto *Call = dyn_cast<CallExpr>(E); Counted && Plan.ViewedCalls.count(Call))
            return viewedCall(Call);
        if (const auto *Call = dyn_cast<CallExpr>(E); Counted && Plan.LocalCalls.count(Call)) {
            std::vector<std::string> Arguments;
            for (const Expr *Argument : Call->arguments())
                Arguments.push_back(text(Argument));
            Out.Copied.push_back(Call->getDirectCallee()->getDefinition());
            return format("hpf_plain_{0}({1})", Call->getDirectCallee()->getName(),
                          llvm::join(Arguments, ", "));
        }
        return Rewriter::rewrite(E);
    }

    /// For `m = fmax(m, e)`.
    std::optional<std::string> withoutLibraryCall(const Expr *Store) {
        for (const Reduction &R : N.Reductions) {
            if (R.Picks.OnNaN != Selection::TakesNumber || R.Storage != Reduction::Scalar ||
                startsFromValue(R))
                continue;
            auto Offers = llvm::make_filter_range(
                R.Picks.Offers, [&](const Selection::Offer &Offer) { return Offer.Store == Store; });
            std::vector<std::string> Steps;
            for (const Selection::Offer &Offer : Offers)
                Steps.push_back(format("HPF_TAKE_IF({0}, {1}, {2})", text(storedBy(Store)),
                                       R.Op == ReductionOp::Max ? ">" : "<", text(coreOf(Offer.Candidate))));
            if (!Steps.empty())
                return Steps.size() == 1 ? Steps[0] : "((void)" + llvm::join(Steps, ", (void)") + ")";
        }
        return std::nullopt;
    }

    const Construct *construct() const override { return Out.Constructs.lookup(N.Mark.Loop); }

    bool needsAccessor(const Expr *Lvalue) const override {
        return !Direct.count(Lvalue) && Rewriter::needsAccessor(Lvalue);
    }

    std::optional<std::string> storeMode(const Expr *Store) const override {
        const Expr *Target = storedBy(Store);
        if (Direct.count(Target) || isa<DeclRefExpr>(Target))
            return std::nullopt;
        std::vector<std::string> Modes;
        if (auto Root = Plan.RootOfStore.find(Store); Root != Plan.RootOfStore.end())
            Modes.push_back(format("HPF_ROOT({0})", Root->second));
        if (Plan.Flags & HPF_DEFERS)
            Modes.emplace_back("HPF_DEFERRED");
        return Modes.empty() ? Rewriter::storeMode(Store) : llvm::join(Modes, " | ");
    }

    const LoopPlan &Plan;
    const Nest &N;
    const Partials &Private;
    const BodyForm &Form;
    bool Counted;
    unsigned Indent = 0;
    HeldValues Held; ///< What jammed loops and lanes keep in registers.
    std::map<const Expr *, std::pair<size_t, const Reference *>> Elements;
    std::set<const Expr *> Direct; ///< Lvalues that need no accessor.
};

} // namespace

void emitBody(Output &Out, const LoopPlan &Plan, const Partials &Private, bool Counted, Code &To,
              const BodyForm &Form) {
    if (Counted && Plan.Inspected && !Form.Edit)
        return emitInspected(Out, Plan, Private, To);
    BodyRewriter(Out, Plan, Private, Counted, Form).run(To);
}

} // namespace hpf
