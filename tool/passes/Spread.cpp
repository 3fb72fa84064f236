// Makes the tree of a loop whose iterations go side by side.
#include "passes/Lanes.h"

using namespace clang;

namespace hpf {

namespace {

class Spreader {
public:
    Spreader(const Kernel &Plan, const Node &Around, const Lanes &Group)
        : Plan(Plan), U(Plan.N->U), Around(Around), Group(Group) {}

    Node run() {
        std::vector<Node> Parts, Clears;
        const Range Over = Around.range();
        // With the narrowing inside the choice, GCC sees that there is a lane, and jams the loop around the
        // lanes.
        const int Beyond = static_cast<int>(Over.Relation == BO_LE) - static_cast<int>(Group.SparesLast);
        const Phrase Left =
            phrase("(hpf_index){0} - (hpf_index)hpf_lead{1}", {Over.Bound, Beyond > 0   ? " + 1"
                                                                           : Beyond < 0 ? " - 1"
                                                                                        : ""});
        for (const VarDecl *Variable : Group.Variables) {
            Parts.push_back(
                let(typeOf(Variable), forEachLane(arrayOf(Variable)), Group.isWide() ? Phrase() : "{0}"));
            Clears.push_back(action(arrayOf(Variable) + "[hpf_lane] = 0"));
            if (!U.isDeclaredWithin(Variable, Around.Source))
                Visible.push_back(Variable);
        }
        if (Group.isWide())
            Parts.push_back(action(phrase("hpf_width = {1} < {0} ? (int)({1}) : {0}", {Group.Count, Left})));
        if (Group.isWide() && !Clears.empty())
            Parts.push_back(eachLane(block(std::move(Clears))));
        addStatements(statementIn(Around), Parts);
        const int Fewest = (Group.isWide() ? VectorLanes : Group.Count) + static_cast<int>(Group.SparesLast);
        Node Result = inGroups(Around, "hpf_lead", Fewest, width(), block(std::move(Parts)));
        if (Group.isWide())
            Result.Children.insert(Result.Children.begin(), let("int", "hpf_width"));
        return Result;
    }

private:
    Phrase width() const { return Group.isWide() ? Phrase("hpf_width") : Group.Count; }
    std::string forEachLane(const std::string &Array) const {
        return Array + "[" + std::to_string(Group.Count) + "]";
    }
    static std::string arrayOf(const VarDecl *Variable) { return "hpf_lanes_" + Variable->getName().str(); }

    std::string typeOf(const VarDecl *Variable) const {
        const QualType Type = Variable->getType().getUnqualifiedType();
        return Type->isArithmeticType()
                   ? builtinName(Type)
                   : "__typeof__(" + Type.getAsString(U.Context.getPrintingPolicy()) + ")";
    }

    Node eachLane(Node Body) const { return loop({"int", "hpf_lane", 0, width()}, std::move(Body)); }

    /// A block that declares the lane's index and those of its variables that are in scope.
    Node entered(ArrayRef<Node> Inside, const Phrase &Lane = "hpf_lane") const {
        const Range Over = Around.range();
        const std::string Type = Over.Type.empty() ? indexType(*Around.Of) : Over.Type;
        Node Result =
            block({let("const " + Type, Over.Counter, phrase("({0})(hpf_lead + {1})", {Type, Lane}))});
        if (Around.body().Kind == Node::Block)
            llvm::append_range(Result.Children, llvm::drop_end(Around.body().Children));
        for (const VarDecl *Variable : Visible)
            Result.Children.push_back(let(typeOf(Variable), Variable->getName().str(),
                                          phrase("{0}[{1}]", {arrayOf(Variable), Lane})));
        // Their declarations may hide the lane's.
        if (llvm::any_of(Inside, [](const Node &Each) { return isa_and_nonnull<DeclStmt>(Each.Source); }))
            Result.Children.push_back(block(Inside.vec()));
        else
            llvm::append_range(Result.Children, Inside);
        return Result;
    }

