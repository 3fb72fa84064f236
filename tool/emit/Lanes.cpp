#include "emit/Lanes.h"
#include "emit/Loops.h"
#include "passes/Lanes.h"

using namespace clang;

namespace hpf {
namespace {

std::string widthOf(const LanePlan &Lanes) {
    return Lanes.isWide() ? "hpf_width" : std::to_string(Lanes.Count);
}

/// Opens the loop over groups. `Left` counts the iterations from the group's first one on.
void openGroups(const LanePlan &Lanes, const std::string &Test, StringRef Counter, const std::string &Left,
                Code &To) {
    if (Lanes.isWide())
        To.line("int hpf_width;");
    To.open(format("for (; {0}; {1} += {2})", Test, Counter, widthOf(Lanes)));
    if (Lanes.isWide())
        To.line(format("hpf_width = {0} < {1} ? (int)({0}) : {1};", Left, Lanes.Count));
}

/// Every stretch of code is a block that declares its lane's index and variables, from arrays that keep them.
class LaneWriter {
public:
    /// `Index` declares the loop's index for the lane `hpf_lane`.
    LaneWriter(Rewriter &R, HeldValues &Held, const LoopPlan &Plan, const Loop &Outer, std::string Index,
               Code &To)
        : R(R), Held(Held), Plan(Plan), Lanes(*Plan.Lanes.at(Outer.For)), Outer(Outer),
          Index(std::move(Index)), To(To) {}

    void run() {
        To.directive("#pragma GCC diagnostic ignored \"-Wdeclaration-after-statement\"");
        To.line("int hpf_lane;");
        for (const VarDecl *Variable : Lanes.Variables) {
            To.line(format("{0} hpf_lanes_{1}[{2}];", typeOf(Variable), Variable->getName(), Lanes.Count));
            To.line(format("{0} hpf_lanes_{1}[hpf_lane] = 0;", eachLane(), Variable->getName()));
            if (!R.U.isDeclaredWithin(Variable, Outer.For))
                Visible.push_back(Variable);
        }
        for (ArrayRef<const Stmt *> Rest = Lanes.Statements; !Rest.empty();) {
            ArrayRef<const Stmt *> Alone =
                Rest.take_until([&](const Stmt *S) { return Lanes.Loops.count(S); });
            if (!Alone.empty())
                oneByOne(Alone);
            else if (const LanePlan::Shared &Together = Lanes.Loops.at(Rest[0]);
                     Plan.Jams.count(Together.L->For))
                jammed(*Together.L);
            else
                vector(Together);
            Rest = Rest.drop_front(std::max<size_t>(Alone.size(), 1));
        }
    }

private:
    std::string typeOf(const VarDecl *Variable) const {
        QualType Type = Variable->getType();
        if (Type->isArithmeticType())
            Type = Type.getCanonicalType();
        return "__typeof__(" + Type.getUnqualifiedType().getAsString(R.U.Context.getPrintingPolicy()) + ")";
    }

    std::string entry() const {
        std::string Text = Index;
        for (const VarDecl *Variable : Visible)
            Text += format(" {0} {1} = hpf_lanes_{1}[hpf_lane];", typeOf(Variable), Variable->getName());
        return Text;
    }

    std::string eachLane() const {
        return format("for (hpf_lane = 0; hpf_lane < {0}; hpf_lane++)", widthOf(Lanes));
    }

    void openLanes() {
        To.open(eachLane());
        To.line(entry());
        To.open("");
    }

    void closeLanes(ArrayRef<const Stmt *> Statements) {
        for (const VarDecl *Variable : Visible)
            if (llvm::any_of(Statements, [&](const Stmt *S) {
                    return changes(S, Variable) || R.U.declarationOf(Variable) == S;
                }))
                To.line(format("hpf_lanes_{0}[hpf_lane] = {0};", Variable->getName()));
        To.close();
        To.close();
    }

    void statement(const Stmt *S) { To.raw(R.Out.Print.lineDirective(S->getBeginLoc()) + R.asStatement(S)); }

