// One hpf_global_piece for each stretch of a variable, and the deeds of each function.
#include "instrument/Parts.h"
#include "program/Symbols.h"

using namespace clang;

namespace hpf {

static std::vector<std::string> describePieces(const Unit &U, const VarDecl *Variable) {
    std::vector<std::string> Declarations;
    for (const GlobalPiece &Piece : piecesOf(U, Variable))
        Declarations.push_back(format("HPF_GLOBAL_PIECE({0}_{1}, {2}, {3}, &{0}, {4}, {5}, {6}, {7}, {8});",
                                      Variable->getName(), Declarations.size(),
                                      stringLiteral(globalSymbol(U, Variable)), stringLiteral(Piece.Member),
                                      Piece.Kind, Piece.Offset, Piece.Size, Piece.Count, Piece.Stride));
    return Declarations;
}

Replacements describeStaticLocals(const Unit &U, const GlobalUses &Uses) {
    std::map<unsigned, std::string> BySemicolon;
    for (const VarDecl *Variable : Uses.Exposed)
        if (const DeclStmt *Declaration = Variable->isStaticLocal() ? U.declarationOf(Variable) : nullptr)
            BySemicolon[U.Log.position(Declaration->getEndLoc())] +=
                llvm::join(describePieces(U, Variable), " ");
    Replacements Edits;
    for (const auto &[Semicolon, Text] : BySemicolon)
        if (!Text.empty())
            Edits.push_back({{Semicolon, Semicolon + 1}, "; " + Text});
    return Edits;
}

std::string emitGlobals(const Unit &U, const GlobalUses &Uses, Code &End) {

    for (const VarDecl *Variable : Uses.Exposed) {
        if (Variable->isStaticLocal())
            continue;
        if (Variable->getIdentifier()->hasMacroDefinition())
            End.directive("#undef " + Variable->getName());
        for (const std::string &Declaration : describePieces(U, Variable))
            End.line(Variable->getMostRecentDecl()->isDeprecated()
                         ? "HPF_BEGIN_SUMMARIES " + Declaration + " HPF_END_SUMMARIES"
                         : Declaration);
    }
    std::vector<std::string> Rows;
    for (const auto &[Function, Deeds] : Uses.Deeds)
        Rows.push_back(braced({stringLiteral(Function), stringLiteral(listOf(Deeds))}));
    Rows.emplace_back("{0, 0}");
    End.line("HPF_DEEDS(" + llvm::join(Rows, ", ") + ")");
    return format("HPF_GLOBALS_REGISTER(hpf_file_deeds, {0})", int{Uses.CallsSerial});
}

} // namespace hpf
