// Views, accumulators, kept values and the other ways in which a body differs from the source.
#include "emit/Body.h"
#include "emit/Operators.h"
#include "emit/Parts.h"
#include "emit/Tree.h"
#include <llvm/Support/SaveAndRestore.h>

using namespace clang;
using namespace hpf::rt;

namespace hpf {
namespace {

class BodyRewriter : public TreePrinter {
public:
    BodyRewriter(Output &Out, const Kernel &Plan, const Partials &Private, const BodyForm &Form)
        : TreePrinter(Out, Private, Form.IsPrincipal, Form.IsDense), Plan(Plan), N(*Plan.N), Form(Form),
          Counted(Form.IsCounted), Direct(Form.Direct) {
        for (auto [Number, V] : llvm::enumerate(Plan.Views)) {
            for (const Reference &Ref :
                 Counted &&V.isAccessed() ? ArrayRef(V.References) : ArrayRef<Reference>()) {
                auto &Entry = Elements[Ref.Of->Place.Element ? Ref.Of->Place.Element : Ref.Of->Source];
                if (!Entry.second || Entry.second->Of->Parts.empty()) // An argument prevails over its part.
                    Entry = {V.SharesWindow.value_or(Number), &Ref};
                Direct.insert(Ref.Of->Source);
            }
        }
        for (const Access &A : N.Accesses)
            if (A.Place.IsPrivate)
                Direct.insert(A.Source);
        for (const Access &A : N.Updates)
            Direct.insert(A.Source);
        for (const Reduction &R : N.Reductions) {
            Direct.insert(R.Uses.begin(), R.Uses.end());
            for (const Reduction &Location : R.Locations)
                Direct.insert(Location.Uses.begin(), Location.Uses.end());
        }
    }