    void oneByOne(ArrayRef<const Stmt *> Statements) {
        openLanes();
        for (const Stmt *S : Statements) {
            statement(S);
            for (const VarDecl *Variable : Lanes.Variables)
                if (R.U.declarationOf(Variable) == S)
                    Visible.push_back(Variable);
        }
        closeLanes(Statements);
    }

    /// Opens the loop, with an index of its own.
    void openLoop(const Loop &L, const std::string &First, bool IsVector = false) {
        To.open("");
        To.line(format("{0} {1};", indexType(L), L.Head.Index->getName()));
        if (IsVector)
            To.directive(ompPragma(R.U, "simd"));
        To.open(format("for ({0} = {1}; {2}; {3})", L.Head.Index->getName(), First, R.text(L.For->getCond()),
                       R.text(L.For->getInc())));
    }

    void closeLoop() {
        To.close();
        To.close();
    }

    void vector(const LanePlan::Shared &Together) {
        const Loop &L = *Together.L;
        To.open(format("if (({0}){1} {2} {3})", indexType(L), grouped(R.text(L.Head.First)),
                       BinaryOperator::getOpcodeStr(L.Head.Relation), grouped(R.text(L.Head.Bound))));
        for (auto [Number, Load] : llvm::enumerate(Together.Hoisted)) {
            QualType Type = Load->getType().getCanonicalType().getUnqualifiedType();
            To.line(format("{0} hpf_loaded{1}[{2}];", Type->isEnumeralType() ? "int" : Type.getAsString(),
                           Number, Lanes.Count));
            openLanes();
            To.line(format("hpf_loaded{0}[hpf_lane] = {1};", Number, R.text(Load)));
            closeLanes({});
            Held[Load] = format("hpf_loaded{0}[hpf_lane]", Number);
        }
        openLoop(L, R.text(L.Head.First));
        To.directive(ompPragma(R.U, "simd"));
        openLanes();
        statement(L.For->getBody());
        closeLanes(L.For->getBody());
        closeLoop();
        To.close();
        Held.clear();
    }

    std::string inLane(int Lane, const std::string &Text) const {
        return format("{{ const int hpf_lane = {0}; {1} {2} }", Lane, entry(), Text);
    }

    /// Each pass of the inner loop holds one element for each lane, through several trips of the outer one.
    void jammed(const Loop &L) {
        const JamPlan &Jam = Plan.Jams.at(L.For);
        const Expr *Element = storedBy(Jam.Update);
        std::string Stored = R.text(Element), Relation = BinaryOperator::getOpcodeStr(L.Head.Relation).str(),
                    Bound = grouped(R.text(L.Head.Bound));
        QualType Type = Element->getType().getCanonicalType().getUnqualifiedType();
        To.open("");
        To.line(format("{0} hpf_group = {1};", indexType(L), R.text(L.Head.First)));
        To.open(format(
            "for (; hpf_group {0} {1} && (hpf_index)hpf_group + {2} {0} (hpf_index){1}; hpf_group += {3})",
            Relation, Bound, JamPlan::Factor - 1, JamPlan::Factor));
        openLoop(*Jam.Inner, R.text(Jam.Inner->Head.First), true);
        for (int Lane = 0; Lane < Lanes.Count; ++Lane)
            To.line(format("{0} hpf_held{1};", Type->isEnumeralType() ? "int" : Type.getAsString(), Lane));
        for (int Lane = 0; Lane < Lanes.Count; ++Lane)
            To.line(inLane(Lane, format("hpf_held{0} = {1};", Lane, Stored)));
        for (int Trip = 0; Trip < JamPlan::Factor; ++Trip) {
            for (int Lane = 0; Lane < Lanes.Count; ++Lane) {
                for (const Expr *Use : Jam.Uses)
                    Held[Use] = format("hpf_held{0}", Lane);
                To.line(inLane(Lane, format("{{ const {0} {1} = hpf_group + {2}; {3}; }", indexType(L),
                                            L.Head.Index->getName(), Trip, R.text(Jam.Update))));
            }
        }
        Held.clear();
        for (int Lane = 0; Lane < Lanes.Count; ++Lane)
            To.line(inLane(Lane, format("{0} = hpf_held{1};", Stored, Lane)));
        closeLoop();
        To.close();
        openLoop(L, "hpf_group");
        openLanes();
        statement(L.For->getBody());
        closeLanes({});
        closeLoop();
        To.close();
    }