    Node inLane(ArrayRef<const Stmt *> Statements, const Node &Whole) {
        Node Result = entered({});
        for (const Stmt *S : Statements) {
            Result.Children.push_back(Whole.part(U, S));
            llvm::copy_if(Group.Variables, std::back_inserter(Visible),
                          [&](const VarDecl *V) { return U.declarationOf(V) == S; });
        }
        for (const VarDecl *Variable : Visible)
            if (llvm::any_of(Statements, [&](const Stmt *S) {
                    return changes(S, Variable) || U.declarationOf(Variable) == S;
                }))
                Result.Children.push_back(
                    action(phrase("{0}[hpf_lane] = {1}", {arrayOf(Variable), Variable->getName()})));
        return Result;
    }

    void addStatements(const Node &Body, std::vector<Node> &To) {
        const size_t Outside = Visible.size();
        const std::vector<const Stmt *> Statements = statementsOf(Plan, Body.Source);
        for (ArrayRef<const Stmt *> Rest = Statements; !Rest.empty();) {
            const ArrayRef<const Stmt *> Alone =
                Rest.take_until([&](const Stmt *S) { return Group.Loops.count(S); });
            To.push_back(Alone.empty() ? together(Group.Loops.at(Rest[0])) : eachLane(inLane(Alone, Body)));
            Rest = Rest.drop_front(std::max<size_t>(Alone.size(), 1));
        }
        Visible.resize(Outside);
    }

    Node together(const SharedLoop &Shared) {
        if (Shared.Kind == SharedLoop::Jammed)
            return jammed(Shared, *Shared.Tree, false);
        Node Result = *Shared.Tree;
        Result.Over = Result.range();
        Result.Simd.reset();
        if (Shared.Kind != SharedLoop::Around)
            return innermost(Shared, std::move(Result));
        std::vector<Node> Parts;
        addStatements(Shared.Tree->body(), Parts);
        Result.body() = block(std::move(Parts));
        return Result;
    }

    /// Declares the first and the last index of a loop in the first lane and in the last, as `hpf_ends`.
    /// Those of the other lanes lie between.
    void findEnds(const Node &For, std::vector<Node> &To) const {
        const Loop &L = *For.Of;
        const char *Back = L.limit() == L.Bound ? "" : L.direction() > 0 ? " - 1" : " + 1";
        To.push_back(let("hpf_index", "hpf_ends[4]"));
        for (const int End : {0, 1})
            To.push_back(entered(
                {action(phrase("hpf_ends[{0}] = (hpf_index)({1}){2}", {End, indexType(L), L.Head.First})),
                 action(phrase("hpf_ends[{0}] = (hpf_index){1}{2}", {2 + End, L.Head.Bound, Back}))},
                End ? phrase("({0} - 1)", {width()}) : 0));
    }

    /// Of the lanes' first indices, or of their last.
    static Phrase extremeEnd(bool OfLast, bool IsGreatest) {
        const int At = OfLast ? 2 : 0;
        return phrase("(hpf_ends[{0}] {2} hpf_ends[{1}] ? hpf_ends[{0}] : hpf_ends[{1}])",
                      {At, At + 1, IsGreatest ? ">" : "<"});
    }

    /// Narrows the loop over the lanes to those whose ranges hold the index.
    void keepBusyLanes(const Loop &L, Range &Over, std::vector<Node> &To) const {
        const Loop &Outer = *Around.Of;
        To.push_back(let("hpf_index", "hpf_low", 0));
        To.push_back(let("hpf_index", "hpf_high", width()));
        for (const int Side : {0, 1}) {
            // A lane is busy if `Slack + Slope * lane` is not negative.
            const int64_t Sign = Side == 0 ? -L.direction() : L.direction();
            const int64_t Slope = (Side == 0 ? L.First : L.Bound)
                                      .coefficient(Outer.Index.loneAtom())
                                      .value_or(0)
                                      .constantTerm() *
                                  Outer.Step.constantTerm() * Sign;
            const Phrase Slack =
                phrase(Sign > 0 ? "(hpf_ends[{0}] - hpf_at)" : "(hpf_at - hpf_ends[{0}])", {2 * Side});
            if (Slope != 0)
                To.push_back(action(phrase(Slope > 0 ? "hpf_low = -{0} > hpf_low ? -{0} : hpf_low"
                                                     : "hpf_high = {0} < hpf_high ? {0} + 1 : hpf_high",
                                           {Slack})));
        }
        Over.First = "(int)hpf_low";
        Over.Bound = "(int)hpf_high";
    }