    void run(Code &To) {
        const bool HasLabels = declareLabels(N.Mark.Loop, To);
        for (auto [Number, V] : llvm::enumerate(Plan.Views))
            if (Counted && V.isAccessed() && !V.SharesWindow)
                declareView(Number, V, To);
        print(Counted || Plan.Fallback.Children.empty() ? Plan.Body : Plan.Fallback, To, true);
        if (HasLabels)
            To.close();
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

    std::string strideText(size_t Number, size_t Dim) const {
        const View &V = Plan.Views[Number];
        const QualType Item = subscripted(V.Base.Value->getType(), V.Subscripts[Dim].Stars);
        if (!(V.Subscripts[Dim].Flags & HPF_AS_DECLARED) || !Item->isConstantSizeType())
            return format("HPF_VIEW_STRIDE({0}, {1})", Number, Dim);
        return std::to_string(U.Context.getConstantArrayElementCount(U.Context.getAsConstantArrayType(Item)));
    }

    void declareView(size_t Number, const View &V, Code &To) const {
        std::string Strides;
        for (auto [Dim, S] : llvm::enumerate(V.Subscripts))
            if (hasStride(S))
                Strides += format("{2} hpf_v{0}_stride{1} = {3}", Number, Dim,
                                  Strides.empty() ? "const hpf_index" : ",", strideText(Number, Dim));
        To.line(format("__typeof__({0}) *const {1} = HPF_VIEW({2});",
                       dereferenced(V.ElementStars, grouped(verbatim(V.Base.Value))), viewName(Number),
                       Number));
        if (!Strides.empty())
            To.line(Strides + ";");
    }

    /// With `Rest`, for a reference in a callee: the subscripts that only it can spell go there.
    std::string element(size_t Number, const Reference &Ref, decltype(PassedElement::Rest) *Rest = nullptr) {
        std::vector<std::string> Terms;
        for (auto [Dim, S, Value] : llvm::enumerate(Plan.Views[Number].Subscripts, Ref.Subscripts)) {
            if (S.Flags & HPF_BY_TRIP ? S.Level < 0 : Ref.Of->Reach && Value.Value == Ref.reachIn(Dim))
                continue;
            if (Rest && Value.Source && !(S.Flags & HPF_BY_TRIP)) {
                Rest->emplace_back(Value.Source,
                                   hasStride(S) ? format("hpf_v{0}_stride{1}", Number, Dim) : "");
                continue;
            }
            std::string Term = S.Flags & HPF_BY_TRIP ? format("hpf_t{0}", S.Level)
                               : Value.Source        ? text(Value.Source)
                                                     : polyText(*this, N, Value.Value - Ref.reachIn(Dim));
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
        if (std::optional<std::string> New = inPlaceOf(S))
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
        if (const auto *Call = dyn_cast<CallExpr>(E); Counted && Plan.VectorRoots.count(Call))
            return vectorRoot(Call);
        if (auto Term = Private.sums().rewrite(E, HasRoom, [&](const Expr *Part) { return withParts(Part); }))
            return Term;
        if (auto Replaced = Form.Replaced.find(E); Replaced != Form.Replaced.end())
            return Replaced->second;
        if (std::optional<std::string> Placed = Form.Place ? Form.Place(*this, E) : std::nullopt)
            return Placed;
        if (auto Viewed = Elements.find(E); Viewed != Elements.end()) {
            std::string Text = element(Viewed->second.first, *Viewed->second.second);
            const char *Cast = Viewed->second.second->Of->BlockRank > 0 ? "(void *)" : "";
            return E->isLValue() ? Text : format("({0}&{1})", Cast, Text);
        }
        if (std::optional<std::string> Name = Private.nameOf(E))
            return Name;
        if (std::optional<std::string> Mark = Form.IsTrial ? std::nullopt : Private.markOf(E))
            return "(" + withParts(E) +
                   (isa<Expr>(U.parentOf(E)) ? ", " + *Mark + ", " + text(storedBy(E)) : ", " + *Mark) + ")";
        for (auto [Number, Root] : llvm::enumerate(Plan.Roots))
            if (Root.Scatter && !Form.Direct.count(E) && llvm::is_contained(Root.Scatter->Uses, E))
                return format(IsDense && IsInVector ? "HPF_DENSE_CELL({0}, {1})"
                                                    : "HPF_ACCUMULATOR({0}, {1})",
                              Number, withParts(E));
        if (std::optional<std::string> Text = withoutLibraryCall(E))
            return Text;
        if (const auto *Call = dyn_cast<CallExpr>(E); Counted && Plan.ViewedCalls.count(Call))
            return viewedCall(Call);
        if (const auto *Call = dyn_cast<CallExpr>(E); Counted && Plan.LocalCalls.count(Call))
            return definitionCalledBy(Call) ? callPlainCopy(Call) : withParts(Call);
        // The functions of a nest without a directive may hold parallel loops, for their other callers.
        llvm::SaveAndRestore Plain(IsPlain, IsPlain || (!Processes && N.Implied && isa<CallExpr>(E)));
        return Rewriter::rewrite(E);
    }

    std::string vectorRoot(const CallExpr *Call) {
        const char *Declaration = "HPF_ROOTS_WITHOUT_ERRNO ";
        if (!StringRef(Out.Ahead).contains(Declaration))
            Out.Ahead += Declaration;
        return callOf(Call, "HPF_SQUARE_ROOT",
                      {Call->getDirectCallee()->getName().str(),
                       "__builtin_" + libraryName(Call->getDirectCallee()).str()});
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

    const Construct *construct() const override { return Out.Constructs.at(N.Mark.Loop); }

    bool needsAccessor(const Expr *Lvalue) const override {
        return !Direct.count(Lvalue) && Rewriter::needsAccessor(Lvalue);
    }

    std::optional<std::string> storeMode(const Expr *Store) const override {
        const Expr *Target = storedBy(Store);
        if (Direct.count(Target) || isa<DeclRefExpr>(Target) || Plan.BulkStores.count(Store))
            return std::nullopt;
        std::vector<std::string> Modes;
        if (auto Root = Plan.RootOfStore.find(Store); Root != Plan.RootOfStore.end())
            Modes.push_back(format("HPF_ROOT({0})", Root->second));
        if ((Plan.Flags & HPF_DEFERS) && Plan.Schedule != Kernel::InOrder)
            Modes.emplace_back("HPF_DEFERRED");
        return Modes.empty() ? Rewriter::storeMode(Store) : llvm::join(Modes, " | ");
    }

    const Kernel &Plan;
    const Nest &N;
    const BodyForm &Form;
    const bool Counted;
    std::map<const Expr *, std::pair<size_t, const Reference *>> Elements;
    std::set<const Expr *> Direct; ///< Lvalues that need no accessor.
};

} // namespace

void emitBody(Output &Out, const Kernel &Plan, const Partials &Private, const BodyForm &Form, Code &To) {
    BodyRewriter(Out, Plan, Private, Form).run(To);
}

bool declareLabels(const Stmt *Loop, Code &To) {
    std::vector<std::string> Names;
    forEachPart(Loop, [&](const Stmt *S) {
        if (const auto *Label = dyn_cast<LabelStmt>(S))
            Names.emplace_back(Label->getName());
    });
    if (!Names.empty()) {
        To.open();
        To.line("__label__ " + llvm::join(Names, ", ") + ";");
    }
    return !Names.empty();
}

} // namespace hpf
