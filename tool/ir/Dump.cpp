// Prints a module as indented text, for `--dump-ir` and for the tests of decisions.
#include "directive/Placement.h"
#include "ir/Module.h"
#include "ir/Triangle.h"
#include <llvm/Support/FormatVariadic.h>

using namespace clang;

namespace hpf {

using namespace rt;

namespace {

class Dumper {
public:
    Dumper(const Unit &U, const Module &M) : U(U), M(M) {}

    std::string run() {
        for (const FunctionDecl *Function : U.Functions) {
            line(0, "function " + Function->getName() +
                        (llvm::is_contained(M.Tiled.Joiners, Function) ? ", may leave nests deferred" : ""));
            forEachPart(Function->getBody(), [&](const Stmt *S) {
                if (isLoop(S))
                    visit(S);
            });
        }
        return Text;
    }

private:
    void line(unsigned Depth, const Twine &Words) {
        Text += std::string(2 * size_t{Depth}, ' ') + Words.str() + "\n";
    }

    static std::string flags(int Set, std::initializer_list<std::pair<int, const char *>> Names) {
        std::string Result;
        for (const auto &[Flag, Name] : Names)
            Result += Set & Flag ? std::string(", ") + Name : "";
        return Result;
    }

    std::string spell(const Expr *E) const { return E ? describe(E, U.Context) : "?"; }
    static std::string nameOf(const Loop &L) { return L.Head.Index ? L.Head.Index->getName().str() : "?"; }

    std::string spell(const Atom &A) const {
        static const char *const Patterns[] = {"",
                                               "",
                                               "?",
                                               "({0}) / ({1})",
                                               "({0}) % ({1})",
                                               "({0}) mod ({1})",
                                               "({0} >= 0 ? {1} : {2})",
                                               "({0} == 0 ? {1} : {2})"};
        auto operand = [&](size_t Number) {
            return Number < A.Operands.size() ? spell(A.Operands[Number]) : "";
        };
        if (A.Kind <= Atom::Opaque)
            return A.Kind == Atom::Invariant ? spell(A.Source) : A.Kind == Atom::Index ? nameOf(*A.Of) : "?";
        return phrase(Patterns[A.Kind], {operand(0), operand(1), operand(2)}).text(nullptr);
    }

    std::string spell(const Poly &Value) const {
        std::string Result;
        for (const auto &[Product, Factor] : Value.Terms) {
            std::vector<std::string> Factors;
            if ((Factor != 1 && Factor != -1) || Product.empty())
                Factors.push_back(StringRef(std::to_string(Factor)).ltrim('-').str());
            for (const Atom *A : Product)
                Factors.push_back(spell(*A));
            Result += (Result.empty() ? (Factor < 0 ? "-" : "") : (Factor < 0 ? " - " : " + ")) +
                      llvm::join(Factors, " * ");
        }
        return Result.empty() ? "0" : Result;
    }

    std::string spell(const Phrase &Words) const {
        return Words.text([&](const Phrase::Piece &Each) {
            const auto *const *E = std::get_if<const Expr *>(&Each);
            return E ? spell(*E) : spell(std::get<Poly>(Each));
        });
    }

    void guards(unsigned Depth, const std::vector<Guard> &All) {
        for (const Guard &G : All)
            line(Depth, "assume " + spell(G.One->Place.Base.Value) + " and " +
                            spell(G.Other->Place.Base.Value) + (G.MayBeEqual ? " apart or equal" : " apart"));
    }

    void visit(const Stmt *Loop) {
        const auto Own =
            llvm::find_if(M.Constructs, [&](const Construct &C) { return C.N->Mark.Loop == Loop; });
        const bool IsTeam = llvm::any_of(
            M.Constructs, [&](const Construct &C) { return C.Spanned && C.Spanned->Loop == Loop; });
        const Region *Second = M.regionAt(Loop);
        if (Own == M.Constructs.end() && !IsTeam && !Second && !M.Tiled.Scopes.count(Loop))
            return;
        const char *Kind = Own == M.Constructs.end() ? "sequential"
                           : Own->N->Implied         ? "unmarked"
                           : Own->N->isForall()      ? "forall"
                                                     : "independent";
        line(1, Twine(Kind) + " loop at line " +
                    Twine(U.Context.getSourceManager().getExpansionLineNumber(Loop->getBeginLoc())) +
                    (IsTeam ? ", one team" : "") + (M.Tiled.Scopes.count(Loop) ? ", defers nests" : ""));
        if (Second)
            region(*Second);
        if (Own != M.Constructs.end())
            construct(*Own);
    }

