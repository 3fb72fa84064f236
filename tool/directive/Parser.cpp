// The grammar of directives. `dims(x)` stands for `[x][x]...` or Fortran's `(x, x, ...)`.
#include "directive/Parser.h"
#include "directive/Cursor.h"

using namespace clang;

namespace hpf {
namespace {

class Parser {
public:
    Parser(Preprocessor &PP, Reporter &Report, std::vector<Token> Tokens, Directive &D)
        : PP(PP), Report(Report), In(PP, Report, std::move(Tokens)), D(D) {}

    bool parse() {
        // In the order of DirectiveKind.
        static const StringRef Keywords[] = {
            "processors",  "template",     "distribute", "align",   "shape",     "shadow",
            "dynamic",     "redistribute", "realign",    "inherit", "allocator", "deallocator",
            "independent", "forall",       "on",         "pure",    "extrinsic"};
        D.Loc = In.loc();
        if (std::optional<size_t> Choice = In.keyword(Keywords, "directive")) {
            D.Kind = static_cast<DirectiveKind>(*Choice);
            D.Keyword = Keywords[*Choice];
            body();
        }
        if (!In.atEnd())
            In.fail("unexpected text at the end of the " + quoted(D.Keyword) + " directive");
        return !In.failed();
    }

private:
    using DimensionParser = void (Parser::*)(Dimension &);

    void body() {
        switch (D.Kind) {
        case DirectiveKind::Processors:
            return entities(&Parser::valueOrStar);
        case DirectiveKind::Template:
        case DirectiveKind::Shape:
            return entities(&Parser::value);
        case DirectiveKind::Shadow:
            return entities(&Parser::widths);
        case DirectiveKind::Distribute:
        case DirectiveKind::Redistribute:
            return entities(&Parser::format, &Parser::onto);
        case DirectiveKind::Align:
        case DirectiveKind::Realign:
            return entities(&Parser::dummy, &Parser::with);
        case DirectiveKind::Dynamic:
        case DirectiveKind::Inherit:
        case DirectiveKind::Allocator:
        case DirectiveKind::Deallocator:
            In.acceptDoubleColon();
            return names({});
        case DirectiveKind::Independent:
        case DirectiveKind::Forall:
            return clauses();
        case DirectiveKind::OnHome:
            home();
            return clauses();
        case DirectiveKind::Extrinsic:
            In.expect(tok::l_paren);
            D.Keyword = In.keyword({"local", "serial"}, "kind of extrinsic function").value_or(0) == 0
                            ? "extrinsic(local)"
                            : "extrinsic(serial)";
            return In.expect(tok::r_paren);
        case DirectiveKind::Pure:
            return;
        }
    }

    // entities := name dims(x) {, name dims(x)} tail  |  dims(x) tail :: names
    void entities(DimensionParser Each, void (Parser::*Tail)() = nullptr) {
        bool Shared = In.at(tok::l_square) || In.at(tok::l_paren);
        std::vector<Dimension> Dims;
        if (Shared) {
            Dims = dimensions(Each);
        } else {
            In.acceptDoubleColon();
            do
                D.Entities.push_back({In.name("an array"), dimensions(Each)});
            while (In.accept(tok::comma));
        }
        if (Tail)
            (this->*Tail)();
        if (Shared && !In.acceptDoubleColon())
            In.fail("expected '::' and the names of the arrays");
        if (Shared)
            names(Dims);
    }

    void names(const std::vector<Dimension> &Dims) {
        bool Functions = D.Kind == DirectiveKind::Allocator || D.Kind == DirectiveKind::Deallocator;
        do
            D.Entities.push_back({In.name(Functions ? "a function" : "an array"), Dims});
        while (In.accept(tok::comma));
    }

    std::vector<Dimension> dimensions(DimensionParser Each) {
        std::vector<Dimension> Dims;
        auto one = [&] {
            if (Dims.size() == MaxRank)
                In.fail("an array has at most " + Twine(MaxRank) + " dimensions");
            Dims.emplace_back().Loc = In.loc();
            (this->*Each)(Dims.back());
        };
        if (In.accept(tok::l_paren)) {
            do
                one();
            while (In.accept(tok::comma));
            In.expect(tok::r_paren);
            return Dims;
        }
        do {
            In.expect(tok::l_square);
            one();
            In.expect(tok::r_square);
        } while (In.at(tok::l_square));
        return Dims;
    }

