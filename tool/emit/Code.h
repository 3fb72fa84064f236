// Builds indented C text.
#ifndef HPF_EMIT_CODE_H
#define HPF_EMIT_CODE_H

#include "source/Layout.h"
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

/// In parentheses, unless it is a name, a number, a call of ours or already in parentheses, with any
/// subscripts and members.
std::string grouped(const std::string &Text);

/// Lines of C. The compiler is told not to warn of those that are generated, nor of second copies of the
/// program's.
class Code {
public:
    /// At file scope, where nothing is muted.
    Code() = default;
    /// In place of a statement. Unless it `Mutes`, it stands where warnings are off already.
    explicit Code(clang::SourceLocation At, bool Mutes = true)
        : Text(marks::begin(At)), Fresh(Text.size()), Mutes(Mutes) {}

    void line(const llvm::Twine &Line);
    /// The body of the `if` or the loop in the line before.
    void body(const llvm::Twine &Line);
    void directive(const llvm::Twine &Line) { Text += marks::directive() + Line.str(); }
    /// The program's text from `At` on. Call `mute` first.
    void source(clang::SourceLocation At, const llvm::Twine &Lines) {
        Text += marks::source(At, Depth) + Lines.str();
    }
    void raw(const llvm::Twine &More) { Text += More.str(); }
    void open(const llvm::Twine &Head = "");
    /// `} else {`
    void reopen(const llvm::Twine &Head);
    void close(const llvm::Twine &Tail = "");
    /// Between two statements of a block.
    void mute(bool Off = true);

    std::string text() const { return Fresh ? Text + marks::end() : Text; }

    unsigned Depth = 0;

private:
    std::string Text;
    size_t Fresh = 0; ///< The size of `Text` before anything is printed.
    bool Mutes = false, IsMuted = false;
};

} // namespace hpf

#endif
