// Follows each use of a static variable through members, pointers, local copies and calls.
#include "program/Globals.h"
#include "program/Callees.h"
#include "program/LibraryTable.h"
#include "program/Symbols.h"
#include <clang/AST/Attr.h>
#include <clang/AST/RecordLayout.h>
#include <llvm/ADT/Sequence.h>

using namespace clang;

namespace hpf {
namespace {

/// Whether the value is null, or the start of a block from malloc that is stored nowhere else.
bool isFreshBlock(const Unit &U, const Expr *Value, unsigned Depth = 0) {
    constexpr unsigned Deepest = 4;
    auto isStoredOnce = [&](const auto *Source) {
        unsigned Copies = 0;
        forEachUse(U, Source, [&](const PointerUse &Use) {
            Copies += Use.Kind == PointerUse::Returns || Use.Kind == PointerUse::Escapes ||
                      (Use.Kind == PointerUse::Copies && storedBy(Use.User));
        });
        return Copies <= 1;
    };
    auto allocates = [&](const CallExpr *Call) {
        const FunctionDecl *Callee = definitionCalledBy(Call);
        if (!Callee)
            return isHeapCall(Call) || llvm::is_contained({"strdup", "strndup"}, calleeName(Call));
        return Depth < Deepest &&
               llvm::all_of(
                   U.bindingsOf(Callee),
                   [&](const Binding &Result) { return isFreshBlock(U, Result.Value, Depth + 1); });
    };
    const Objects Behind = pointsTo(U, Value, Through::Locals);
    return Behind.AreAll && Behind.IsAtStart && Behind.Variables.empty() &&
           llvm::all_of(Behind.Calls, allocates) && llvm::all_of(Behind.Calls, isStoredOnce) &&
           llvm::all_of(Behind.Holders, isStoredOnce);
}

bool leadsToWritable(QualType Type) {
    Type = Type->getBaseElementTypeUnsafe()->getCanonicalTypeInternal();
    if (const RecordDecl *Record = Type->getAsRecordDecl())
        return llvm::any_of(Record->fields(),
                            [](const FieldDecl *Field) { return leadsToWritable(Field->getType()); });
    const QualType Pointee = Type->getPointeeType();
    return !Pointee.isNull() && !Pointee->isFunctionType() &&
           (!Pointee.isConstQualified() || holdsPointer(Pointee));
}

/// Adds the deeds of one use of a variable.
class UseFollower {
public:
    UseFollower(const Unit &U, std::string Symbol, std::set<std::string> &Deeds)
        : U(U), Symbol(std::move(Symbol)), Deeds(Deeds) {}

    /// Where an lvalue lies, or a pointer leads.
    struct Place {
        bool IsBehind = false; ///< A pointer of the variable, rather than in it.
        StringRef Member;      ///< The last on the way to that pointer.

        bool operator<(const Place &Other) const {
            return std::pair(IsBehind, Member) < std::pair(Other.IsBehind, Other.Member);
        }
    };

    template <class Start> void follow(const Start *From, Place At) {
        forEachUse(U, From, [&](const PointerUse &Use) { add(Use, At); });
    }

    bool Changes = false;

private:
    void add(const PointerUse &Use, Place At) {
        for (const Expr *Step : Use.Path)
            if (const auto *Member = dyn_cast<MemberExpr>(Step); Member && !At.IsBehind)
                At.Member = Member->getMemberDecl()->getName();
        const QualType Type = Use.Operand->getType();
        if (Use.Kind == PointerUse::Stores)
            store(Use.User, Type, At);
        if (Use.accesses()) {
            if (Type->isPointerType())
                follow(cast<Expr>(Use.User), {true, At.Member});
            else if (leadsToWritable(Type) && !U.isDiscarded(cast<Expr>(Use.User)))
                add('>', At.IsBehind ? At.Member : "");
        } else if (Use.Copy && U.addressesOf(Use.Copy).empty()) {
            if (Followed.emplace(Use.Copy, At).second)
                follow(Use.Copy, At);
        } else if (Use.Kind == PointerUse::Passes) {
            argument(cast<CallExpr>(Use.User), Use, At);
        } else if (Use.Kind != PointerUse::Tests) {
            escape(Type->isPointerType() && !Use.Operand->isLValue() ? Type->getPointeeType() : Type, At);
        }
    }

    void add(char Kind, StringRef Member = "") {
        Deeds.insert(Kind + Symbol + (Member.empty() ? "" : "." + Member.str()));
        Changes |= Kind != '!';
    }

    StringRef memberFor(QualType Type, Place At) const {
        return U.Context.getBaseElementType(Type)->isPointerType() ? At.Member : "";
    }

    void store(const Stmt *Store, QualType Type, Place At) {
        if (At.IsBehind)
            return add('>', At.Member);
        add('=');
        const BinaryOperator *Assignment = asBinary(Store, BO_Assign);
        if (holdsPointer(Type) &&
            !(Type->isPointerType() && Assignment && isFreshBlock(U, Assignment->getRHS())))
            add('!', memberFor(Type, At));
    }