    const Operand *operand(std::vector<Token> Tokens) {
        D.Operands.push_back({std::move(Tokens), nullptr});
        return &D.Operands.back();
    }

    bool star() {
        return In.peek(1).isOneOf(tok::r_square, tok::r_paren, tok::comma) && In.accept(tok::star);
    }

    void value(Dimension &Dim) { Dim.Value = operand(In.expression()); }

    void valueOrStar(Dimension &Dim) {
        if (!star())
            value(Dim);
    }

    // widths := expression [: expression]
    void widths(Dimension &Dim) {
        value(Dim);
        Dim.High = In.accept(tok::colon) ? operand(In.expression()) : Dim.Value;
    }

    // format := * | block [(k)] | cyclic [(k)] | gen_block(table) | indirect(table)
    void format(Dimension &Dim) {
        if (star())
            return;
        std::optional<size_t> Choice = In.keyword({"block", "cyclic", "gen_block", "indirect"}, "format");
        Dim.Kind = static_cast<Format>(Choice.value_or(0) + 1);
        if (In.at(tok::l_paren) || Dim.Kind == Format::GenBlock || Dim.Kind == Format::Indirect) {
            In.expect(tok::l_paren);
            value(Dim);
            In.expect(tok::r_paren);
        }
    }

    void dummy(Dimension &Dim) {
        if (!star())
            Dim.Dummy = In.name("an index, or '*'").Text;
    }

    // onto := [onto name]
    void onto() {
        if (!In.word().empty() && In.keyword({"onto"}, "clause"))
            D.Target = Entity{In.name("a 'processors' arrangement"), {}};
    }

    // with := with name dims(expression | *)
    void with() {
        if (In.word().empty())
            In.fail("expected 'with' and an array or template");
        In.keyword({"with"}, "clause");
        D.Target = Entity{In.name("an array or template"), dimensions(&Parser::valueOrStar)};
    }

    // clauses := { [,] (new(privates) | private(privates) | reduction(...) | on home(...) | resident) }
    void clauses() {
        while (In.accept(tok::comma), !In.atEnd()) {
            if (D.Kind == DirectiveKind::Forall && In.word() != "on")
                return In.fail("'forall' takes no clause but 'on home'");
            if (D.Kind == DirectiveKind::OnHome && In.word() != "resident")
                return In.fail("'on home' takes no clause but 'resident'");
            switch (In.keyword({"resident", "on", "reduction", "new", "private"}, "clause").value_or(0)) {
            case 0:
                D.Resident = true;
                break;
            case 1:
                home();
                break;
            case 2:
                reduction();
                break;
            default:
                In.expect(tok::l_paren);
                do
                    privateItem();
                while (In.accept(tok::comma));
                In.expect(tok::r_paren);
            }
        }
    }

    // privates := name section {, name section}
    void privateItem() {
        if (In.peek(1).isOneOf(tok::period, tok::arrow))
            return In.fail("'new' takes variables; copy a member that is a pointer to one before the loop");
        D.New.push_back(In.name("a variable"));
        section(nullptr, D.New.back().Text);
    }

    // section := { [ [expression] : [expression] ] }
    void section(const Operand *Item, const std::string &Of) {
        Section New{Item, Of, In.loc(), {}};
        while (In.accept(tok::l_square)) {
            Bracket &Last = New.Brackets.emplace_back();
            Last.First = In.at(tok::colon) ? nullptr : operand(In.expression());
            if (!In.accept(tok::colon))
                In.fail("expected ':' and a length, as in '[0:n]'");
            Last.Count = In.at(tok::r_square) ? nullptr : operand(In.expression());
            In.expect(tok::r_square);
        }
        if (!New.Brackets.empty())
            D.Sections.push_back(std::move(New));
    }

    /// The first bracket with a colon of its own, or the end.
    static size_t sectionBegin(const std::vector<Token> &Tokens) {
        size_t Open = 0;
        int Depth = 0, Conditions = 0;
        for (const auto &[At, Tok] : llvm::enumerate(Tokens)) {
            Open = Depth == 0 ? At : Open;
            Depth += Tok.isOneOf(tok::l_square, tok::l_paren) - Tok.isOneOf(tok::r_square, tok::r_paren);
            Conditions += Tok.is(tok::question) - Tok.is(tok::colon);
            if (Conditions < 0 && Open > 0 && Tokens[Open].is(tok::l_square))
                return Open;
        }
        return Tokens.size();
    }