    Rewriter &R;
    HeldValues &Held;
    const LoopPlan &Plan;
    const LanePlan &Lanes;
    const Loop &Outer;
    std::string Index;
    Code &To;
    std::vector<const VarDecl *> Visible;
};

} // namespace

void emitLanesOfLevel(Rewriter &Body, HeldValues &Held, const LoopPlan &Plan, const Level &Of, Code &To) {
    const Loop &L = *Of.L;
    const LanePlan &Lanes = *Plan.Lanes.at(L.For);
    const char *Trip = Body.U.Context.getTypeSize(L.Head.Index->getType()) > 32 ? "hpf_index" : "int";
    std::string Step = Of.IsDense && L.Step == 1 ? "1" : format("({0})hpf_now->hpf_step[{1}]", Trip, L.Depth);
    To.line(format("{0} hpf_done = 0;", Trip));
    To.line(format("const {0} hpf_lane_step = {1}, hpf_lane_trips = ({0})hpf_now->hpf_trips[{2}];", Trip,
                   Step, L.Depth));
    openGroups(Lanes, format("hpf_done + {0} <= hpf_lane_trips", Lanes.fewest()), "hpf_done",
               "hpf_lane_trips - hpf_done", To);
    LaneWriter(
        Body, Held, Plan, L,
        format("const {0} hpf_t{1} = hpf_done + hpf_lane; const {2} {3} = ({2})(hpf_first{1} + hpf_t{1} * "
               "hpf_lane_step);",
               Trip, L.Depth, indexType(L), L.Head.Index->getName()),
        To)
        .run();
    To.close();
}

std::string emitLanesOfLoop(Rewriter &Body, HeldValues &Held, const LoopPlan &Plan, const Loop &L,
                            const std::string &Rest, unsigned Indent) {
    const LanePlan &Lanes = *Plan.Lanes.at(L.For);
    StringRef Name = L.Head.Index->getName(), Relation = BinaryOperator::getOpcodeStr(L.Head.Relation);
    std::string Bound = grouped(Body.text(L.Head.Bound));
    Code To(Indent);
    To.line(format("{0} hpf_lead = {1}, {2};", indexType(L), Body.text(L.Head.First), Name));
    openGroups(
        Lanes,
        format("hpf_lead {0} {1} && (hpf_index)hpf_lead + {2} {0} (hpf_index){1}", Relation, Bound,
               Lanes.fewest() - 1),
        "hpf_lead",
        format("(hpf_index){0} - (hpf_index)hpf_lead{1}", Bound, L.Head.Relation == BO_LE ? " + 1" : ""), To);
    LaneWriter(Body, Held, Plan, L, format("const {0} {1} = ({0})(hpf_lead + hpf_lane);", indexType(L), Name),
               To)
        .run();
    To.close();
    To.raw(Body.Out.Print.lineDirective(L.For->getForLoc()) +
           format("for ({0} = hpf_lead; {0} {1} {2}; {0}++)", Name, Relation, Bound) + Rest);
    To.close();
    return "{" + To.Text;
}

std::string emitVectorRoot(Rewriter &Body, const CallExpr *Call) {
    const char *Declaration = "HPF_ROOTS_WITHOUT_ERRNO ";
    if (!StringRef(Body.Out.Ahead).contains(Declaration))
        Body.Out.Ahead += Declaration;
    return format("HPF_SQUARE_ROOT({0}, __builtin_{1}, {2})", Call->getDirectCallee()->getName(),
                  libraryName(Call->getDirectCallee()), Body.text(Call->getArg(0)));
}

} // namespace hpf