    /// Runs the loop over all indices that any lane has, and each lane only for its own.
    void overHull(Node &Inner, Node &Each, std::vector<Node> &Trip) const {
        const Loop &L = *Inner.Of;
        const bool Rises = L.direction() > 0;
        Inner.Over = {
            "hpf_index",          "hpf_at", extremeEnd(false, !Rises), extremeEnd(true, Rises), L.direction(),
            Rises ? BO_LE : BO_GE};
        Trip.push_back(let("const " + indexType(L), L.Head.Index->getName().str(),
                           phrase("({0})hpf_at", {indexType(L)})));
        if (Group.isWide())
            return keepBusyLanes(L, *Each.Over, Trip);
        std::vector<Node> &Own = Each.body().Children;
        const auto Start = llvm::find_if(Own, [](const Node &N) { return N.Kind != Node::Let; });
        const Phrase IsBusy = phrase("hpf_at {0} (hpf_index)({1}){2} && hpf_at {3} (hpf_index){4}",
                                     {Rises ? ">=" : "<=", indexType(L), L.Head.First,
                                      BinaryOperator::getOpcodeStr(L.Head.Relation), L.Head.Bound});
        Node Busy = when(IsBusy, block({Start, Own.end()}));
        Own.erase(Start, Own.end());
        Own.push_back(std::move(Busy));
    }

    /// Has `Own` stand for the element in the node, and adds its load and its store to their lists.
    static void hold(const HeldElement &Element, const std::string &Own, Node &In, std::vector<Node> &Loads,
                     std::vector<Node> &Stores) {
        Loads.push_back(action(phrase("{0} = {1}", {Own, Element.Loaded})));
        if (Element.Stored)
            Stores.push_back(action(phrase("{1} = {0}", {Own, Element.Stored})));
        for (const Expr *Use : Element.Uses)
            In.Replaced[Use] = Own;
    }

    Node innermost(const SharedLoop &Shared, Node Inner) {
        const Node &Written = *Shared.Tree;
        Node Each = eachLane(inLane(Written.Of->For->getBody(), Written.body()));
        Each.Simd = Shared.Simd;
        Each.Unrolled = Shared.Kind == SharedLoop::Unrolled ? Group.Count : 0;
        std::vector<Node> Parts, Loads, Stores, Trip, CellLoads, CellStores;
        for (const auto &[Number, Element] : llvm::enumerate(Shared.Held)) {
            const std::string Name = "hpf_loaded" + std::to_string(Number);
            Parts.push_back(let(builtinName(Element.Loaded->getType()), forEachLane(Name)));
            hold(Element, Name + "[hpf_lane]", Inner, Loads, Stores);
        }
        for (const auto &[Number, Element] : llvm::enumerate(Shared.Cells)) {
            Trip.push_back(
                let(builtinName(Element.Loaded->getType()), "hpf_common" + std::to_string(Number)));
            hold(Element, Trip.back().Name, Each, CellLoads, CellStores);
        }
        if (Shared.isRagged()) {
            findEnds(Written, Parts);
            overHull(Inner, Each, Trip);
        }
        llvm::append_range(Trip, CellLoads);
        Trip.push_back(std::move(Each));
        llvm::append_range(Trip, CellStores);
        Inner.body() = Trip.size() == 1 ? Trip[0] : block(std::move(Trip));
        // An element need not exist for a lane that has no trips.
        auto addForLanes = [&](const std::vector<Node> &Own) {
            if (!Own.empty())
                Parts.push_back(eachLane(Shared.isRagged() ? entered(when(hasTrips(Written), block(Own)))
                                                           : entered(Own)));
        };
        addForLanes(Loads);
        Parts.push_back(std::move(Inner));
        addForLanes(Stores);
        if (Parts.size() == 1)
            return Parts[0];
        return Shared.isRagged() ? block(std::move(Parts)) : when(hasTrips(Written), block(std::move(Parts)));
    }