    void reductionItem(ReductionClause &Clause) {
        std::vector<Token> Tokens = In.expression();
        const auto Split = Tokens.begin() + static_cast<ptrdiff_t>(sectionBegin(Tokens));
        Clause.Items.push_back(operand({Tokens.begin(), Split}));
        std::vector<Token> Rest(Split, Tokens.end());
        Rest.push_back(In.peek());
        Rest.back().setKind(tok::eod);
        Parser Inner(PP, Report, std::move(Rest), D);
        Inner.section(Clause.Items.back(), "");
        if (!Inner.In.atEnd())
            Inner.In.fail("a section ends its item, as in 'h[0:n]'");
    }

    // reduction := ( [operator :] expression section {, expression section} )
    void reduction() {
        static const std::map<tok::TokenKind, ReductionOp> Symbols = {
            {tok::plus, ReductionOp::Add},      {tok::minus, ReductionOp::Add},
            {tok::star, ReductionOp::Multiply}, {tok::amp, ReductionOp::BitAnd},
            {tok::pipe, ReductionOp::BitOr},    {tok::caret, ReductionOp::BitXor},
            {tok::ampamp, ReductionOp::And},    {tok::pipepipe, ReductionOp::Or}};
        ReductionClause Clause;
        In.expect(tok::l_paren);
        if (In.peek(1).is(tok::colon)) {
            if (auto Symbol = Symbols.find(In.peek().getKind()); Symbol != Symbols.end()) {
                Clause.Op = Symbol->second;
                In.advance();
            } else if (auto Choice = In.keyword({"min", "max", "minloc", "maxloc"}, "reduction operator")) {
                Clause.Op = *Choice % 2 ? ReductionOp::Max : ReductionOp::Min;
                Clause.HasLocations = *Choice >= 2;
            }
            In.expect(tok::colon);
        }
        do
            reductionItem(Clause);
        while (In.accept(tok::comma));
        In.expect(tok::r_paren);
        D.Reductions.push_back(std::move(Clause));
    }

    // home := home ( array dims(expression | *) ), where the array is a name or an expression such as p->u
    void home() {
        if (D.OnHome)
            In.fail("a loop has one home");
        In.keyword({"home"}, "clause");
        In.expect(tok::l_paren);
        std::vector<Token> Tokens = In.expression();
        size_t Split = subscriptsBegin(Tokens);
        if (Split == 0 || Split == Tokens.size())
            return In.fail("expected an element of an array or template, as in 'on home(a[i][*])'");

        Token End = In.peek();
        End.setKind(tok::eod);
        std::vector<Token> Subscripts(Tokens.begin() + static_cast<ptrdiff_t>(Split), Tokens.end());
        Subscripts.push_back(End);
        Tokens.resize(Split);
        Parser Inner(PP, Report, std::move(Subscripts), D);
        std::string Name = Split == 1 && Tokens[0].is(tok::identifier) ? PP.getSpelling(Tokens[0]) : "";
        D.OnHome = Home{operand(std::move(Tokens)), Name, Inner.dimensions(&Parser::valueOrStar)};
        In.expect(tok::r_paren);
    }

    static size_t subscriptsBegin(const std::vector<Token> &Tokens) {
        if (Tokens.size() > 1 && Tokens[0].is(tok::identifier) && Tokens[1].is(tok::l_paren))
            return 1;
        size_t At = Tokens.size();
        for (int Depth = 0; At > 0 && (Depth > 0 || Tokens[At - 1].is(tok::r_square)); --At)
            Depth += static_cast<int>(Tokens[At - 1].is(tok::r_square)) -
                     static_cast<int>(Tokens[At - 1].is(tok::l_square));
        return At;
    }

    Preprocessor &PP;
    Reporter &Report;
    Cursor In;
    Directive &D;
};

} // namespace

bool parseDirective(Preprocessor &PP, Reporter &Report, std::vector<Token> Tokens, Directive &Result) {
    unsigned Before = Report.errorCount();
    return Parser(PP, Report, std::move(Tokens), Result).parse() && Report.errorCount() == Before;
}

} // namespace hpf
