// One hpf_global_piece for each stretch of a variable, and the deeds of each function.
#include "emit/Globals.h"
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
    End.line("HPF_BEGIN_SUMMARIES");
    for (const VarDecl *Variable : Uses.Exposed) {
        if (Variable->isStaticLocal())
            continue;
        if (Variable->getIdentifier()->hasMacroDefinition())
            End.directive("#undef " + Variable->getName());
        for (const std::string &Declaration : describePieces(U, Variable))
            End.line(Declaration);
    }
    End.open("static const hpf_deeds hpf_file_deeds[] =");
    for (const auto &[Function, Deeds] : Uses.Deeds)
        End.line(braced({stringLiteral(Function), stringLiteral(listOf(Deeds))}) + ",");
    End.line("{0, 0}");
    End.close(";");
    End.line("HPF_END_SUMMARIES");
    End.open("static __attribute__((__destructor__(101))) void hpf_end_globals(void)");
    End.line("hpf_globals_unregister(hpf_file_deeds);");
    End.close();
    return format("HPF_GLOBALS_REGISTER(hpf_file_deeds, {0})", int{Uses.CallsSerial});
}

} // namespace hpf
