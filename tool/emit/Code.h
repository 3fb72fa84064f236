// Builds indented C text.
#ifndef HPF_EMIT_CODE_H
#define HPF_EMIT_CODE_H

#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/Twine.h>
#include <llvm/Support/FormatVariadic.h>

namespace hpf {

/// llvm::formatv as a string; `{{` gives a brace.
template <typename... Values> std::string format(const char *Pattern, Values &&...Arguments) {
    return llvm::formatv(Pattern, std::forward<Values>(Arguments)...).str();
}

inline std::string braced(const std::vector<std::string> &Items) {
    return "{" + llvm::join(Items, ", ") + "}";
}

/// `***p`
inline std::string dereferenced(unsigned Stars, const std::string &Pointer) {
    return std::string(Stars, '*') + Pointer;
}

/// In parentheses, unless it is a name or a number.
inline std::string grouped(const std::string &Text) {
    bool IsWord = llvm::all_of(Text, [](char C) { return llvm::isAlnum(C) || C == '_'; });
    return IsWord ? Text : "(" + Text + ")";
}

/// Every line is preceded by a line break, so the text can start in the middle of a line of the source.
class Code {
public:
    explicit Code(unsigned Indent) : Indent(Indent) {}

    void line(const llvm::Twine &Line) { Text += "\n" + std::string(Indent, ' ') + Line.str(); }
    void directive(const llvm::Twine &Line) { Text += "\n" + Line.str(); }
    void raw(const llvm::Twine &More) { Text += More.str(); }
    void open(const llvm::Twine &Head) {
        line(Head.str().empty() ? "{" : Head.str() + " {");
        Indent += Step;
    }
    /// `} else {`
    void reopen(const llvm::Twine &Head) {
        Indent -= Step;
        open("} " + Head);
    }
    void close(const llvm::Twine &Tail = "") {
        Indent -= Step;
        line("}" + Tail);
    }

    std::string Text;
    unsigned Indent;

private:
    static constexpr unsigned Step = 4;
};

} // namespace hpf

#endif
