#include "host/checkpoint/checkpoint.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cstdlib>

#include "heatbath/error.hpp"
#include "heatbath/process_group.hpp"
#include "host/checkpoint/crc32.hpp"
#include "host/checkpoint/pieces.hpp"

namespace heatbath {
namespace {

constexpr const char* kFacts = "fact/";

/// Where the processes that do not write save their state.
class Nowhere final : public ArrayStore {
 public:
  [[nodiscard]] bool is_loading() const override { return false; }
  std::size_t size(const std::string& /*name*/, std::size_t own) override { return own; }
  void transfer(const Part& /*part*/, std::span<std::byte> /*values*/) override {}
  [[noreturn]] void refuse(const std::string& reason) const override { throw Error(reason); }
};

}  // namespace

Checkpoint::Checkpoint(std::optional<std::string> path, ProcessGroup& processes)
    : path_(std::move(path)), processes_(processes) {
  if (!path_) return;
  if (processes.is_first()) StagedFile(*path_).remove_leftovers();
  if (std::filesystem::exists(*path_)) reader_ = std::make_unique<PieceReader>(*path_);
  std::int64_t readers = is_resumed() ? 1 : 0;
  processes.sum({&readers, 1});
  if (readers % processes.place().size != 0) {
    throw InputError(fmt::format("only {} of the {} ranks can see '{}'; put it on a shared disk",
                                 readers, processes.place().size, *path_));
  }
}

Checkpoint::~Checkpoint() = default;

bool Checkpoint::wants_facts() const { return path_ || processes_.has_several(); }

void Checkpoint::agree(const std::string& name, const std::string& text) const {
  if (!processes_.has_several()) return;
  const double own = crc32_of(std::as_bytes(std::span(text)), 0);
  const double greatest = processes_.greatest(own);
  if (greatest != -processes_.greatest(-own)) {
    throw InputError(
        fmt::format("the ranks differ in their {}; give them the same options and files", name));
  }
}

void Checkpoint::require(const std::string& name, const std::string& text) {
  agree(name, text);
  if (!path_) return;
  if (is_resumed() && stored(name) != text) {
    refuse(
        fmt::format("it is of another run, with {} {:.80}, not {:.80}", name, stored(name), text));
  }
  facts_.emplace_back(name, text);
}

void Checkpoint::require(const std::string& name, std::span<const double> numbers) {
  if (wants_facts())
    require(name, numbers.empty() ? "none" : fmt::format("{}", fmt::join(numbers, ",")));
}

void Checkpoint::require_all(const std::string& name,
                             const std::function<void(const Sink&)>& numbers) {
  if (!wants_facts()) return;
  std::uint32_t crc = 0;
  numbers([&](double number) { crc = crc32_of(std::as_bytes(std::span(&number, 1)), crc); });
  require(name, fmt::format("#{:08x}", crc));
}

void Checkpoint::require_no_more(std::int64_t made, std::int64_t asked, const char* unit) const {
  if (made > asked) refuse(fmt::format("it has {} {}, and only {} are wanted", made, unit, asked));
}

bool Checkpoint::keep(const std::string& name, Description state) {
  if (!path_) return false;
  const auto& [prefix, describe] = states_.emplace_back(name + "/", std::move(state));
  if (!is_resumed() || !reader_->has_names_from(prefix)) return false;
  describe({*reader_, prefix});
  return true;
}

void Checkpoint::save() const {
  const auto save_in = [&](ArrayStore& store) {
    for (auto [name, text] : facts_) Archive(store, kFacts).list(name, text);
    for (const auto& [prefix, describe] : states_) describe({store, prefix});
  };
  if (Nowhere nowhere; !processes_.is_first()) return save_in(nowhere);
  PieceWriter writer(*path_);
  save_in(writer);
  writer.finish();
}

void Checkpoint::refuse(const std::string& reason) const { reader_->refuse(reason); }

std::string Checkpoint::stored(const std::string& name) const {
  std::string text;
  Archive(*reader_, kFacts).list(name, text);
  return text;
}

std::optional<std::uint64_t> Checkpoint::recall(const std::string& name) const {
  if (!is_resumed()) return std::nullopt;
  return std::strtoull(stored(name).c_str(), nullptr, 10);
}

}  // namespace heatbath
