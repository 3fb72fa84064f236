// Prints what creates and maps arrays: declarations, allocations and directives.
#include "instrument/Arrays.h"
#include "instrument/Parts.h"
#include "program/Members.h"

using namespace clang;

namespace hpf {

/// The mapping with which an array starts out at this token.
static std::string initialMapping(Output &Out, const Mapping &M, bool Pending, unsigned Position,
                                  const std::string &Subject, const std::string &Self = "") {
    bool KnowsShape = !Pending || M.Form == Mapping::Template || Out.P.Sites.isVisible(M.Shape, Position);
    return mappingText(Out, {&M, Pending ? Clause() : M.Layout, KnowsShape, Subject, Self});
}

static std::string fullMapping(Output &Out, const Mapping &M) {
    return mappingText(Out,
                       {&M, M.Layout, true, M.Form == Mapping::Array ? declaredText(Out.P, M) : M.Name, ""});
}

std::string mappingAt(Rewriter &R, const RouteEnd &End, const Stmt *At, bool IsPending) {
    const Mapping &M = *End.Map;
    if (M.Layout.D->atFileScope())
        return "hpf_mapping_of_" + M.Name + "()";
    std::string Subject = M.Name, Self;
    if (End.Member) {
        Subject = grouped(R.verbatim(End.Member));
        Self = grouped(R.text(End.Member->getBase())) + (End.Member->isArrow() ? "->" : ".");
    } else if (isa<FieldDecl>(M.Decl)) {
        Subject = "*(__typeof__(" + M.Decl->getType().getAsString(R.U.Context.getPrintingPolicy()) + ") *)0";
    }
    return initialMapping(R.Out, M, IsPending, R.U.Log.position(At->getBeginLoc()), Subject, Self);
}

static const char *stateOf(const Output &Out, const Mapping &Array) {
    return Array.variable()->getAnyInitializer() && hasImage(Out.P, Array) ? "HPF_INITIALIZED"
                                                                           : "HPF_UNINITIALIZED";
}

/// A static pointer is initialized before any array is mapped, so it points into a placeholder.
static std::optional<std::string> relocation(const Output &Out, const VarDecl *Variable) {
    const Unit &U = Out.U;
    if (!U.Opts.Model.Processes || !Variable->hasGlobalStorage() || !holdsPointer(Variable->getType()))
        return std::nullopt;
    std::vector<std::string> Calls;
    std::set<const Mapping *> Named;
    forEachPart(Variable->getInit(), [&](const Stmt *S) {
        const Mapping *Array = isa<DeclRefExpr>(S) ? Out.P.Maps.arrayOf(variableOf(cast<Expr>(S))) : nullptr;
        if (Array && Named.insert(Array).second)
            Calls.push_back(format("hpf_relocate(&{0}, sizeof {0}, {1}, &hpf_a_{2})", Variable->getName(),
                                   placeholderText(Out.P, *Array), Array->Name));
    });
    if (Calls.empty())
        return std::nullopt;
    auto namesArray = [&](const Stmt *S) {
        return isa<DeclRefExpr>(S) && Out.P.Maps.arrayOf(variableOf(cast<Expr>(S)));
    };
    if (const Stmt *Literal = findPart(Variable->getInit(), [&](const Stmt *S) {
            return isa<CompoundLiteralExpr>(S) && !(U.parentOf(S) && loadedBy(U.parentOf(S))) &&
                   anyPart(S, namesArray);
        }))
        U.Report.error(Literal->getSourceRange(),
                       "a static compound literal cannot point into a mapped array; make it a variable");
    if (Variable->getType().isConstant(U.Context))
        U.Report.error(Variable->getLocation(),
                       "a static constant cannot point into a mapped array; remove 'const' from " +
                           quoted(Variable->getName()));
    return llvm::join(Calls, ", ");
}

/// The comma or semicolon that ends a declarator.
static unsigned separatorAfter(const TokenLog &Log, const VarDecl *Variable) {
    unsigned At = Log.position(Variable->getEndLoc()) + 1;
    for (int Depth = 0; Depth > 0 || !Log[At].Tok.isOneOf(tok::comma, tok::semi); ++At)
        Depth +=
            static_cast<int>(Log[At].Tok.is(tok::l_paren)) - static_cast<int>(Log[At].Tok.is(tok::r_paren));
    return At;
}

void declareArrays(const Rewriter &R, const DeclStmt *Declaration, Replacements &Edits) {
    Output &Out = R.Out;
    const TokenLog &Log = Out.U.Log;
    std::string After;
    for (const Decl *Member : Declaration->decls()) {
        const auto *Variable = dyn_cast<VarDecl>(Member);
        if (!Variable || Variable->hasExternalStorage())
            continue;
        if (std::optional<std::string> Statement = relocation(Out, Variable))
            After += format("; HPF_DO({0}, {1})", Variable->getName(), *Statement);
        const std::string Handle = "hpf_m_" + Variable->getName().str();
        const bool IsStatic = Variable->isStaticLocal();
        const std::optional<std::string> Members =
            R.IsAsWritten || R.IsInLoop ? std::nullopt
                                        : createMembers(Out, Variable, IsStatic ? "0" : "(void *)&" + Handle);
        if (Members && IsStatic)
            After += format("; HPF_DO({0}, {1})", Handle, *Members);
        else if (const unsigned End = Members ? separatorAfter(Log, Variable) : 0)
            Edits.push_back(
                {{End, End},
                 format(", *{0} HPF_OWNS_MEMBERS = (hpf_members_end((void *)&{0}), {1})", Handle, *Members)});
        const Mapping *M = Out.P.Maps.arrayOf(Variable);
        if (!M)
            continue;
        std::string How = initialMapping(Out, *M, Out.P.Sites.isPending(*M),
                                         Log.position(Variable->getLocation()), declaredText(Out.P, *M));
        unsigned End = separatorAfter(Log, Variable);
        if (Variable->isStaticLocal())
            After += format("; HPF_STATIC({0}, {1}, {2})", M->Name, stateOf(Out, *M), How);
        else
            Edits.push_back({{End, End},
                             format("{0}, HPF_AUTOMATIC({1}, {2}, {3})",
                                    Variable->getInit() || hasImage(Out.P, *M) ? "" : " = 0", M->Name,
                                    stateOf(Out, *M), How)});
    }
    if (unsigned End = Log.position(Declaration->getEndLoc()); !After.empty())
        Edits.push_back({{End, End}, After});
}

namespace {

class DirectiveWriter {
public:
    DirectiveWriter(Output &Out, const Directive &D) : Out(Out), D(D) {}

