// Reads a link's inputs. What cannot be read is the linker's to complain of.
#include "link/Objects.h"
#include "command/record.h"
#include "link/Encoding.h"
#include <llvm/ADT/StringExtras.h>
#include <llvm/BinaryFormat/Magic.h>
#include <llvm/Object/ArchiveWriter.h>
#include <llvm/Object/ELFObjectFile.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Program.h>

using namespace llvm;

namespace hpf {

template <class T> static T valueOf(Expected<T> Result) {
    if (Result)
        return std::move(*Result);
    consumeError(Result.takeError());
    return T();
}

static std::unique_ptr<object::ObjectFile> parse(MemoryBufferRef Bytes) {
    return Bytes.getBuffer().starts_with("\177ELF") ? valueOf(object::ObjectFile::createELFObjectFile(Bytes))
                                                    : nullptr;
}

bool Symbols::definesLike(const Symbols &Other) const {
    auto own = [](const std::set<std::string> &All) {
        return to_vector_of<StringRef>(
            make_filter_range(All, [](StringRef Name) { return !Name.contains("hpf_"); }));
    };
    return own(Strong) == own(Other.Strong) && own(Weak) == own(Other.Weak);
}

std::optional<Symbols> symbolsOf(MemoryBufferRef Bytes) {
    const std::unique_ptr<object::ObjectFile> File = parse(Bytes);
    if (!File)
        return std::nullopt;
    const auto &Elf = cast<object::ELFObjectFileBase>(*File);
    Symbols Found;
    for (const object::ELFSymbolRef &Symbol :
         File->isRelocatableObject() ? Elf.symbols() : Elf.getDynamicSymbolIterators()) {
        if (Symbol.getBinding() == ELF::STB_LOCAL)
            continue;
        const uint32_t Flags = valueOf(Symbol.getFlags());
        const bool Yields = Flags & (object::SymbolRef::SF_Weak | object::SymbolRef::SF_Common);
        (Flags & object::SymbolRef::SF_Undefined ? Found.Undefined
         : Yields                                ? Found.Weak
                                                 : Found.Strong)
            .insert(valueOf(Symbol.getName()).str());
    }
    // GCC keeps the true symbols with its intermediate code.
    return Found.Weak.count("__gnu_lto_slim") ? std::nullopt : std::optional(std::move(Found));
}

void LinkInputs::addObject(File &To, MemoryBufferRef Bytes) {
    Object &New = Objects.emplace_back();
    To.Parts.push_back(&New);
    New.Name = sys::path::filename(Bytes.getBufferIdentifier());
    New.Bytes = Bytes;
    New.IsMember = To.Members != nullptr;
    New.IsLinked = !New.IsMember;
    New.IsDraft = Bytes.getBuffer().starts_with(HPF_RECORD_START);
    New.Section = New.IsDraft ? Bytes.getBuffer() : "";
    if (const std::unique_ptr<object::ObjectFile> Parsed = parse(Bytes)) {
        for (const object::SectionRef &Section : Parsed->sections())
            if (valueOf(Section.getName()) == HPF_RECORD_SECTION)
                New.Section = valueOf(Section.getContents());
        New.IsMerged = count_if(Parsed->symbols(), [](const object::ELFSymbolRef &Symbol) {
                           return Symbol.getELFType() == ELF::STT_FILE;
                       }) > 1;
    }
    New.Records = decodeRecords(New.Section);
    New.IsMerged |= New.Records.size() > 1;
    const std::optional<Symbols> Listed = symbolsOf(Bytes);
    New.Names = Listed.value_or(Symbols());
    for (const Record &Each : Listed ? ArrayRef<Record>() : ArrayRef(New.Records)) {
        New.Names.Strong.insert(Each.Summary.Defines.begin(), Each.Summary.Defines.end());
        New.Names.Undefined.insert(Each.Summary.Uses.begin(), Each.Summary.Uses.end());
    }
    HasUnseen |= !Listed && New.Records.empty();
    for (const std::string &Name : concat<const std::string>(New.Names.Strong, New.Names.Weak))
        ++Definitions[Name];
}

void LinkInputs::addArchive(File &To) {
    To.Members = valueOf(object::Archive::create(*To.Bytes));
    HasUnseen |= !To.Members;
    if (!To.Members)
        return;
    if (!To.Members->isThin() && !To.Bytes->getBuffer().contains(HPF_RECORD_START)) {
        for (const object::Archive::Symbol &Symbol : To.Members->symbols())
            ++Definitions[Symbol.getName().str()];
        return;
    }
    Error Problem = Error::success();
    bool IsWhole = true;
    for (const object::Archive::Child &Member : To.Members->children(Problem)) {
        const MemoryBufferRef Bytes = valueOf(Member.getMemoryBufferRef());
        IsWhole &= Bytes.getBufferStart() != nullptr;
        addObject(To, Bytes);
    }
    if (errorToBool(std::move(Problem)) || !IsWhole)
        for (Object *Part : To.Parts)
            Part->Records.clear();
}

void LinkInputs::add(char Kind, StringRef Text) {
    if (Kind == HPF_LINK_OPTION) {
        SmallVector<StringRef> Words;
        SplitString(Text, Words, "= ");
        for (StringRef Word : Words)
            Options.insert(Word.str());
    }
    HasUnseen |= Kind == HPF_LINK_UNSEEN;
    if (Kind != HPF_LINK_FILE && Kind != HPF_LINK_WHOLE_ARCHIVE && Kind != HPF_LINK_DRAFT)
        return;
    SmallString<256> Path;
    const auto [Entry, IsNew] =
        Files.try_emplace(sys::fs::real_path(Text, Path) ? Text.str() : Path.str().str());
    File &Added = Entry->second;
    InOrder.push_back(&Added);
    if (IsNew && sys::fs::is_regular_file(Text))
        if (auto Bytes = MemoryBuffer::getFile(Text, /*IsText=*/false, /*RequiresNullTerminator=*/false))
            Added.Bytes = std::move(*Bytes);
    const file_magic Form = identify_magic(Added.Bytes ? Added.Bytes->getBuffer() : "");
    if (IsNew && Form == file_magic::archive) {
        addArchive(Added);
    } else if (IsNew && Form == file_magic::elf_shared_object) {
        Symbols Names = symbolsOf(*Added.Bytes).value_or(Symbols());
        for (const std::string &Name : concat<const std::string>(Names.Strong, Names.Weak))
            ++Definitions[Name];
        UsedByLibraries.merge(Names.Undefined);
    } else if (IsNew && Added.Bytes) {
        addObject(Added, *Added.Bytes);
    }
    for (Object *Part : Added.Parts)
        Part->IsLinked |= Kind == HPF_LINK_WHOLE_ARCHIVE;
}

/// It pays no heed to the order of the inputs, and so may take more members than the linker.
void LinkInputs::resolve() {
    std::set<std::string> Defined, Needed = UsedByLibraries;
    Needed.insert(Options.begin(), Options.end());
    Needed.insert("main");
    for (const Object &Each : Objects)
        if (!Each.IsMember)
            Defined.insert(Each.Names.Strong.begin(), Each.Names.Strong.end());
    auto isMissing = [&](const std::string &Name) { return Needed.count(Name) && !Defined.count(Name); };
    std::set<const Object *> Taken;
    for (size_t Before = -1; Before != Taken.size();) {
        Before = Taken.size();
        for (Object &Each : Objects) {
            Each.IsLinked = Each.IsLinked || HasUnseen || any_of(Each.Names.Strong, isMissing) ||
                            any_of(Each.Names.Weak, isMissing);
            if (Each.IsLinked && Taken.insert(&Each).second)
                Needed.insert(Each.Names.Undefined.begin(), Each.Names.Undefined.end());
        }
    }
}

bool LinkInputs::prevails(const Object &Owner, const std::string &Symbol) const {
    if (!Owner.Names.Strong.count(Symbol) || Options.count(Symbol))
        return false;
    const bool AllowsSeveral = Options.count("--allow-multiple-definition") || Options.count("muldefs");
    return (!Owner.IsMember && !AllowsSeveral) || (!HasUnseen && Definitions.at(Symbol) == 1);
}

std::set<std::string> LinkInputs::foreignSymbols() const {
    std::set<std::string> Found = UsedByLibraries;
    Found.insert(Options.begin(), Options.end());
    for (const Object &Each : Objects)
        if (Each.IsLinked && (Each.Records.empty() || Each.IsMerged))
            for (const std::set<std::string> *Names :
                 {&Each.Names.Strong, &Each.Names.Weak, &Each.Names.Undefined})
                Found.insert(Names->begin(), Names->end());
    return Found;
}

/// The linker picks from the copy as it would from the original.
static Error copyArchive(ArrayRef<Object *> Parts, StringRef Path) {
    std::vector<NewArchiveMember> Members;
    for (const Object *Part : Parts) {
        Expected<NewArchiveMember> Member = Part->Replacement.empty()
                                                ? NewArchiveMember(Part->Bytes)
                                                : NewArchiveMember::getFile(Part->Replacement, true);
        if (!Member)
            return Member.takeError();
        Member->MemberName = Part->Name;
        Members.push_back(std::move(*Member));
    }
    if (std::error_code Problem = sys::fs::create_directories(sys::path::parent_path(Path)))
        return errorCodeToError(Problem);
    if (Error Problem = writeArchive(Path, Members, SymtabWritingMode::NormalSymtab, object::Archive::K_GNU,
                                     /*Deterministic=*/true, /*Thin=*/false))
        return Problem;
    // Only the compiler's own tool can list the symbols of its intermediate code.
    if (any_of(Parts, [](const Object *Part) { return parse(Part->Bytes) && !symbolsOf(Part->Bytes); })) {
        const ErrorOr<std::string> Tool = sys::findProgramByName("gcc-ranlib");
        if (!Tool || sys::ExecuteAndWait(*Tool, {*Tool, Path}) != 0)
            return createStringError("cannot run 'gcc-ranlib' on a copy of '" + sys::path::filename(Path) +
                                     "'");
    }
    return Error::success();
}

Expected<std::vector<std::string>> LinkInputs::replacements(StringRef Folder) const {
    std::map<const File *, std::string> Paths;
    for (const auto &[Name, Each] : Files) {
        if (all_of(Each.Parts, [](const Object *Part) { return Part->Replacement.empty(); }))
            continue;
        std::string &Path = Paths[&Each] = Each.Parts.front()->Replacement;
        if (!Each.Members)
            continue;
        Path = (Folder + "/archive" + Twine(Paths.size()) + "/" + sys::path::filename(Name)).str();
        if (Error Problem = copyArchive(Each.Parts, Path))
            return Problem;
    }
    std::vector<std::string> Result;
    for (const File *Each : InOrder)
        Result.push_back(Paths[Each]);
    return Result;
}

} // namespace hpf
