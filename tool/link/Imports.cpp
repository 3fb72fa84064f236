// Chooses the functions that a file takes from the others, and writes the text that follows its own.
#include "link/Join.h"
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

using namespace llvm;

namespace hpf {
namespace {

/// Bounds what one file takes in, in bytes.
constexpr size_t LongestText = 200000;

struct Offer {
    size_t File;
    const Definition *Function;
};

/// The importer's macros must not reach into the text, and are needed again after it.
std::string shielded(StringRef Text) {
    auto isLetter = [](char C) { return isAlnum(C) || C == '_' || C == '$'; };
    std::set<StringRef> Words;
    for (StringRef Line : split(Text, '\n'))
        for (StringRef Rest = Line.starts_with("#") ? "" : Line;
             !(Rest = Rest.drop_until(isLetter)).empty();) {
            const StringRef Word = Rest.take_while(isLetter);
            if (!isDigit(Word[0]) && !Word.starts_with("_") && !Word.starts_with_insensitive("hpf_") &&
                Word != "defined")
                Words.insert(Word);
            Rest = Rest.drop_front(Word.size());
        }
    std::string Before, After;
    for (StringRef Word : Words) {
        Before += ("#pragma push_macro(\"" + Word + "\")\n#undef " + Word + "\n").str();
        After += ("#pragma pop_macro(\"" + Word + "\")\n").str();
    }
    return "\n\n" + Before + "HPF_WARNINGS_OFF\n" + Text.str() + "HPF_WARNINGS_ON\n" + After;
}

class Importer {
public:
    Importer(const WholeProgram &Whole, const std::map<std::string, Offer> &Offers, size_t File)
        : Whole(Whole), Offers(Offers), Own(*Whole.Files[File].Summary), Names(Own.Names) {}

    /// With those that it calls in turn.
    void take(const std::string &Name, bool AllowsLoops) {
        const auto Found = Offers.find(Name);
        if (Found == Offers.end() || is_contained(Own.Defines, Name))
            return;
        const Definition &Function = *Found->second.Function;
        if ((Function.HasLoops && !AllowsLoops) || Text.size() > LongestText ||
            Whole.Files[Found->second.File].Summary->Dialect != Own.Dialect ||
            any_of(Taken, [&](const Offer &Each) { return Each.Function == &Function; }) ||
            !all_of(Function.Needs, [&](const Prerequisite &Each) { return canMeet(Each); }) ||
            Names.count("&" + Name))
            return;
        Taken.push_back(Found->second);
        for (const Prerequisite &Each : Function.Needs)
            if (Names.try_emplace(Each.Name, Each.Meaning).second)
                Text += Each.Text + "\n";
        Text += Function.Text + "\n";
        for (const std::string &Callee : Function.Calls)
            take(Callee, AllowsLoops);
    }

    std::vector<Offer> Taken;
    std::string Text;

private:
    bool canMeet(const Prerequisite &Wanted) const {
        const auto Known = Names.find(Wanted.Name);
        return Known == Names.end() ? !Wanted.Text.empty() : Known->second == Wanted.Meaning;
    }

    const WholeProgram &Whole;
    const std::map<std::string, Offer> &Offers;
    const FileSummary &Own;
    std::map<std::string, std::string> Names;
};

/// Whether the function's text may meet the port, other than as its own parameter or result.
bool meets(const Definition &Function, const Port &At) {
    if (At.Kind == Port::Member)
        return StringRef(Function.Text).contains(StringRef(At.Symbol).rsplit('.').second) ||
               any_of(Function.Needs,
                      [](const Prerequisite &Each) { return StringRef(Each.Name).starts_with("hpf_"); });
    return At.Symbol != Function.Name &&
           any_of(Function.Needs, [&](const Prerequisite &Each) { return Each.Name == At.Symbol; });
}

} // namespace

void addImports(const WholeProgram &Whole, const std::vector<FileFacts> &Reaching,
                std::vector<FileFacts> &Facts) {
    std::map<std::string, Offer> Offers;
    for (const auto &[Number, File] : enumerate(Whole.Files))
        for (const Definition &Function : File.Summary->Offers)
            if (Whole.Prevails(Number, Function))
                Offers[Function.Name] = {Number, &Function};
    for (const auto &[Number, File] : enumerate(Whole.Files)) {
        if (File.IsFixed || File.Summary->Wants.empty())
            continue;
        Importer Choice(Whole, Offers, Number);
        // A sequential loop around a function's own loops gains nothing from seeing them.
        for (const LoopCallee &Wanted : File.Summary->Wants)
            if (Wanted.Place != LoopCallee::LoopOverOpen || !Facts[Number].Pointers.empty())
                Choice.take(Wanted.Name, Wanted.Place == LoopCallee::MarkedLoop);
        for (const Offer &Each : Choice.Taken) {
            Facts[Number].Imported.push_back(Each.Function->Name);
            for (const auto &Fact : Reaching[Each.File].Pointers)
                if (meets(*Each.Function, Fact.first.first))
                    Facts[Number].Pointers.insert(Fact);
        }
        if (!Choice.Taken.empty())
            Facts[Number].Imports = shielded(Choice.Text);
    }
}

} // namespace hpf
