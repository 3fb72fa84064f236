// Finds the mapped arrays in structs, and checks how those structs are used.
#include "program/Members.h"
#include "program/Callees.h"

using namespace clang;

namespace hpf {

static const Mapping *arrayIn(const Mappings &Maps, const ValueDecl *Member) {
    const Mapping *M = Maps.of(Member);
    return M && M->Form == Mapping::Array ? M : nullptr;
}

const Mapping *mappedMember(const Mappings &Maps, const Expr *E) {
    const auto *Member = dyn_cast<MemberExpr>(E);
    return Member ? arrayIn(Maps, Member->getMemberDecl()) : nullptr;
}

/// What precedes the members of each struct that the field is, or is a short vector of.
static std::vector<std::string> waysInto(const FieldDecl *Field, bool IsDeep) {
    constexpr int64_t Longest = 32;
    const std::string Name = Field->getName().str();
    if (IsDeep || !Field->getType()->isArrayType())
        return {Name.empty() ? "" : Name + "."};
    const ConstantArrayType *Array = Field->getASTContext().getAsConstantArrayType(Field->getType());
    std::vector<std::string> Ways;
    if (Array && arrayRank(Field->getType()) == 1 && Array->getSExtSize() <= Longest)
        for (int64_t K = 0; K < Array->getSExtSize(); ++K)
            Ways.push_back(Name + "[" + std::to_string(K) + "].");
    return Ways;
}

std::vector<MemberPath> mappedMembersOf(const Mappings &Maps, QualType Type, bool IsDeep) {
    const RecordDecl *Record = Type.isNull() ? nullptr : Type->getBaseElementTypeUnsafe()->getAsRecordDecl();
    std::vector<MemberPath> Found;
    if (!Record || !Record->getDefinition() || (Record->isUnion() && !IsDeep))
        return Found;
    for (const FieldDecl *Field : Record->getDefinition()->fields()) {
        if (const Mapping *M = arrayIn(Maps, Field)) {
            Found.push_back({M, ""});
            continue;
        }
        const std::vector<MemberPath> Within = mappedMembersOf(Maps, Field->getType(), IsDeep);
        for (const std::string &Outer : Within.empty() ? std::vector<std::string>() : waysInto(Field, IsDeep))
            for (const MemberPath &Inner : Within)
                Found.push_back({Inner.Map, Outer + Inner.Outer});
    }
    return Found;
}

QualType structGivenBy(const Unit &U, const Mappings &Maps, const CallExpr *Call) {
    const auto *Cast =
        Call->getType()->isVoidPointerType() ? dyn_cast_or_null<CastExpr>(U.userOf(Call)) : nullptr;
    const QualType Type = Cast ? Cast->getType()->getPointeeType() : QualType();
    return !Type.isNull() && Type->isRecordType() && !mappedMembersOf(Maps, Type).empty() ? Type : QualType();
}

/// Whether the pointer loses its type only to be tested, freed or set.
static bool leavesBytesAlone(const Unit &U, const Mappings &Maps, const Allocations &Sites,
                             const CastExpr *Cast) {
    const Stmt *User = U.userOf<CastExpr>(Cast);
    const FunctionDecl *Callee = calleeOf(User);
    if (!Callee)
        return asBinary(User, BO_EQ, BO_NE);
    const auto *Call = cast<CallExpr>(User);
    const auto Number = llvm::find_if(Call->arguments(), [&](const Expr *E) { return U.isWithin(Cast, E); }) -
                        Call->arg_begin();
    return llvm::is_contained({"free", "memset"}, libraryName(Callee)) ||
           libraryName(Callee).contains("printf") || (Maps.isDeallocator(Callee) && isInOtherFile(Callee)) ||
           (libraryName(Callee).empty() && Sites.onlyReleases(Callee->getDefinition(), Number) &&
            !anyPart(Callee->getBody(), [](const Stmt *S) { return calleeName(S) == "realloc"; }));
}

void checkStructUses(const Unit &U, const Directives &All, const Mappings &Maps, const Allocations &Sites) {
    if (llvm::none_of(Maps.all(), [&](const Mapping &M) {
            return isa_and_nonnull<FieldDecl>(M.Decl) && arrayIn(Maps, M.Decl);
        }))
        return;
    auto refuse = [&](SourceRange Where, QualType Type, StringRef What) {
        const std::vector<MemberPath> Members = mappedMembersOf(Maps, Type, true);
        if (!Members.empty())
            U.Report.error(Where, "a struct with the mapped array " + quoted(Members[0].Map->Name) +
                                      " cannot be " + What + "; use its members one by one, or make " +
                                      quoted(Members[0].Map->Name) + " a pointer");
    };
    U.forEachPartOfProgram([&](const Stmt *S) {
        const auto *Cast = dyn_cast<CastExpr>(S);
        if (const Expr *Whole = accessedBy(S); Whole && !(loadedBy(S) && isa<CompoundLiteralExpr>(Whole)))
            refuse(Whole->getSourceRange(), Whole->getType(), "copied");
        else if (Cast && Cast->getCastKind() == CK_BitCast && !leavesBytesAlone(U, Maps, Sites, Cast))
            refuse(Cast->getSourceRange(), Cast->getSubExpr()->getType()->getPointeeType(),
                   "used under another type");
        if (extrinsicKind(calleeOf(S)) != Extrinsic::No)
            for (const Expr *Argument : cast<CallExpr>(S)->arguments())
                refuse(Argument->getSourceRange(), Argument->getType()->getPointeeType(),
                       "passed to an extrinsic function");
    });
    for (const Directive &D : All)
        for (const Name &Id : D.New)
            if (const auto *Variable = dyn_cast_or_null<VarDecl>(Id.Decl))
                refuse(Id.Loc, Variable->getType(), "private");
}

} // namespace hpf