    /// Code that we do not follow gets the address of an object of this type.
    void escape(QualType Type, Place At, bool FollowsPointers = true) {
        if (Type.isConstant(U.Context) && !(FollowsPointers && holdsPointer(Type)))
            return;
        if (At.IsBehind)
            return add('>', At.Member);
        if (!Type.isConstant(U.Context)) {
            add('=');
            add('!', memberFor(Type, At));
        }
        if (FollowsPointers)
            add('>', memberFor(Type, At));
    }

    void argument(const CallExpr *Call, const PointerUse &Use, Place At) {
        const FunctionDecl *Callee = Call->getDirectCallee();
        const StringRef Name = libraryName(Callee);
        const bool IsPrinted = Name.contains("printf") && Use.Number >= Callee->getNumParams();
        if (!IsPrinted && Name != "free" && Name != "realloc")
            escape(Use.Operand->getType()->getPointeeType(), At, !Callee || !isFromSystem(Callee));
        // As strchr's, the result may point into the same object.
        if (Callee && libraryFunction(Callee) && !hasEffect(Callee, LibraryFunction::Allocates) &&
            Call->getType()->isPointerType())
            follow(Call, At);
    }

    const Unit &U;
    const std::string Symbol;
    std::set<std::string> &Deeds;
    std::set<std::pair<const VarDecl *, Place>> Followed;
};

bool mayHoldState(const Program &P, const VarDecl *Variable) {
    const SourceManager &SM = P.U.Context.getSourceManager();
    const QualType Type = Variable->getType();
    return Variable->hasGlobalStorage() && !SM.isInSystemHeader(Variable->getLocation()) &&
           !P.Maps.arrayOf(Variable) && (!Type.isConstant(P.U.Context) || holdsPointer(Type));
}

/// Marks the pointers that start out as other than null.
void addInitialPointers(const Unit &U, const Expr *Value, const std::string &Symbol, StringRef Member,
                        std::set<std::string> &Deeds) {
    if (!Value || !holdsPointer(Value->getType()) || isa<ImplicitValueInitExpr>(Value))
        return;
    const auto *List = dyn_cast<InitListExpr>(Value->IgnoreParens());
    const RecordDecl *Record = Value->getType()->getAsRecordDecl();
    if (List && Record && !Record->isUnion()) {
        forEachInitializedField(List, [&](const FieldDecl *Field, const Expr *Part) {
            addInitialPointers(U, Part, Symbol, Field->getName(), Deeds);
        });
    } else if (List) {
        for (const Expr *Part : List->inits())
            addInitialPointers(U, Part, Symbol, Member, Deeds);
    } else if (!U.isNull(Value)) {
        Deeds.insert("!" + Symbol + (Record || Member.empty() ? "" : "." + Member.str()));
    }
}

} // namespace

std::string globalSymbol(const Unit &U, const VarDecl *Variable) {
    const std::string Symbol = symbolOf(U, Variable);
    return Variable->isStaticLocal() ? Symbol + ":" + std::to_string(U.Log.position(Variable->getLocation()))
                                     : Symbol;
}

GlobalUses::GlobalUses(const Program &P) {
    const Unit &U = P.U;
    U.forEachPartOfProgram(
        [&](const Stmt *S) { CallsSerial |= extrinsicKind(calleeOf(S)) == Extrinsic::Serial; });
    // The compiler optimizes a static variable better if nothing takes its address, so those that only
    // `main` and its helpers change are left out.
    std::set<const FunctionDecl *> Open;
    for (const FunctionDecl *Function : U.Functions)
        if ((Function->isExternallyVisible() && !Function->isMain()) || P.U.isAddressTaken(Function) ||
            extrinsicKind(Function) == Extrinsic::Serial) {
            Open.insert(Function->getCanonicalDecl());
            Open.merge(calleesOf(Function->getBody()));
        }

    const std::function<void(const Stmt *, std::set<std::string> &, bool)> visit =
        [&](const Stmt *Code, std::set<std::string> &Own, bool IsOpen) {
            std::set<const Stmt *> Called;
            forEachPart(Code, [&](const Stmt *S) {
                if (const auto *Call = dyn_cast<CallExpr>(S)) {
                    Called.insert(Call->getCallee()->IgnoreParenImpCasts());
                    if (!Call->getDirectCallee())
                        Own.insert("*");
                }
                const FunctionDecl *Function = functionAt(S);
                if (Function && !isFromSystem(Function) && !Function->getBuiltinID() &&
                    !Function->getName().starts_with("hpf_"))
                    Own.insert((extrinsicKind(Function) == Extrinsic::Serial ? "^"
                                : Called.count(S)                            ? "("
                                                                             : "&") +
                               symbolOf(U, Function));
                const VarDecl *Variable = variableAt(S);
                if (!Variable || !mayHoldState(P, Variable))
                    return;
                const std::string Symbol = globalSymbol(U, Variable);
                UseFollower Follower(U, Symbol, Own);
                Follower.follow(cast<Expr>(S), {});
                // What its pointers start out at is within the function's reach too.
                if (Own.insert("<" + Symbol).second && Variable->getAnyInitializer()) {
                    addInitialPointers(U, Variable->getAnyInitializer(), Symbol, "", Own);
                    visit(Variable->getAnyInitializer(), Own, IsOpen);
                }
                if ((IsOpen && Follower.Changes) || (CallsSerial && Variable->isExternallyVisible()))
                    Exposed.insert(Variable);
            });
        };
    for (const FunctionDecl *Function : U.Functions) {
        // The compiler drops it, so what it names need not exist.
        if (Function->isInlined() && !Function->isExternallyVisible() && !Function->isReferenced())
            continue;
        visit(Function->getBody(), Deeds[symbolOf(U, Function)], Open.count(Function->getCanonicalDecl()));
        if (Function->hasAttr<ConstructorAttr>() || Function->hasAttr<DestructorAttr>())
            Deeds[""].insert("(" + symbolOf(U, Function));
    }
    for (const VarDecl *Variable : U.Globals) {
        if (Variable->getInit())
            visit(Variable->getInit(), Deeds[""], false);
        if (!Variable->isExternallyVisible() || !Variable->isThisDeclarationADefinition() ||
            !mayHoldState(P, Variable->getCanonicalDecl()))
            continue;
        Exposed.insert(Variable->getCanonicalDecl());
        addInitialPointers(U, Variable->getAnyInitializer(), globalSymbol(U, Variable), "", Deeds[""]);
    }
}

static const char *kindOfPointer(const ASTContext &Context, QualType Pointee) {
    const QualType Stream = Context.getFILEType();
    const bool IsHandle = Pointee->isFunctionType() ||
                          (Pointee->isRecordType() && Pointee->isIncompleteType()) ||
                          (!Stream.isNull() && Context.hasSameUnqualifiedType(Pointee, Stream));
    return IsHandle                                         ? "HPF_PIECE_HANDLE"
           : Pointee->isVoidType() || holdsPointer(Pointee) ? "HPF_PIECE_POINTER"
                                                            : "HPF_PIECE_BLOCK";
}

/// Adds the pointers of an object in their order. Returns false if they are hidden, or too many.
static bool addPointers(const ASTContext &Context, QualType Type, StringRef Member, int64_t Offset,
                        std::vector<GlobalPiece> &Pieces) {
    constexpr size_t Most = 256;
    auto sizeOf = [&](QualType Of) { return Context.getTypeSizeInChars(Of).getQuantity(); };
    if (!holdsPointer(Type))
        return true;
    if (Type->isPointerType()) {
        Pieces.push_back(
            {kindOfPointer(Context, Type->getPointeeType()), Member.str(), Offset, sizeOf(Type), 1, 0});
        return Pieces.size() <= Most;
    }
    if (const ConstantArrayType *Array = Context.getAsConstantArrayType(Type))
        return llvm::all_of(llvm::seq<int64_t>(0, Array->getSExtSize()), [&](int64_t Index) {
            const QualType Element = Array->getElementType();
            return addPointers(Context, Element, Member, Offset + Index * sizeOf(Element), Pieces);
        });
    const RecordDecl *Record = Type->getAsRecordDecl();
    return Record && !Record->isUnion() && llvm::all_of(Record->fields(), [&](const FieldDecl *Field) {
               const uint64_t Bits =
                   Context.getASTRecordLayout(Record).getFieldOffset(Field->getFieldIndex());
               return addPointers(Context, Field->getType(), Field->getName(),
                                  Offset + static_cast<int64_t>(Bits / Context.getCharWidth()), Pieces);
           });
}

std::vector<GlobalPiece> piecesOf(const Unit &U, const VarDecl *Variable) {
    const VarDecl *Last = Variable->getMostRecentDecl();
    const QualType Type = Last->getType();
    if (Type->isIncompleteType() || Last->getTLSKind() != VarDecl::TLS_None || Last->isWeak() ||
        Last->isLocalExternDecl() || Last->getStorageClass() == SC_Register)
        return {};
    const QualType Element = holdsPointer(Type) ? U.Context.getBaseElementType(Type) : Type;
    const int64_t Stride = U.Context.getTypeSizeInChars(Element).getQuantity();
    std::vector<GlobalPiece> Pointers, Pieces;
    if (Stride == 0 || !addPointers(U.Context, Element, "", 0, Pointers))
        return {};
    int64_t Reached = 0;
    auto addBytes = [&](int64_t End) {
        if (End > Reached)
            Pieces.push_back({"HPF_PIECE_BYTES", "", Reached, End - Reached, 1, 0});
    };
    for (GlobalPiece &Pointer : Pointers) {
        addBytes(Pointer.Offset);
        // A file that hpfcc does not compile may assign it anything.
        if (!Last->hasDefinition() && StringRef(Pointer.Kind) == "HPF_PIECE_BLOCK")
            Pointer.Kind = "HPF_PIECE_POINTER";
        Pieces.push_back(Pointer);
        Reached = Pointer.Offset + Pointer.Size;
    }
    addBytes(Stride);
    for (GlobalPiece &Piece : Pieces) {
        Piece.Count = U.Context.getTypeSizeInChars(Type).getQuantity() / Stride;
        Piece.Stride = Stride;
    }
    return Pieces;
}

} // namespace hpf