    void region(const Region &R) {
        line(2, R.Flags & HPF_ONLY_TIMED ? "timed" : "as written, if that is cheaper");
        for (const Need &Each : R.Print.Needs) {
            std::string Hull;
            for (const auto &[Low, High] : Each.Hull)
                Hull += "[" + spell(Low) + " .. " + spell(High) + "]";
            line(3, "need " + (Each.Root ? spell(Each.Root) : "all arrays") + Hull +
                        (Each.Bytes ? " and " + spell(*Each.Bytes) + " bytes" : "") +
                        flags(Each.Flags,
                              {{HPF_WRITES, "writes"}, {HPF_TABLE, "table"}, {HPF_UNBOUNDED, "unbounded"}}));
        }
    }

    void construct(const Construct &C) {
        if (C.Undivided)
            return line(2, "undivided: " + C.Undivided->Cause);
        for (const CalleeCheck::Call &Each :
             C.Callees ? ArrayRef(C.Callees->Calls) : ArrayRef<CalleeCheck::Call>())
            line(2, "test callee " + spell(Each.Callee));
        for (const AliasCheck::Pair &Each :
             C.Aliases ? ArrayRef(C.Aliases->Pairs) : ArrayRef<AliasCheck::Pair>())
            line(2, "test alias " + spell(Each.Update->Source) + ", " + spell(Each.Other->Source));
        if (C.Collisions)
            line(2, "test collisions");
        for (const Reduction &R : C.N->Reductions)
            line(2, Twine("reduce ") + spell(R.Item) + " by " + spelling(R.Op) +
                        (R.IsImplied ? ", implied" : "") +
                        (R.Storage == Reduction::Scatter ? ", scatter"
                         : R.Storage == Reduction::Array ? ", array"
                         : R.Storage == Reduction::Table ? ", table"
                                                         : ""));
        for (const Name &Id : C.N->Implied ? ArrayRef(C.N->Mark.New) : ArrayRef<Name>())
            line(2, "privatize " + Id.Text);
        for (const auto &[Variable, Own] : C.N->Scratches)
            line(2, "copy what " + Variable->getName() + " points to" +
                        (Own.MayBeRead ? ", and keep the last" : ""));
        const DeferredNest *Deferred = M.deferredAt(C.N->Mark.Loop);
        if (Deferred) {
            line(2, Deferred->IsShared ? "version, may be deferred" : "deferred");
            guards(3, Deferred->Like->Guards);
            kernel(Deferred->Plan);
        }
        for (const Version &V : Deferred && Deferred->IsShared ? ArrayRef<Version>() : ArrayRef(C.Versions)) {
            line(2, V.Provided ? "version, if it suits the arrays" : "version");
            guards(3, V.Guards);
            llvm::for_each(V.Steps, [&](const Kernel &Step) { kernel(Step); });
        }
    }

    std::string subscript(const Kernel &Plan, const SubscriptPlan &S) const {
        const Poly Term = S.Level < 0 ? 0 : S.Scale * Plan.Levels[S.Level].L->Index;
        const std::string Range =
            spell(Term + S.Low) + (S.Low == S.High ? "" : " .. " + spell(Term + S.High));
        return "[" + (S.Flags & HPF_ANY ? "any" : Range) +
               (S.Flags & HPF_DIVIDE   ? ", divided by "
                : S.Flags & HPF_MODULO ? ", modulo "
                                       : "") +
               (S.Flags & (HPF_DIVIDE | HPF_MODULO) ? spell(S.Operand) : "") +
               (S.Flags & HPF_SELECT ? ", or else " + spell(S.ElseOffset) : "") +
               (S.Stride == 1 ? "" : ", stride " + spell(S.Stride)) +
               (S.Flags & HPF_AS_DECLARED ? ", as declared" : "") +
               (S.Level >= 0 && (S.Flags & HPF_BY_TRIP) ? ", by trip]" : "]");
    }

