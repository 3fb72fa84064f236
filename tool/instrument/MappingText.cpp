// Prints an hpf_mapping.
#include "emit/Tables.h"
#include "instrument/Parts.h"

using namespace clang;

namespace hpf {
namespace {

/// Prints a directive's expressions, with values for the names that only the directive knows.
class OperandRewriter : public Rewriter {
public:
    OperandRewriter(Output &Out, const Directive &D, std::string Self, const char *Dummy = "0")
        : Rewriter(Out), D(D), Self(std::move(Self)), Dummy(Dummy) {}

    std::string index(const Operand *O) {
        return O ? "(hpf_index)" + grouped(value(O->Value)) : "HPF_DERIVED";
    }

private:
    std::optional<std::string> rewrite(const Stmt *S) override {
        auto StandIn = D.StandIns.find(dyn_cast<Expr>(S));
        if (StandIn == D.StandIns.end())
            return Rewriter::rewrite(S);
        return StandIn->second.Decl ? Self + StandIn->second.Text : std::string("(hpf_index)") + Dummy;
    }

    const Directive &D;
    std::string Self;
    const char *Dummy;
};

std::string extentInType(const Unit &U, const Mapping &M, unsigned Dim) {
    const QualType Type = subscripted(cast<ValueDecl>(M.Decl->getMostRecentDecl())->getType(), Dim);
    const ConstantArrayType *Array = U.Context.getAsConstantArrayType(Type);
    return Array ? std::to_string(Array->getSExtSize()) : "HPF_DERIVED";
}

class MappingWriter {
public:
    MappingWriter(Output &Out, const MappingRequest &Request) : Out(Out), Request(Request) {}

    std::string run() {
        const Mapping *M = Request.Of;
        Clause Named = Request.Layout ? Request.Layout : M->Layout ? M->Layout : M->Shape;
        set("name", stringLiteral(Named.E->Id.Text));
        set("at", siteOf(Out.U, Named.D->Loc));
        if (M)
            shape(*M);
        else
            set("rank", std::to_string(Named.E->Dims.size()));
        if (!Request.Layout)
            set("kind", "HPF_PENDING");
        else if (Request.Layout.aligns())
            alignment(Request.Layout);
        else
            distribution(Request.Layout);
        if (M && M->Shadow && Request.Layout) {
            OperandRewriter Width(Out, *M->Shadow.D, Request.Self);
            setEach("shadow", M->Shadow.E->Dims, [&](const Dimension &Dim) {
                return braced({Width.index(Dim.Value), Width.index(Dim.High)});
            });
        }
        return (isConstant() ? "HPF_CONSTANT_MAPPING(" : "HPF_MAPPING(") + llvm::join(Fields, ", ") + ")";
    }

private:
    /// Whether no part of it needs code to compute.
    bool isConstant() const {
        const Mapping *M = Request.Of;
        return M && M->Decl && !M->Decl->getType()->isVariablyModifiedType() && !M->Shape && !M->Shadow &&
               Request.Layout && !Request.Layout.D->Target &&
               llvm::none_of(Request.Layout.E->Dims, [](const Dimension &Dim) { return Dim.Value; });
    }

    void set(StringRef Field, const std::string &Value) {
        Fields.push_back(format(".hpf_{0} = {1}", Field, Value));
    }

    void setEach(StringRef Field, ArrayRef<Dimension> Dims,
                 llvm::function_ref<std::string(const Dimension &)> Each) {
        std::vector<std::string> Items;
        llvm::transform(Dims, std::back_inserter(Items), Each);
        set(Field, braced(Items));
    }

    void shape(const Mapping &M) {
        std::vector<std::string> Extents;
        unsigned Stars = 0;
        if (M.Form == Mapping::Array || M.Form == Mapping::Pointer || M.Form == Mapping::WholePointer) {
            if (M.Form != Mapping::Array)
                ++Stars;
            if (M.Form == Mapping::Pointer)
                Extents.emplace_back("HPF_DERIVED");
            QualType Type = cast<ValueDecl>(M.Decl->getMostRecentDecl())->getType();
            for (unsigned Left = arrayRank(Stars ? Type->getPointeeType() : Type); Left > 0; --Left)
                Extents.push_back("HPF_EXTENT(" + dereferenced(Stars++, Request.Subject) + ")");
            Extents.resize(M.Rank, "HPF_DERIVED");
        } else {
            for (unsigned Dim = 0; Dim < (Request.KnowsShape ? M.Rank : 1); ++Dim)
                Extents.push_back(
                    M.Shape && Request.KnowsShape
                        ? OperandRewriter(Out, *M.Shape.D, Request.Self).index(M.Shape.E->Dims[Dim].Value)
                    : M.Tables ? extentInType(Out.U, M, Dim)
                               : "HPF_DERIVED");
            Stars = M.Tables ? M.Rank : 1;
            if (M.Tables && !M.Shape && M.Decl->getType()->isVariableArrayType())
                Extents[0] = "HPF_EXTENT(" + Request.Subject + ")";
        }
        if (M.Tables)
            set("tables", std::to_string(M.Tables));
        set("element", M.Form == Mapping::Template ? "1" : "sizeof " + dereferenced(Stars, Request.Subject));
        set("rank", std::to_string(Extents.size()));
        set("extents", braced(Extents));
    }

