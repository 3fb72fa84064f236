// One list of members for each type serves both to write and to read it.
#include "link/Encoding.h"
#include "command/record.h"
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/BLAKE3.h>
#include <llvm/Support/Compression.h>
#include <llvm/Support/Error.h>
#include <llvm/Support/LEB128.h>

using namespace llvm;

namespace hpf {
namespace {

auto membersOf(LayoutHint &X) { return std::tie(X.Mapped, X.Distributed, X.Scattered, X.Rank, X.Strides); }
auto membersOf(Port &X) { return std::tie(X.Kind, X.Symbol, X.Slot); }
auto membersOf(Terminal &X) { return std::tie(X.At, X.Role, X.Node, X.Levels, X.IsOwner, X.IsHarmless); }
auto membersOf(PointerGraph::Node &X) { return std::tie(X.Hint, X.Pointee, X.Next, X.IsUsed, X.Escapes); }
auto membersOf(PointerGraph &X) { return std::tie(X.Nodes, X.Terminals); }
auto membersOf(Prerequisite &X) { return std::tie(X.Name, X.Meaning, X.Text); }
auto membersOf(Definition &X) {
    return std::tie(X.Name, X.Text, X.Needs, X.Calls, X.HasLoops, X.IsInterposable);
}
auto membersOf(LoopCallee &X) { return std::tie(X.Name, X.Place); }
auto membersOf(FileSummary &X) {
    return std::tie(X.Pointers, X.Defines, X.Uses, X.Offers, X.Wants, X.Names, X.Dialect, X.HasProcesses,
                    X.UsesHints);
}
auto membersOf(FileFacts &X) {
    return std::tie(X.Pointers, X.Imported, X.Imports, X.Importer, X.Given, X.HadWithheld);
}
auto membersOf(Cargo::File &X) { return std::tie(X.Path, X.Text, X.SameAs); }
auto membersOf(Cargo &X) {
    return std::tie(X.Files, X.Flags, X.Compiler, X.DebugFolder, X.Surroundings, X.Given, X.HasWithheld);
}
auto membersOf(Record &X) { return std::tie(X.Summary, X.Inputs); }
template <class A, class B> auto membersOf(std::pair<A, B> &X) { return std::tie(X.first, X.second); }

template <class T> constexpr bool IsNumber = std::is_integral_v<T> || std::is_enum_v<T>;
/// For a container, the type as which an item is read.
template <class T> struct ItemOf {
    using Type = void;
};
template <class T> struct ItemOf<std::vector<T>> {
    using Type = T;
};
template <class T> struct ItemOf<std::set<T>> {
    using Type = T;
};
template <class K, class V> struct ItemOf<std::map<K, V>> {
    using Type = std::pair<K, V>;
};

struct Writer {
    std::string Bytes;

    template <class T> void put(const T &Value) {
        if constexpr (IsNumber<T>) {
            uint8_t Digits[10];
            Bytes.append(Digits, Digits + encodeULEB128(static_cast<uint64_t>(Value), Digits));
        } else if constexpr (std::is_same_v<T, std::string>) {
            put(Value.size());
            Bytes += Value;
        } else if constexpr (!std::is_void_v<typename ItemOf<T>::Type>) {
            put(Value.size());
            for (const auto &Item : Value)
                put(Item);
        } else {
            std::apply([&](const auto &...Member) { (put(Member), ...); }, membersOf(const_cast<T &>(Value)));
        }
    }
};

struct Reader {
    StringRef Rest;
    bool Failed = false;

    uint64_t number() {
        unsigned Length = 0;
        const char *Problem = nullptr;
        const uint64_t Value = decodeULEB128(Rest.bytes_begin(), &Length, Rest.bytes_end(), &Problem);
        Failed |= Problem != nullptr;
        Rest = Rest.substr(Length);
        return Value;
    }

    /// Of items, none of which is empty.
    size_t count() {
        const uint64_t Count = number();
        Failed |= Count > Rest.size();
        return Failed ? 0 : Count;
    }

