// Each _FloatN is a typedef of the standard type with its format, as it is in glibc for compilers without it.
#include "source/Extensions.h"
#include "source/Identity.h"
#include <clang/Basic/TargetInfo.h>
#include <llvm/ADT/StringSwitch.h>

using namespace clang;

namespace hpf {

static constexpr StringRef Everywhere = R"(
typedef float _Float32;
typedef double _Float64, _Float32x;
typedef long double _Float64x;
#define __builtin_assoc_barrier(x) (x)
#define __builtin_shuffle(x, ...) ((void)(__VA_ARGS__), (x))
#define __builtin_speculation_safe_value(x, ...) (x)
)";

static constexpr StringRef WithQuadType = R"(
typedef __float128 _Float128;
typedef long double __float80;
__attribute__((__const__)) __float128 __builtin_fabsq(__float128), __builtin_copysignq(__float128, __float128);
#define __builtin_huge_valq() ((__float128)__builtin_huge_val())
#define __builtin_infq() ((__float128)__builtin_inf())
#define __builtin_nanq(x) ((__float128)__builtin_nan(x))
#define __builtin_nansq(x) ((__float128)__builtin_nans(x))
)";

GnuExtensions::GnuExtensions(Preprocessor &PP) : PP(PP) {
    predefine(PP, Everywhere);
    if (PP.getTargetInfo().hasFloat128Type())
        predefine(PP, WithQuadType);
    else if (&PP.getTargetInfo().getLongDoubleFormat() == &llvm::APFloat::IEEEquad())
        predefine(PP, "typedef long double _Float128;\n");
}

void GnuExtensions::adaptNumber(Token &Tok) const {
    SmallString<32> Buffer;
    const StringRef Written = PP.getSpelling(Tok, Buffer), Real = Written.rtrim("ijIJ");
    const bool IsFloating =
        Real.find_first_of(Real.starts_with_insensitive("0x") ? "pP" : ".eE") != Real.npos;
    const std::pair<StringRef, StringRef> Suffixes[] = {
        {"f32", "f"},  {"f64", ""}, {"f32x", ""},
        {"f64x", "l"}, {"w", "l"},  {"f128", PP.getTargetInfo().hasFloat128Type() ? "q" : "l"}};
    for (const auto &[Gnu, Own] : Suffixes) {
        if (!IsFloating || !Real.ends_with_insensitive(Gnu))
            continue;
        // The token keeps its place, by which it is found again.
        const SourceLocation Place = Tok.getLocation();
        PP.CreateString((Real.drop_back(Gnu.size()) + Own + Written.substr(Real.size())).str(), Tok);
        Tok.setLocation(Place);
        Tok.clearFlag(Token::NeedsCleaning);
        return;
    }
}

/// A typedef cannot stand beside `_Complex`, so there the name becomes a keyword.
void GnuExtensions::adaptType(Token &Tok) const {
    const tok::TokenKind Keyword = llvm::StringSwitch<tok::TokenKind>(Tok.getIdentifierInfo()->getName())
                                       .Case("_Float32", tok::kw_float)
                                       .Case("_Float64", tok::kw_double)
                                       .Case("_Float32x", tok::kw_double)
                                       .Case("_Float128", tok::kw___float128)
                                       .Default(tok::identifier);
    if (Keyword == tok::identifier)
        return;
    const SourceManager &SM = PP.getSourceManager();
    const std::optional<Token> Next =
        Lexer::findNextToken(SM.getSpellingLoc(Tok.getLocation()), SM, PP.getLangOpts());
    const StringRef Word = Next && Next->is(tok::raw_identifier) ? Next->getRawIdentifier() : "";
    if (Previous == tok::kw__Complex || Word == "_Complex" || Word == "__complex__" ||
        (Word == "complex" && PP.isMacroDefined(Word)))
        Tok.setKind(Keyword);
}

void GnuExtensions::adapt(Token &Tok) {
    if (Tok.is(tok::l_paren) && (AttributeDepth > 0 || Previous == tok::kw___attribute))
        ++AttributeDepth;
    else if (Tok.is(tok::r_paren) && AttributeDepth > 0)
        --AttributeDepth;
    else if (Tok.is(tok::numeric_constant))
        adaptNumber(Tok);
    else if (Tok.is(tok::identifier) && AttributeDepth != 2)
        adaptType(Tok);
    // Clang ignores an attribute that it does not know, but refuses GCC's `malloc(free, 1)`.
    else if (Tok.is(tok::identifier) && Tok.getIdentifierInfo()->getName().trim('_') == "malloc")
        Tok.setIdentifierInfo(PP.getIdentifierInfo("hpf_ignored"));
    Previous = Tok.getKind();
}

} // namespace hpf