    void triangle(const Kernel &Whole) {
        const TrianglePlan &Plan = *Whole.Triangle;
        line(3, Twine("triangle, ") + (Plan.isInTurn()      ? "owners in turn"
                                       : Plan.ReadsFinished ? "reads finished rows"
                                                            : "reads rows as they advance"));
        for (const Segment &S : Plan.Segments) {
            line(4, S.Columns ? "loop over " + nameOf(*S.Columns) + " at " + spell(S.First) + " .. " +
                                    spell(S.End - 1)
                              : "statements at " + spell(S.First));
            if (S.Jammed && !S.Jammed->Updated.empty())
                line(5, "jam " + Twine(S.Jammed->Columns) + " updates in " + nameOf(*S.Jammed->Along));
            else if (S.Jammed)
                line(5, llvm::formatv("jam {0} by {1} in {2}{3}", Plan.jammedRows(), S.Jammed->Columns,
                                      nameOf(*S.Jammed->Along), S.Jammed->Extreme ? ", out of order" : ""));
        }
        for (const VarDecl *Variable : Plan.Kept)
            line(4, "keep " + Variable->getName());
        for (const RowUse &Use : Plan.Stored)
            line(4, "send " + spell(Use.Of[0]->Place.Base.Value) + (Use.Scale ? " by positions" : ""));
        for (const RowUse &Use : Plan.Residents)
            line(4, "resident " + spell(Use.Of[0]->Place.Base.Value) + (Use.Scale ? " by positions" : ""));
        node(Whole.Body, 4);
    }

    void kernel(const Kernel &Plan) {
        if (Plan.Triangle)
            return triangle(Plan);
        static const char *const Schedules[] = {"in tiles", "static", "in order"};
        line(3, Twine("kernel ") + (Plan.Sweep ? "in a pipeline" : Schedules[Plan.Schedule]) +
                    flags(Plan.Flags, {{HPF_GENERAL_ONLY, "general only"},
                                       {HPF_DEFERS, "stores wait"},
                                       {HPF_IRREGULAR_READS, "irregular reads"},
                                       {HPF_IRREGULAR_WRITES, "irregular writes"}}) +
                    ": " + describeHome(Plan, [&](const Expr *E) { return spell(E); }));
        guards(4, Plan.Guards);
        for (const Level &L : Plan.Levels)
            line(4, "level " + nameOf(*L.L) + (L.IsDense ? "" : ", scattered") +
                        (L.Hull ? ", in a hull" : "") + (L.IsUneven ? ", uneven" : "") +
                        (L.MayLeaveHome && Plan.N->U.Opts.Model.Processes ? ", may remap" : ""));
        for (const Distance &D : Plan.Sweep ? Plan.Sweep->Distances : std::set<Distance>())
            line(4, llvm::formatv("dependence at ({0:$[, ]})", llvm::make_range(D.begin(), D.end())).str());
        for (const View &V : Plan.Views) {
            std::string Subscripts;
            std::vector<std::string> References;
            for (const SubscriptPlan &S : V.Subscripts)
                Subscripts += subscript(Plan, S);
            for (const Reference &Ref : V.isAccessed() ? ArrayRef(V.References) : ArrayRef<Reference>())
                References.push_back(spell(Ref.Of->Source));
            line(4, (V.isAccessed() ? "view " : "home ") + (V.Template ? "template" : spell(V.Base.Value)) +
                        Subscripts +
                        flags(V.Flags, {{HPF_READS, "reads"},
                                        {HPF_WRITES, "writes"},
                                        {HPF_OLD, "old"},
                                        {HPF_GUARDED, "guarded"},
                                        {HPF_TABLE, "table"}}) +
                        (V.Limit ? ", limited" : "") +
                        (References.empty() ? "" : ": " + llvm::join(References, ", ")));
        }
        for (const Lookup &L : Plan.Inspected ? ArrayRef(Plan.Inspected->Lookups) : ArrayRef<Lookup>())
            line(4, "lookup " + spell(L.Units[0]) +
                        flags(L.Flags, {{HPF_READS, "reads"},
                                        {HPF_WRITES, "writes"},
                                        {HPF_ACCUMULATES, "accumulates"},
                                        {HPF_RANGES, "ranges"},
                                        {HPF_ABSORBED, "absorbed"},
                                        {HPF_REPLICATED, "replicated"},
                                        {HPF_UNMASKED, "unmasked"}}));
        if (Plan.Inspected)
            inspection(Plan);
        for (const Access *A : Plan.Irregular)
            line(4, "irregular " + spell(A->Source));
        for (const CallUse &Use : Plan.N->Calls)
            if (Plan.LocalCalls.count(Use.Call))
                line(4, "call " + spell(Use.Call) + " through views");
        node(Plan.Body, 4);
        if (!Plan.Alone.Children.empty()) {
            line(3, "where it is not divided");
            node(Plan.Alone, 4);
        }
    }

