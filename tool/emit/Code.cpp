// Lines and blocks.
#include "emit/Code.h"

using namespace clang;

namespace hpf {

std::string grouped(const std::string &Text) {
    const bool IsOurs = StringRef(Text).starts_with_insensitive("hpf_");
    int Depth = 0;
    for (const auto &[At, C] : llvm::enumerate(Text)) {
        const bool IsArrow =
            StringRef(Text).substr(At).starts_with("->") || (C == '>' && At > 0 && Text[At - 1] == '-');
        const bool FollowsCast = At > 0 && Text[At - 1] == ')' && C != '[' && C != '.' && !IsArrow;
        const bool Continues = llvm::isAlnum(C) || C == '_' || C == '.' || C == '[' || IsArrow ||
                               (C == '(' && (At == 0 || IsOurs));
        if (C == '"' || C == '\'' || (C == '/' && StringRef("/*").contains(Text[At + 1])) ||
            (Depth == 0 && (!Continues || FollowsCast)))
            return "(" + Text + ")";
        Depth += static_cast<int>(C == '(' || C == '[') - static_cast<int>(C == ')' || C == ']');
    }
    return Text;
}

void Code::line(const Twine &Line) {
    mute();
    Text += marks::generated(Depth) + Line.str();
}

void Code::body(const Twine &Line) { Text += marks::generated(Depth + 1) + Line.str(); }

void Code::open(const Twine &Head) {
    const std::string Words = Head.str();
    if (Words.empty() && Fresh && Text.size() == Fresh)
        raw("{");
    else
        line(Words.empty() ? "{" : Words + " {");
    ++Depth;
}

void Code::reopen(const Twine &Head) { Text += marks::generated(Depth - 1) + "} " + Head.str() + " {"; }

void Code::close(const Twine &Tail) {
    if (--Depth == 0)
        mute(false);
    Text += marks::generated(Depth) + "}" + Tail.str();
}

void Code::mute(bool Off) {
    if (Mutes && IsMuted != Off)
        raw(Off ? " HPF_WARNINGS_OFF" : " HPF_WARNINGS_ON");
    IsMuted = Off;
}

} // namespace hpf