    std::string run() {
        std::string Spelling = StringRef(D.Spelling).trim().str();
        for (size_t At = 0; (At = Spelling.find_first_of("*/", At)) != std::string::npos; ++At)
            if (StringRef Pair = StringRef(Spelling).substr(At, 2); Pair == "*/" || Pair == "/*")
                Spelling.insert(At + 1, " ");
        Text = "/* hpf " + Spelling + " */";
        for (const Mapping &M : Out.P.Maps.all())
            if (M.Form >= Mapping::Template ? M.Shape.D == &D : M.Last == &D && M.Layout)
                D.atFileScope() ? describeAtFileScope(M) : create(M);
        for (const Mapping &M : Out.P.Maps.all())
            if (M.Last == &D && D.Block && M.Layout && Out.P.Sites.isPending(M))
                perform(
                    format("hpf_map({0}, {1})", fullMapping(Out, M), addressText(Out, D, M.Layout.E->Id)));
        for (const Mapping &M : Out.P.Maps.all())
            if (M.Last == &D && Out.P.Sites.isOrderedEarly(M))
                perform(format("hpf_complete({0}, {1}, 0)", fullMapping(Out, M), M.Name));
        for (Clause C : Out.P.Maps.remaps())
            if (C.D == &D)
                perform(format("hpf_remap({0}, {1})", mappingText(Out, {nullptr, C, true, "", ""}),
                               addressText(Out, D, C.E->Id)));
        return (Out.U.Log[D.Tokens.Begin].Tok.is(tok::semi) ? "; " : "") + Text;
    }

private:
    void perform(const std::string &Statement) {
        Text += D.FollowsStatement ? " " + Statement + ";"
                                   : format(" HPF_DO({0}_{1}, {2});", D.Tokens.Begin, Count++, Statement);
    }

    void declare(const std::string &Declaration) {
        Text += D.FollowsStatement ? " HPF_BEGIN_DECLARATION " + Declaration + "; HPF_END_DECLARATION"
                                   : " " + Declaration + ";";
    }