    /// The lanes share what their ranges have in common, and then each runs what is left of its own.
    Node jammedRagged(const SharedLoop &Shared, const Node &Vector, Node Common) const {
        const Loop &L = *Vector.Of;
        const std::string Type = indexType(L);
        const Range Over = Vector.range();
        std::vector<Node> Parts;
        findEnds(Vector, Parts);
        Parts.insert(Parts.begin(), {let(Type, "hpf_begin"), let(Type, "hpf_stop")});
        Parts.push_back(action(phrase("hpf_begin = ({0}){1}", {Type, extremeEnd(false, true)})));
        Parts.push_back(action(phrase("hpf_stop = {1} < (hpf_index)hpf_begin ? hpf_begin : ({0})({1} + 1)",
                                      {Type, extremeEnd(true, false)})));
        Common.Over = {Over.Type, Over.Counter, "hpf_begin", "hpf_stop"};
        Parts.push_back(std::move(Common));
        Node Rest = Vector;
        Rest.Simd.reset();
        if (Shared.FirstMoves) {
            const Phrase End =
                phrase("(hpf_index){0}{1}", {Over.Bound, Over.Relation == BO_LE ? " + 1" : ""});
            Rest.Over = {
                Over.Type, Over.Counter, Over.First,
                phrase("({0})({1} < (hpf_index)hpf_begin ? {1} : (hpf_index)hpf_begin)", {Type, End})};
            Parts.push_back(eachLane(entered(Rest)));
        }
        if (Shared.BoundMoves) {
            Rest.Over = {Over.Type, Over.Counter, "hpf_stop", Over.Bound, 1, Over.Relation};
            Parts.push_back(eachLane(entered(Rest)));
        }
        return block(std::move(Parts));
    }

    /// All lanes share the loops of a jammed tree, and the variables that step them. In its vector loop they
    /// are unrolled, each with its own `hpf_held`. Their stores then follow all loads, which the independence
    /// of the lanes allows.
    Node jammed(const SharedLoop &Shared, const Node &Tree, bool IsInVector) const {
        if (Tree.Kind == Node::For) {
            Node Result = Tree;
            if (Result.Simd)
                Result.Simd->Privates.clear();
            Result.body() = jammed(Shared, block({Tree.body()}), IsInVector || Tree.Simd);
            return Tree.Simd && Shared.isRagged() ? jammedRagged(Shared, Tree, std::move(Result)) : Result;
        }
        if (Tree.Children.size() == 1 && Tree.body().Kind == Node::Block)
            return jammed(Shared, Tree.body(), IsInVector);
        std::vector<Node> Parts;
        for (ArrayRef<Node> Rest = Tree.Children; !Rest.empty();) {
            const ArrayRef<Node> Own = Rest.take_while(
                [](const Node &N) { return N.Kind == Node::Statement || N.Kind == Node::Action; });
            if (!Own.empty() && !IsInVector) {
                Parts.push_back(eachLane(entered(Own)));
            } else if (!Own.empty()) {
                unrolled(Own, Parts);
            } else if (Rest[0].Name == "hpf_held") {
                for (int Lane = 0; Lane < Group.Count; ++Lane)
                    Parts.push_back(let(Rest[0].Type, Rest[0].Name + std::to_string(Lane)));
                unrolled(action(phrase("hpf_held = {0}", {Rest[0].Value})), Parts);
            } else {
                Parts.push_back(Rest[0].Kind == Node::For ? jammed(Shared, Rest[0], IsInVector) : Rest[0]);
            }
            Rest = Rest.drop_front(std::max<size_t>(Own.size(), 1));
        }
        return block(std::move(Parts));
    }

    void unrolled(ArrayRef<Node> Own, std::vector<Node> &To) const {
        for (int Lane = 0; Lane < Group.Count; ++Lane) {
            To.push_back(entered(Own, Lane));
            To.back().rename("hpf_held", "hpf_held" + std::to_string(Lane));
        }
    }

    const Kernel &Plan;
    const Unit &U;
    const Node &Around;
    const Lanes &Group;
    std::vector<const VarDecl *> Visible;
};

} // namespace

Node spread(const Kernel &Plan, const Node &Around, const Lanes &Group) {
    return Spreader(Plan, Around, Group).run();
}

} // namespace hpf