    template <class T> void get(T &Value) {
        if constexpr (IsNumber<T>) {
            Value = static_cast<T>(number());
        } else if constexpr (std::is_same_v<T, std::string>) {
            const size_t Size = count();
            Value = Rest.take_front(Size).str();
            Rest = Rest.drop_front(Size);
        } else if constexpr (!std::is_void_v<typename ItemOf<T>::Type>) {
            Value.clear();
            for (size_t Left = count(); Left > 0 && !Failed; --Left) {
                typename ItemOf<T>::Type Item{};
                get(Item);
                Value.insert(Value.end(), std::move(Item));
            }
        } else {
            std::apply([&](auto &...Member) { (get(Member), ...); }, membersOf(Value));
        }
    }
};

char markOf(const Record &Carried) {
    if (Carried.Inputs.HasWithheld)
        return HPF_RECORD_WITHHOLDS;
    const FileSummary &Summary = Carried.Summary;
    const bool Gives = any_of(Summary.Pointers.Nodes, [](const auto &N) { return N.Hint.Mapped; });
    const bool Wants =
        any_of(Summary.Wants, [](const LoopCallee &Each) { return Each.Place != LoopCallee::LoopOverOpen; });
    return Gives || Wants ? HPF_RECORD_ACTIVE : HPF_RECORD_QUIET;
}

/// Whether all its numbers name something.
bool isWhole(const Record &Carried) {
    const PointerGraph &Graph = Carried.Summary.Pointers;
    auto exists = [&](unsigned N) { return N < Graph.Nodes.size(); };
    for (const auto &[Number, File] : enumerate(Carried.Inputs.Files))
        if (File.SameAs > Number)
            return false;
    return !Carried.Inputs.Files.empty() && exists(0) &&
           all_of(Graph.Nodes, [&](const auto &N) { return exists(N.Pointee) && all_of(N.Next, exists); }) &&
           all_of(Graph.Terminals, [&](const Terminal &T) { return exists(T.Node); });
}

std::optional<Record> readRecord(Reader &From) {
    constexpr uint64_t BestCompression = 1100;
    if (!From.Rest.consume_front(HPF_RECORD_START))
        return std::nullopt;
    From.number(); // the mark
    const uint64_t Size = From.number();
    std::string Stored;
    From.get(Stored);
    SmallVector<uint8_t, 0> Plain;
    if (From.Failed || Size > BestCompression * Stored.size() ||
        (Size && (!compression::zlib::isAvailable() ||
                  errorToBool(compression::zlib::decompress(arrayRefFromStringRef(Stored), Plain, Size)))))
        return std::nullopt;
    Reader Inner{Size ? toStringRef(Plain) : StringRef(Stored)};
    Record Result;
    Inner.get(Result);
    if (Inner.Failed || !Inner.Rest.empty() || !isWhole(Result))
        return std::nullopt;
    return Result;
}

} // namespace

/// After the start and the mark come the size of the contents, or 0 if they are not compressed, and their
/// bytes.
std::string encode(const Record &Carried) {
    Writer Contents, Whole{std::string(HPF_RECORD_START) + markOf(Carried)};
    Contents.put(Carried);
    SmallVector<uint8_t, 0> Packed;
    if (compression::zlib::isAvailable())
        compression::zlib::compress(arrayRefFromStringRef(Contents.Bytes), Packed,
                                    compression::zlib::BestSpeedCompression);
    Whole.put(Packed.empty() ? 0 : Contents.Bytes.size());
    Whole.put(Packed.empty() ? Contents.Bytes : toStringRef(Packed).str());
    return Whole.Bytes;
}

std::vector<Record> decodeRecords(StringRef Bytes) {
    std::vector<Record> Records;
    for (Reader From{Bytes}; !From.Rest.empty();) {
        std::optional<Record> Next = readRecord(From);
        if (!Next)
            return {};
        Records.push_back(std::move(*Next));
    }
    return Records;
}

std::string encode(const FileFacts &Facts) {
    Writer To;
    To.put(Facts);
    return To.Bytes;
}

std::optional<FileFacts> decodeFacts(StringRef Bytes) {
    Reader From{Bytes};
    FileFacts Facts;
    From.get(Facts);
    return From.Failed ? std::nullopt : std::optional(std::move(Facts));
}

std::string digestOf(ArrayRef<StringRef> Texts) {
    BLAKE3 Hash;
    for (StringRef Text : Texts) {
        Hash.update(std::to_string(Text.size()) + ":");
        Hash.update(Text);
    }
    return toHex(Hash.final<20>(), /*LowerCase=*/true);
}

} // namespace hpf