    void inspection(const Kernel &Plan) {
        for (const Loop &L : Plan.N->Loops)
            if (Plan.Inspected->Code.Skimmed.count(L.Statement))
                line(4, "inspect only the ends of " + L.Head.Index->getName().str());
        line(4, !readsSlots(Plan)                   ? "execute on windows"
                : Plan.Inspected->HasDirectExecutor ? "execute on windows, or by slots"
                                                    : "execute by slots");
    }

    std::string clauses(const char *Kind, const std::optional<Clauses> &Own) const {
        std::string Result = Own ? Kind : "";
        for (const VarDecl *Variable : Own ? Own->Privates : std::vector<const VarDecl *>())
            Result += " private(" + Variable->getName().str() + ")";
        for (const Reduction &R : Own ? ArrayRef(Own->Reductions) : ArrayRef<Reduction>())
            Result += " reduction(" + spell(R.Item) + ")";
        return Result;
    }

    std::string header(const Node &N) const {
        if (!N.Over)
            return "for " + nameOf(*N.Of);
        if (N.Over->Counter.empty())
            return "while " + spell(N.Over->Bound);
        return "for " + (N.Of && nameOf(*N.Of) != N.Over->Counter ? nameOf(*N.Of) + " by " : "") +
               N.Over->Counter + (N.Over->First.empty() ? "" : " = " + spell(N.Over->First)) + " " +
               BinaryOperator::getOpcodeStr(N.Over->Relation).str() + " " + spell(N.Over->Bound) +
               (N.Over->Step.is("1") || N.Over->Step.empty() ? "" : " step " + spell(N.Over->Step));
    }

    /// Each of the statement's expressions, with the trees of its loops between them.
    void statement(const Node &N, const Stmt *S, unsigned Depth) {
        const auto Child = llvm::find_if(N.Children, [&](const Node &Each) { return Each.Replaces == S; });
        if (Child != N.Children.end())
            return node(*Child, Depth);
        if (isa<Expr>(S) && !isFiller(S))
            return line(Depth, (isa<DeclStmt>(U.parentOf(S)) ? "initialize to " : "") + spell(cast<Expr>(S)));
        if (isa<IfStmt, SwitchStmt, WhileStmt, DoStmt>(S))
            line(Depth++, StringRef(S->getStmtClassName()).drop_back(4).lower());
        for (const Stmt *Part : isFiller(S) ? SmallVector<const Stmt *, 4>() : evaluatedChildren(S))
            statement(N, Part, Depth);
    }

    void node(const Node &N, unsigned Depth) {
        std::set<std::string> Replaced;
        for (const auto &[E, With] : N.Replaced)
            Replaced.insert("with " + spell(With) + " for " + spell(E));
        llvm::for_each(Replaced, [&](const std::string &Each) { line(Depth, Each); });
        if (N.Kind == Node::Statement)
            return statement(N, N.Source, Depth);
        if (N.Kind == Node::For || N.Kind == Node::Blocks)
            line(Depth++, (N.Kind == Node::For ? header(N) : "for each block") +
                              clauses(", threads", N.Threads) + clauses(", simd", N.Simd) +
                              (N.Unrolled ? ", unrolled" : ""));
        else if (N.Kind == Node::Let)
            line(Depth, "let " + N.Name + (N.Value.empty() ? "" : " = " + spell(N.Value)));
        else if (N.Kind != Node::Block)
            line(N.Kind == Node::If ? Depth++ : Depth, (N.Kind == Node::If        ? "if "
                                                        : N.Kind == Node::Reserve ? "reserve "
                                                                                  : "") +
                                                           spell(N.Value));
        for (const Node &Child : N.Children)
            node(Child, Depth);
    }

    const Unit &U;
    const Module &M;
    std::string Text;
};

} // namespace

std::string dump(const Unit &U, const Module &M) { return Dumper(U, M).run(); }

} // namespace hpf