    void create(const Mapping &M) {
        if (M.Form == Mapping::Processors)
            declare(format("const hpf_arrangement hpf_p_{0} __attribute__((__unused__)) = {1}", M.Name,
                           arrangementText(Out, M)));
        else if (M.Form == Mapping::Template)
            declare(format("void *hpf_t_{0} HPF_SCOPED = hpf_declare_template({1}, &hpf_t_{0})", M.Name,
                           initialMapping(Out, M, Out.P.Sites.isPending(M), D.Tokens.Begin, "")));
        else if (M.isParameter())
            declare(format("void *hpf_a_{0} HPF_SCOPED = hpf_remap_argument({1}, {2}, &hpf_a_{0})", M.Name,
                           fullMapping(Out, M), addressText(Out, D, M.Layout.E->Id)));
    }

    /// A function, so that the directive's names mean the same wherever the pointer is allocated.
    void describeAtFileScope(const Mapping &M) {
        if (M.Decl && M.Form != Mapping::Array)
            Text += format(" HPF_DEFINE_MAPPING({0}, {1})", M.Name, fullMapping(Out, M));
    }

    Output &Out;
    const Directive &D;
    std::string Text;
    unsigned Count = 0;
};

class FileWriter {
public:
    explicit FileWriter(Output &Out) : Out(Out) {}

    FileArrays run() {
        for (const Mapping &M : Out.P.Maps.all())
            add(M);
        for (const VarDecl *Variable : Out.U.Globals)
            if (std::optional<std::string> Statement = relocation(Out, Variable))
                Result.Creation.push_back(*Statement);
        for (const VarDecl *Variable : Out.U.Globals) {
            if (std::optional<std::string> Members = createMembers(Out, Variable, "0"))
                Result.Creation.push_back(*Members);
            if (Variable->isFirstDecl() && !mappedMembersOf(Out.P.Maps, Variable->getType()).empty())
                reserveName(*Variable);
        }
        return std::move(Result);
    }

private:
    /// After whatever its directive names.
    void add(const Mapping &M) {
        if (!M.Last || !M.Last->atFileScope() || (M.Decl && !M.Layout) || !Done.insert(&M).second)
            return;
        if (const Directive *D = M.Layout.D; D && D->Target)
            for (const Mapping &Other : Out.P.Maps.all())
                if (Other.Name == D->Target->Id.Text)
                    add(Other);
        if (M.Form == Mapping::Processors) {
            Result.Before.line("static hpf_arrangement hpf_p_" + M.Name + ";");
            Result.Creation.push_back(format("hpf_p_{0} = {1}", M.Name, arrangementText(Out, M)));
        } else if (M.Form == Mapping::Template) {
            Result.Before.line("static void *hpf_t_" + M.Name + ";");
            Result.Creation.push_back(
                format("hpf_t_{0} = hpf_declare_template({1}, 0)", M.Name, fullMapping(Out, M)));
        } else if (M.Form == Mapping::Array) {
            addArray(M, *M.variable());
        } else {
            Result.Before.line("HPF_DECLARE_MAPPING(" + M.Name + ");");
        }
    }

    /// A file that uses the variable without its directive must not link.
    void reserveName(const VarDecl &Variable) {
        if (Variable.isExternallyVisible() && Out.U.Opts.Model.Processes)
            Result.Before.directive(
                format("#pragma redefine_extname {0} hpf_mapped_{0}", Variable.getName()));
    }

    void addArray(const Mapping &M, const VarDecl &Array) {
        bool IsShared = Array.isExternallyVisible();
        reserveName(Array);
        const bool IsDefined = Array.hasDefinition() != VarDecl::DeclarationOnly;
        Result.Before.line(format(!IsShared   ? "static void *hpf_a_{0};"
                                  : IsDefined ? "HPF_HANDLE({0});"
                                              : "extern void *hpf_a_{0};",
                                  M.Name));
        if (!IsDefined)
            return;
        Result.Creation.push_back(format("hpf_declare_static({1}, {0}, {2}, &hpf_a_{0})", M.Name,
                                         fullMapping(Out, M), stateOf(Out, M)));
    }

    Output &Out;
    FileArrays Result;
    std::set<const Mapping *> Done;
};

} // namespace

std::string emitDirective(Output &Out, const Directive &D) { return DirectiveWriter(Out, D).run(); }

FileArrays emitFileArrays(Output &Out) { return FileWriter(Out).run(); }

} // namespace hpf