    void distribution(Clause C) {
        static const char *const Kinds[] = {"HPF_WHOLE", "HPF_BLOCK", "HPF_CYCLIC", "HPF_GEN_BLOCK",
                                            "HPF_INDIRECT"};
        OperandRewriter Argument(Out, *C.D, Request.Self);
        setEach("formats", C.E->Dims, [&](const Dimension &Dim) {
            std::vector<std::string> Parts{std::string(".hpf_kind = ") + Kinds[static_cast<int>(Dim.Kind)]};
            if (Dim.Kind == Format::GenBlock || Dim.Kind == Format::Indirect)
                Parts.push_back("HPF_TABLE_OF(" + Argument.text(Dim.Value->Value) + ")");
            else if (Dim.Value)
                Parts.push_back(".hpf_sized = 1, .hpf_length = " + Argument.index(Dim.Value));
            return braced(Parts);
        });
        if (C.D->Target)
            set("onto", "hpf_p_" + C.D->Target->Id.Text);
    }

    void alignment(Clause C) {
        const Entity &Target = *C.D->Target;
        set("kind", "HPF_ALIGNED");
        set("target", addressText(Out, *C.D, Target.Id, Request.Self));
        set("target_rank", std::to_string(Target.Dims.size()));
        setEach("alignments", Target.Dims, [&](const Dimension &Subscript) {
            if (!Subscript.Value)
                return braced({"HPF_AT_EVERY", "0", "0"});
            int Dim = dummyIn(C, Subscript);
            if (Dim >= 0 && isa<OpaqueValueExpr>(Subscript.Value->Value))
                return braced({std::to_string(Dim), "1", "0"});
            std::string AtZero = OperandRewriter(Out, *C.D, Request.Self, "0").index(Subscript.Value);
            std::string AtOne = OperandRewriter(Out, *C.D, Request.Self, "1").index(Subscript.Value);
            return Dim < 0 ? braced({"HPF_AT_CONSTANT", "0", AtZero})
                           : braced({std::to_string(Dim), AtOne + " - " + AtZero, AtZero});
        });
    }

    Output &Out;
    const MappingRequest &Request;
    std::vector<std::string> Fields;
};

} // namespace

std::string mappingText(Output &Out, const MappingRequest &Request) {
    return MappingWriter(Out, Request).run();
}

std::string pendingText(const Unit &U, const Mapping &M) {
    std::vector<std::string> Extents, Formats;
    for (unsigned Dim = 0; Dim < (M.Tables ? M.Rank : 1); ++Dim) {
        const Format Kind = M.Tables && !M.Layout.aligns() ? M.Layout.E->Dims[Dim].Kind
                            : Dim == 0                     ? Format::Block
                                                           : Format::Whole;
        Extents.push_back(M.Tables ? extentInType(U, M, Dim) : "HPF_DERIVED");
        Formats.push_back(format("{{.hpf_kind = {0}}", Kind == Format::Whole    ? "HPF_WHOLE"
                                                       : Kind == Format::Cyclic ? "HPF_CYCLIC"
                                                                                : "HPF_BLOCK"));
    }
    const QualType Element = U.Context.getBaseElementType(subscripted(M.Decl->getType(), M.Tables + 1));
    return format("HPF_CONSTANT_MAPPING({0})",
                  Fields()
                      .set("name", stringLiteral(M.Name))
                      .set("at", siteOf(U, M.Layout.D->Loc))
                      .set("kind", "HPF_PENDING")
                      .set("element", std::to_string(U.Context.getTypeSizeInChars(Element).getQuantity()))
                      .set("rank", std::to_string(Extents.size()))
                      .set("tables", std::to_string(M.Tables))
                      .set("extents", braced(Extents))
                      .set("formats", braced(Formats))
                      .text());
}

std::string arrangementText(Output &Out, const Mapping &Processors) {
    std::vector<std::string> Extents;
    for (const Dimension &Dim : Processors.Shape.E->Dims)
        Extents.push_back(OperandRewriter(Out, *Processors.Shape.D, "").index(Dim.Value));
    return "__extension__(hpf_arrangement)" + braced({std::to_string(Extents.size()), braced(Extents)});
}

std::string addressText(const Output &Out, const Directive &D, const Name &Id, const std::string &Self) {
    if (Out.P.Maps.named(D, Id.Text, Mapping::Template))
        return "hpf_t_" + Id.Text;
    if (Out.P.Maps.arrayOf(dyn_cast<VarDecl>(Id.Decl)))
        return "hpf_a_" + Id.Text;
    std::string Pointer = (isa<FieldDecl>(Id.Decl) ? Self : "") + Id.Text;
    const Mapping *Member = Out.P.Maps.of(dyn_cast<FieldDecl>(Id.Decl));
    if (Member && Member->Form == Mapping::Array && Out.U.Opts.Model.Processes)
        return "hpf_member_address(" + Pointer + ")";
    return firstRowText(Pointer, tableDepth(cast<ValueDecl>(Id.Decl)->getType()));
}

} // namespace hpf
